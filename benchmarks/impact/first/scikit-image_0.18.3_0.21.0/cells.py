"""Counting cells on a slide."""

import numpy as np
import skimage.measure
from skimage import color, feature, filters, morphology, segmentation, transform
from skimage.draw import *  # noqa: F403

SLIDE = (np.arange(256).reshape(16, 16) * 37 % 101) / 100
COLOUR = np.dstack([SLIDE, SLIDE.T, SLIDE])
MASK = SLIDE > 0.6


def check_blur():
    return filters.gaussian(COLOUR, 1, multichannel=True).shape  # ?


def check_blur_gray():
    return filters.gaussian(SLIDE, sigma=1).round(5)  # ?


def check_dilate():
    return morphology.dilation(SLIDE, selem=morphology.disk(1)).shape  # ?


def check_dilate_by_position():
    return morphology.dilation(SLIDE, morphology.disk(1))  # ?


def check_circle():
    return len(circle(4, 4, 2))  # noqa: F405 # ?


def check_line():
    return line(0, 0, 2, 2)  # noqa: F405 # ?


def check_superpixels():
    return segmentation.slic(COLOUR, 4).min()  # ?


def check_superpixels_kept():
    return segmentation.slic(COLOUR, 4, start_label=0).min()  # ?


def check_iterations():
    return segmentation.slic(COLOUR, 4, max_iter=2, start_label=1).min()  # ?


def check_overlay():
    return color.label2rgb(MASK.astype(int)).round(3)  # ?


def check_overlay_kept():
    return color.label2rgb(MASK.astype(int), bg_label=0).round(3)  # ?


def check_peaks():
    return feature.peak_local_max(SLIDE, indices=False).shape  # ?


def check_small_objects():
    return morphology.remove_small_objects(MASK.copy(), 2, in_place=True).sum()  # ?


def check_gray():
    return color.rgb2grey(COLOUR).shape  # ?


def check_labels():
    return skimage.measure.label(MASK).max()  # ?


def check_rescale():
    return transform.rescale(COLOUR, 0.5, multichannel=True).shape  # ?


def check_watershed():
    from skimage.morphology import watershed  # ?

    return watershed(SLIDE).shape
