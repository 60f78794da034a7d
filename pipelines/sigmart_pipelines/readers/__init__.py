"""One reader for each kind of input. `sigmart_pipelines.readers.registry` finds them."""
