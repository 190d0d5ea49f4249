"""Reads an interface's sources into the archive, so that nothing counts twice and nothing is lost."""
