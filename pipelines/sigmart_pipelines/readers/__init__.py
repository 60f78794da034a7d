"""One reader for each kind of input. `sigmart_pipelines.registry` lists them."""
