"""Taking part: joining, assignment, the step cursor, each kind of step, and the feed."""
