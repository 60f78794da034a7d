def sift(flour):
    return flour


def weigh(flour, unit="kg"):
    return (flour, unit)
