"""`recon serve`: the report, live, with the decisions as buttons."""
