"""The second and third stages: plan.py chooses the days, and stage.py matches them with the rules in sql/."""
