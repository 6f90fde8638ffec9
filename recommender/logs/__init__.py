"""Click logs: a plain table, or Globo, Adressa and Deskdrop as they are distributed."""

from recommender.logs.log import Log, LogArticle
from recommender.logs.reading import read_log

__all__ = ["Log", "LogArticle", "read_log"]
