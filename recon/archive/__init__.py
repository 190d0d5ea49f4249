"""Events as immutable Parquet files. A file that the ledger does not list does not exist."""
