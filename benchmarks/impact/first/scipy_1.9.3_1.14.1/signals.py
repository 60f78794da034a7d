"""Summaries of sensor readings."""

from functools import partial

import numpy as np
import scipy.linalg as la
import scipy.sparse.linalg
from scipy import integrate, signal, sparse, stats
from scipy.spatial import KDTree, distance

READINGS = np.array([[1, 2, 2], [3, 3, 4], [1, 3, 4]])
SYSTEM = np.array([[4.0, 1.0], [1.0, 3.0]])
SOLVER = {"tol": 1e-8, "atol": 0.0}


class Survey:
    def __init__(self, points):
        self.tree = KDTree(points)

    def nearest(self):
        return self.tree.query([0, 0], k=1)  # ? nearest


def check_nearest():
    return Survey(READINGS[:, :2]).nearest()


def check_mode():
    return stats.mode(READINGS).mode  # ?


def check_mode_kept():
    return stats.mode(READINGS, keepdims=True).mode  # ?


def check_mode_partial():
    return [each.mode for each in map(partial(stats.mode, axis=1), [READINGS])]  # ?


def check_solve():
    return la.solve(SYSTEM, [1, 2], sym_pos=True)  # ?


def check_solve_plain():
    return la.solve(SYSTEM, [1, 2], assume_a="pos").round(6)  # ?


def check_area():
    return integrate.simps([1, 2, 3])  # ?


def check_area_by_position():
    return integrate.simpson([1, 2, 3], None, 0.5)  # ?


def check_running_area():
    from scipy.integrate import cumtrapz  # ?

    return cumtrapz([1, 2, 3])


def check_window():
    return signal.hann(5)  # ?


def check_window_moved():
    return signal.windows.hann(5)  # ?


def check_iterative():
    return scipy.sparse.linalg.cg(SYSTEM, np.ones(2), **SOLVER)[1]  # ?


def check_inverse():
    return la.pinv(SYSTEM, rcond=1e-9)  # ?


def check_binomial():
    return stats.binom_test(3, 10)  # ?


def check_rank():
    return stats.kendalltau([1, 2, 3], [1, 3, 2], initial_lexsort=None)[0]  # ?


def check_distance():
    return distance.kulsinski([1, 0], [1, 1])  # ?


def check_eigenvalues():
    return la.eigh(SYSTEM, eigvals=(0, 0), eigvals_only=True)  # ?


def check_dense():
    matrix = sparse.csr_matrix(SYSTEM)
    return matrix.toarray()  # ?


def check_filter():
    return signal.firwin(5, 10, nyq=50)  # ?


def check_comb():
    from scipy.special import comb

    return comb(5, 2, True)  # ?


def check_t_test():
    return round(stats.ttest_ind([1, 2, 3], [2, 3, 5], equal_var=False)[1], 6)  # ?
