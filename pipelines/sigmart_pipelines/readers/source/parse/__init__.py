"""Phase 2: turns each module into an outline, without looking at any other module."""
