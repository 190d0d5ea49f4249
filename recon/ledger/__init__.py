"""The database: what was read, what was found, and what people decided."""
