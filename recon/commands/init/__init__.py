"""`recon init`: drafts a configuration from two sample files."""
