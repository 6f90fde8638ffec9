"""Collections in the console: their articles, imports, feeds and click logs."""
