"""Plumbing that knows nothing of reconciliation."""
