"""The alert rules, the life of an alert, and its delivery."""
