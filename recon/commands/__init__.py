"""What people do besides the nightly run. The command line is a thin face over these."""
