"""Loads inputs into the lake: plans the tasks, runs them, and commits their snapshots."""
