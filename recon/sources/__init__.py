"""Bytes to events: where logs lie, their formats, and their cells."""
