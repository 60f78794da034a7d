"""Summarizes each newly loaded release, and posts the summary to a webhook."""
