"""The second stage: what each source is known to have covered, and the gaps that follow. Start with stage.py."""
