"""Subscriptions, and whether they still bring news."""
