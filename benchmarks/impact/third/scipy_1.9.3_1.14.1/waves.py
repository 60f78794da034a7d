"""Analyzes samples."""

import numpy as np
from scipy import integrate, linalg, signal, special, stats
from scipy.sparse import linalg as sparse_linalg

A = np.array([[4.0, 1.0], [1.0, 3.0]])


def check_mode():
    return np.shape(stats.mode([[1, 1], [1, 2]])[0])


def check_trapz():
    return float(integrate.trapz([1, 2, 4]))


def check_simps():
    from scipy.integrate import simps

    return float(simps([1, 2, 4, 9]))


def check_cumtrapz():
    return integrate.cumtrapz([1, 2, 4]).tolist()


def check_simpson():
    return float(integrate.simpson([1, 2, 4], [0, 1, 2]))


def check_hann():
    return signal.hann(5).round(3).tolist()


def check_firwin():
    return signal.firwin(5, 0.2, None, "hann").round(4).tolist()


def check_nyquist():
    return signal.firwin(5, 2, nyq=10).round(4).tolist()


def check_cg():
    return sparse_linalg.cg(A, [1.0, 2.0], tol=1e-9)[0].round(5).tolist()


def check_gmres():
    return sparse_linalg.gmres(A, [1.0, 2.0], restrt=2)[0].round(4).tolist()


def check_eigh():
    return linalg.eigh(A, None, True, True).round(4).tolist()


def check_pinv():
    return linalg.pinv(A, rcond=0.9).round(4).tolist()


def check_comb():
    return special.comb(5, 2, True)
