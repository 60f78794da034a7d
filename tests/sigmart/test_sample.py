from sigmart.api.run import SAMPLE
from tests.support import rows


def test_the_sample_is_small_and_has_its_licence():
    assert sum(path.stat().st_size for path in SAMPLE.parent.iterdir()) < 2_000_000
    assert "BSD 3-Clause" in (SAMPLE.parent / "LICENSE.scikit-learn").read_text()


def test_the_sample_shows_a_changed_default_offline(sample_home):
    query = """SELECT version, value, effective FROM api WHERE source = 'source'
        AND public_name = 'sklearn.cluster.KMeans' AND param = 'n_init' ORDER BY version"""
    assert rows(sample_home, query) == [("1.3.2", "'warn'", "10"), ("1.5.2", "'auto'", "'auto'")]
