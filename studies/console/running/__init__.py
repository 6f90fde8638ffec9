"""Launching a study, watching it run, and its team and log."""
