def weigh(flour, unit="kg"):
    return (flour, unit)
