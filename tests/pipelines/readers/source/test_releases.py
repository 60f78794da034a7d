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


def test_pandas_accessors(home):
    sigmart.run("pandas==2.2.3", home=home)
    api = format_signatures(home)
    assert api["pandas.Series.str.replace"] == "pat, repl, n=-1, case=None, flags=0, regex=False"
    assert api["pandas.Series.dt.strftime"] == "date_format"
