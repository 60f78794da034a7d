"""The steps behind each command, which the Python API and the CLI share. They are internal."""
