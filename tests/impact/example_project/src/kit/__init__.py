from .compat import *
from .factory import make
