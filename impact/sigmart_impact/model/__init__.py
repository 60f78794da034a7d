"""The scanner's data: abstract values, code units, call sites and the library's API."""
