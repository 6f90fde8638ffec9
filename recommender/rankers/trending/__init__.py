"""Our own ranker: a sum of decayed meta-path counts, whose weights it learns from the clicks as they come."""

from recommender.rankers.trending.ranker import Trending

__all__ = ["Trending"]
