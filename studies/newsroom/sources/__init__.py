"""Where articles come from: files, feeds, Wikinews and the web, each read into the same kind of table."""
