"""The fifth stage: what was matched goes into the ledger."""
