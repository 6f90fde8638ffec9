"""What researchers do to a study: drafting, checking, opening and running it."""
