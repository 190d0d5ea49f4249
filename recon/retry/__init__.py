"""What is safe to do about an unbooked message, and doing it."""
