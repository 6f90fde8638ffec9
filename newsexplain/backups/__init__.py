"""A whole home as one zip file. Its database is always a SQLite file, so it restores onto either kind."""
