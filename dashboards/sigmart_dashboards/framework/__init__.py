"""What all pages are built from: declarations, queries, the element tree and formatting."""
