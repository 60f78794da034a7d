"""Lists and opens the files and archive members of an input, for the readers."""
