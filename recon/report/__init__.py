"""Ledger, then view model, then HTML, workbook and JSON."""
