"""The interactive dashboard, the offline report and the Superset bundle."""
