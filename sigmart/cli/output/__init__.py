"""Renders results for terminals, pull requests and other tools."""
