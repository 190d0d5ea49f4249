"""The fourth stage: what was matched goes into the ledger."""
