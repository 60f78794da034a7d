"""Phase 5: builds the records that the reader returns."""
