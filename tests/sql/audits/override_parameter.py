# ruff: noqa
# fmt: off
class Store:
    def read(self, *, fresh=False): ...
    def write(self, data, sync=True): ...
    def close(self, force=False): ...

class Disk(Store):
    def read(self): ...  # expect: override_parameter fresh
    def write(self, data): ...  # expect: override_parameter sync
    def close(self, hard=False): ...  # near miss: only another name

class Proxy(Store):
    def read(self, **options): ...  # near miss: it takes any keyword

class ReadOnly(Store):
    def write(self, data):  # near miss: it fails with any arguments
        """Not available."""
        raise NotImplementedError

class Checked(Store):
    def write(self, data):  # expect: override_parameter sync
        if not data:
            raise ValueError(data)
