"""From a table to stored articles and clicks."""
