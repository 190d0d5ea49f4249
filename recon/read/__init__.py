"""The first stage: logs become events in the archive."""
