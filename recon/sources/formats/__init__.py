"""One module per format. Each has a `read` that yields batches of text columns with line numbers."""
