"""Where logs lie, and their bytes."""
