"""Where inputs come from: files and archives, the package index, and lock files."""
