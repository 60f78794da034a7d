"""Fitting curves."""

import numpy as np
from numpy import linalg

POINTS = np.array([[1.0, 1.0], [1.0, 2.0], [1.0, 3.0]])


def check_missing():
    return str(np.NaN)  # ?


def check_product():
    return int(np.product([2, 3]))  # ?


def check_prod():
    return int(np.prod([2, 3]))  # ?


def check_every():
    from numpy import alltrue  # ?

    return bool(alltrue([1, 1]))


def check_floats():
    return np.asfarray([1, 2]).tolist()  # ?


def check_least_squares():
    nearly = np.diag([1.0, 3e-16])
    return int(linalg.lstsq(nearly, np.ones(2))[2])  # ?


def check_least_squares_kept():
    return int(linalg.lstsq(POINTS, np.ones(3), rcond=None)[2])  # ?


def check_sorted():
    return np.sort([3, 1], kind="stable").tolist()  # ?


def check_reshape():
    return np.reshape(POINTS, (2, 3)).shape  # ?


def check_mean():
    return float(POINTS.mean())  # ?


def check_common_type():
    return str(np.find_common_type([int], [float]))  # ?


def check_random():
    generator = np.random.default_rng(1)
    return generator.integers(0, 9, size=2).tolist()  # ?
