"""The vocabulary: one frozen record for each thing that recon knows, and time. Nothing here reads or writes."""
