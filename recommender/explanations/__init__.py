"""Explainers: they work on the list of any ranker."""
