import shop as library
from shop import Model as Estimator
