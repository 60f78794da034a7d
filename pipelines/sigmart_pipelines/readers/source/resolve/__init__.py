"""Phase 3: follows names across the outlines of a library to their definitions."""
