import shop as library
from shop import Model as Estimator

try:
    from shop.modern import extras, legacy
except ImportError:
    from shop import extras  # info
    from shop.models import legacy  # info
