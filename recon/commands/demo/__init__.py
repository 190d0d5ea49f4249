"""`recon demo`: a month of believable logs with known faults."""
