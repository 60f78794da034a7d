"""Verifies, rebuilds and prunes a home, and removes snapshots from it."""
