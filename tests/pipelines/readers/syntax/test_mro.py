from sigmart_pipelines.readers.syntax.mro import linearize


def test_a_diamond_is_ordered_as_python_orders_it():
    orders = linearize({"D": ["B", "C"], "B": ["A"], "C": ["A", "far.Mixin"], "A": []})
    assert orders["D"] == ["D", "B", "C", "A", "far.Mixin", "builtins.object"]


def test_circular_inheritance_terminates():
    assert linearize({"A": ["B"], "B": ["A"]})["A"] == ["A", "B", "builtins.object"]
