"""Computes with arrays."""

import numpy as np


def check_product():
    return int(np.product([2, 3]))


def check_cumproduct():
    return np.cumproduct([2, 3]).tolist()


def check_alltrue():
    return bool(np.alltrue([1, 0]))


def check_rounding():
    return float(np.round_(1.26, 1))


def check_infinity():
    return np.Inf > 1


def check_bounds():
    return len(np.byte_bounds(np.ones(2)))


def check_lstsq():
    return np.linalg.lstsq(np.eye(2), np.ones(2))[0].tolist()


def check_warning():
    return np.ComplexWarning.__name__


def check_axis_error():
    from numpy import AxisError

    return AxisError.__name__
