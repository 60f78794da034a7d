"""The project's own re-exports."""

import kit.compat
from helpers import Model
from kit import Estimator, make

Estimator()  # silent trees
kit.compat.library.Model()  # silent trees
make().mean()  # silent strict
Model()
kit.legacy()
kit.extras.one()
