"""The public Python functions, one in each module. `sigmart` exports them."""
