"""One reader for each kind of input. `sigmart_pipelines.registry` finds them."""
