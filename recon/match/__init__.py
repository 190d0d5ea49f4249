"""The second and third stages: plan.py chooses the days, and interface.py matches them with the rules in sql/."""
