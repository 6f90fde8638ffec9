"""Studies of explained news recommendations, from protocol to results."""
