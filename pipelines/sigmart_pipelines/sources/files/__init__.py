"""From what the user names to the files, and archive members, that readers get."""
