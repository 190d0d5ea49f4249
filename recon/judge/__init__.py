"""Decides which days to match again, and enters the results in the ledger."""
