"""Readers, sessions, articles, categories and places, and the clicks that join them."""

from recommender.graph.context import Context
from recommender.graph.graph import Graph

__all__ = ["Context", "Graph"]
