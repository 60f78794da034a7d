"""Phase 4: derives what a signature does not state, such as effective defaults."""
