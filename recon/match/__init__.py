"""Runs the files in sql/, where matching is defined, on DuckDB or Spark."""
