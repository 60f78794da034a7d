"""Known changes of scikit-learn, pandas and torch, found in the releases on the package index."""

from functools import cache

import pytest

from sigmart import diff

pytestmark = pytest.mark.slow

SKLEARN_OLD = ("sklearn", "0.21.3", "0.22")
SKLEARN = ("scikit-learn", "1.3.2", "1.5.2")
PANDAS = ("pandas", "1.5.3", "2.2.3")
TORCH = ("torch", "2.5.1", "2.6.0")
GROUPS = "pandas.core.groupby.DataFrameGroupBy"


@pytest.fixture(scope="module")
def alarms(tmp_path_factory):
    """The breaking and silent rows of a pair that concern a name and a parameter."""
    home = tmp_path_factory.mktemp("releases")
    rows = cache(lambda pair: diff(*pair, home=home).to_dicts())
    return lambda pair, name, param: [
        (row["severity"], row["change"], row["old"], row["new"])
        for row in rows(pair)
        if name in row["names"] and param in (None, *row["params"])
    ]


@pytest.mark.parametrize(
    ("pair", "name", "param", "old", "new"),
    [
        (SKLEARN_OLD, "sklearn.ensemble.RandomForestClassifier", "n_estimators", "10", "100"),
        (SKLEARN_OLD, "sklearn.model_selection.KFold", "n_splits", "3", "5"),
        (SKLEARN_OLD, "sklearn.model_selection.cross_val_score", "cv", "3", "5"),
        (SKLEARN_OLD, "sklearn.model_selection.GridSearchCV", "cv", "3", "5"),
        (
            SKLEARN_OLD,
            "sklearn.linear_model.LogisticRegression",
            "solver",
            "'liblinear'",
            "'lbfgs'",
        ),
        (SKLEARN_OLD, "sklearn.linear_model.LogisticRegression", "multi_class", "'ovr'", "'auto'"),
        (SKLEARN_OLD, "sklearn.svm.SVC", "gamma", "'auto'", "'scale'"),
        (SKLEARN, "sklearn.cluster.KMeans", "n_init", "10", "'auto'"),
        (SKLEARN, "sklearn.svm.LinearSVC", "dual", "True", "'auto'"),
        (PANDAS, "pandas.Series.str.replace", "regex", "True", "False"),
        (PANDAS, "pandas.DataFrame.corr", "numeric_only", "True", "False"),
        (PANDAS, "pandas.DataFrame.cov", "numeric_only", "True", "False"),
        (PANDAS, "pandas.DataFrame.quantile", "numeric_only", "True", "False"),
        (PANDAS, f"{GROUPS}.mean", "numeric_only", "True", "False"),
        (PANDAS, "pandas.DataFrame.mean", "numeric_only", "None", "False"),
        (PANDAS, "pandas.get_dummies", "dtype", "numpy.uint8", "bool"),
        (TORCH, "torch.load", "weights_only", "False", "True"),
    ],
)
def test_changed_default(alarms, pair, name, param, old, new):
    assert alarms(pair, name, param) == [("silent", "default_changed", old, new)]


@pytest.mark.parametrize(
    ("pair", "name", "param", "change"),
    [
        (SKLEARN, "sklearn.preprocessing.OneHotEncoder", "sparse", "param_removed"),
        (SKLEARN, "sklearn.cluster.AgglomerativeClustering", "affinity", "param_removed"),
        (PANDAS, "pandas.DataFrame.append", None, "name_removed"),
        (PANDAS, "pandas.DataFrame.iteritems", None, "name_removed"),
        (PANDAS, "pandas.DataFrame.drop", "axis", "param_kind_changed"),
        (PANDAS, "pandas.read_csv", "squeeze", "param_removed"),
        (TORCH, "torch.utils.cpp_extension.include_paths", "cuda", "param_removed"),
    ],
)
def test_break(alarms, pair, name, param, change):
    assert [row[:2] for row in alarms(pair, name, param)] == [("breaking", change)]


@pytest.mark.parametrize(
    ("pair", "name", "param"),
    [
        (SKLEARN_OLD, "sklearn.svm.classes.LinearSVR", None),
        (SKLEARN_OLD, "sklearn.dummy.DummyClassifier", "strategy"),
        (SKLEARN, "sklearn.cluster.AgglomerativeClustering", "metric"),
        (PANDAS, "pandas.DataFrame.to_csv", "sep"),
        (TORCH, "torch.distributed.gather", "dst"),
        (TORCH, "torch.Tensor.__eq__", None),
    ],
)
def test_no_alarm(alarms, pair, name, param):
    assert alarms(pair, name, param) == []


@pytest.mark.parametrize(
    ("name", "param"),
    [
        ("pandas.DataFrame.dropna", "how"),
        ("pandas.read_csv", "on_bad_lines"),
        ("pandas.to_datetime", "utc"),
    ],
)
def test_no_changed_default(alarms, name, param):
    assert "default_changed" not in [row[1] for row in alarms(PANDAS, name, param)]
