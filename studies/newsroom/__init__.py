"""Getting articles and click logs in."""
