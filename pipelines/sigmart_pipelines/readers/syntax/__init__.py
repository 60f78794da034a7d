"""Python names, values, annotations and signatures, as all readers need them."""
