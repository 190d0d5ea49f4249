"""Says why: groups findings into incidents, each with a likely cause. It changes no verdict."""
