"""Filters small images."""

import numpy as np
from skimage import filters, measure, morphology, segmentation, transform

IMAGE = np.random.RandomState(0).rand(12, 12)


def check_dilation():
    return morphology.dilation(IMAGE, selem=morphology.disk(2)).sum().round(3)


def check_opening():
    return int(morphology.binary_opening(IMAGE > 0.3, selem=morphology.square(2)).sum())


def check_median():
    return filters.median(IMAGE, selem=morphology.disk(2)).sum().round(3)


def check_label():
    return int(measure.label(input=IMAGE > 0.5).max())


def check_slic():
    return int(segmentation.slic(np.dstack([IMAGE] * 3), 4).min())


def check_iterations():
    return segmentation.slic(np.dstack([IMAGE] * 3), 4, max_iter=2, start_label=1).shape


def check_resize():
    return transform.resize(IMAGE, (4, 4)).sum().round(3)


def check_rescale():
    return transform.rescale(np.dstack([IMAGE] * 3), 0.5, multichannel=True).shape


def check_texture():
    from skimage.feature import greycomatrix

    return int(greycomatrix((IMAGE * 3).astype("uint8"), [1], [0], 4).sum())
