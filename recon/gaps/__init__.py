"""What the logs are known to cover, and what not."""
