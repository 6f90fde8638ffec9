"""A cohort's data as tidy tables, and those tables as files."""
