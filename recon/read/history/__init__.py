"""What a file has to do with those read before, so that nothing counts twice. Start with table.py."""
