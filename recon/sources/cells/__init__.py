"""Text columns become events. Keys, times, values and statuses are each parsed at one entrance."""
