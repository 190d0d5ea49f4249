"""`recon audit`: a month's evidence that the logs were written, read and reconciled."""
