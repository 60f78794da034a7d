"""From a requirement, or a file of pins, to a wheel or sdist on this machine."""
