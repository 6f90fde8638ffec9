"""The views that participants reach."""
