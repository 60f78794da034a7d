"""The source reader on real releases."""

import pytest

import sigmart
from tests.pipelines.readers.source.packages import format_signatures
from tests.support import rows

pytestmark = pytest.mark.slow


def test_torch(home):
    sigmart.run("torch==2.6.0", library="torch", home=home)
    api = format_signatures(home)
    assert api["torch.zeros"].count(" | ") == 3
    assert "dim, keepdim=False" in api["torch.Tensor.sum"]
    assert api["torch.linalg.norm"].startswith("A, ord=None, dim=None")
    assert api["torch.nn.functional.conv2d"].startswith("input, weight, bias=None, stride=1")
    assert api["torch.nn.BatchNorm2d"].startswith("num_features, eps=1e-05")
    assert rows(home, "SELECT message FROM diagnostics WHERE severity = 'warning'") == []
    assert "axis" in api["torch.segment_reduce"]
    deprecated = rows(home, "SELECT public_name FROM api WHERE callable_deprecated IS NOT NULL")
    for name in ("torch.nn.utils.weight_norm", "torch.norm", "torch.cuda.amp.autocast"):
        assert (name,) in deprecated
    undefined = rows(home, "SELECT name FROM diagnostics WHERE code = 'undefined_export'")
    assert ("torch.cuda.FloatTensor",) not in undefined


def test_pandas_and_matplotlib(home):
    sigmart.run("pandas==2.2.3", "matplotlib==3.7.5", home=home)
    api = format_signatures(home)
    assert api["pandas.Series.str.replace"] == "pat, repl, n=-1, case=None, flags=0, regex=False"
    assert api["pandas.Series.dt.strftime"] == "date_format"
    notices = rows(home, "SELECT public_name, param FROM deprecations")
    assert ("pandas.DataFrame.fillna", "method") in notices
    assert ("matplotlib.pyplot.plot", None) not in notices
    query = "SELECT documented, effective FROM api WHERE public_name = 'pandas.read_csv'"
    assert rows(home, f"{query} AND param = 'dtype_backend'") == [("'numpy_nullable'", None)]
