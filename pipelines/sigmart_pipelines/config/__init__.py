"""The settings of sigmart.toml, the limits on input, and inputs as users name them."""
