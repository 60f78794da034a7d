"""What `sigmart impact` does: choose the upgrades to check, and check them."""
