"""Checks what sigmart says about real releases against what Python does with them."""
