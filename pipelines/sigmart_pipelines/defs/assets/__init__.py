"""The assets, by the step that materializes them."""
