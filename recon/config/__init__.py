"""recon.toml as typed, frozen models."""
