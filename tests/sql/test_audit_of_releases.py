"""Facts about real releases, each read from their wheels. `audit` fetches what it lacks."""

import pytest

from sigmart import audit
from tests.support import rows


def findings(library, version, home):
    return set(audit(library, version, home=home).select("rule", "name", "param").rows())


def test_scikit_learn(sample_home):
    found = audit("scikit-learn", home=sample_home).select("rule", "name", "param").rows()
    halving = "sklearn.model_selection.HalvingGridSearchCV"
    assert ("documented_default", halving, "return_train_score") in found[:3]
    assert ("rival_name", "sklearn.cluster.KMeans", "copy_x") in found
    # There it is the width of a margin, not a small number for stability.
    assert ("rival_name", "sklearn.svm.SVR", "epsilon") not in found


@pytest.mark.slow
def test_pandas(home):
    found = findings("pandas", "2.2.3", home)
    assert ("documented_default", "pandas.bdate_range", "normalize") in found


@pytest.mark.slow
def test_torch(home):
    found = findings("torch", "2.6.0", home)
    assert {
        ("documented_default", "torch.nn.functional.feature_alpha_dropout", "training"),
        ("rival_name", "torch.quantize_per_channel", "axis"),
        ("rival_name", "torch.fake_quantize_per_channel_affine", "axis"),
        ("rival_name", "torch.segment_reduce", "axis"),
        ("outlying_default", "torch.optim.Adadelta", "eps"),
        ("outlying_default", "torch.optim.Adagrad", "eps"),
        ("outlying_default", "torch.nn.RMSNorm", "eps"),
    } <= found
    eps = dict(rows(home, "SELECT public_name, value FROM param_callables('eps')"))
    assert eps["torch.nn.LayerNorm"] == eps["torch.nn.GroupNorm"] == "1e-05"
    assert eps["torch.optim.Adam"] == eps["torch.optim.AdamW"] == "1e-08"
    assert (eps["torch.optim.Adadelta"], eps["torch.optim.Adagrad"]) == ("1e-06", "1e-10")
    assert eps["torch.nn.RMSNorm"] == "None"
    assert rows(home, "FROM param_callables('keepdims')") == []
    overloads = "SELECT count(DISTINCT overload) FROM api WHERE public_name = 'torch.zeros'"
    assert rows(home, overloads) == [(4,)]
