"""One module for each ranker. `recommender.registry` gives them their names."""
