"""The matching rules, one question per file."""
