"""A flow is a view over interfaces that are already matched."""
