"""Phase 1: finds the packages among the input files, and their names and versions."""
