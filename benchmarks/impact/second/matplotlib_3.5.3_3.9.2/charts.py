"""Charts that are drawn in memory."""

import matplotlib
import matplotlib.pyplot as plt
from matplotlib import cm, colors, ticker
from matplotlib.figure import Figure

matplotlib.use("Agg")


def check_stems():
    _, axes = plt.subplots()
    return len(axes.stem([1, 2], use_line_collection=True))  # ?


def check_stems_direct():
    return len(plt.stem([1, 2], use_line_collection=True))  # ?


def check_title():
    figure = plt.figure()
    return figure.canvas.set_window_title("a")  # ?


def check_current_axes():
    return Figure().gca(projection="polar").name  # ?


def check_register():
    return cm.register_cmap("mine", colors.ListedColormap(["red"]))  # ?


def check_geometry():
    axes = Figure().add_subplot(1, 1, 1)
    return axes.get_geometry()  # ?


def check_plot():
    return len(plt.plot([1, 2], color="red"))  # ?


def check_histogram():
    return plt.hist([1, 2, 2], bins=2)[0].tolist()  # ?


def check_colour():
    return colors.to_hex("red")  # ?


def check_locator():
    return ticker.MaxNLocator(3).tick_values(0, 1).tolist()  # ?


def check_epoch():
    from matplotlib.dates import epoch2num  # ?

    return epoch2num(0)


def check_docstrings():
    import matplotlib.docstring as docstring  # ?

    return callable(docstring.copy)
