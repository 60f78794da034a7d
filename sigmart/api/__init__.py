"""The functions behind `sigmart.*` and the CLI. Only what `sigmart` exports is public."""
