"""Draws without a screen."""

from matplotlib import colors, patches
from matplotlib.figure import Figure


def check_rectangle():
    return patches.Rectangle((0, 0), 1, 2, 30).angle


def check_ellipse():
    return patches.Ellipse((0, 0), 1, 2, 30).angle


def check_polygon():
    return patches.Polygon([(0, 0), (1, 1), (1, 0)], False).get_closed()


def check_wedge():
    return patches.Wedge((0, 0), 1, 0, 90, 0.5).width


def check_line():
    from matplotlib.lines import Line2D

    return Line2D([0], [1], 3, "--").get_linewidth()


def check_figure():
    return Figure((2, 2), 50, "red").get_facecolor()


def check_norm():
    return float(colors.LogNorm(1, 100)(10))
