# ruff: noqa
# fmt: off
import os

LIMIT = 40

def ship(express=False, retries=3):  # expect: documented_default express
    """Parameters
    ----------
    express : bool, default=True
    retries : int, default=3
    """

def fetch(limit=LIMIT):  # expect: documented_default limit
    """Args:
        limit (int): How many. Default: 50
    """

def near_misses(rate=1e-3, scale=1, verbose=0, limit=LIMIT, size=None, jobs=os.cpu_count(), mode="low", at=(0.0, 1.0), test="aic", third=1 / 3, ahead="2 * jobs"):
    """Parameters
    ----------
    rate : float, default=0.001
    scale : float, default=1.0
    verbose : bool, default=False
    limit : int, default=40
    size : int, default=10
    jobs : int, default=4
    mode : str, default='lowpass'
    at : tuple, default=[0, 1]
    test : str, default='AIC'
    third : float, default=0.33
    ahead : str, default='2*jobs'
    """
