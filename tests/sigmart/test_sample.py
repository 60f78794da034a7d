from sigmart.api.loading import SAMPLE


def test_the_sample_is_small_and_has_its_licence():
    assert sum(path.stat().st_size for path in SAMPLE.parent.iterdir()) < 2_000_000
    assert "BSD 3-Clause" in (SAMPLE.parent / "LICENSE.scikit-learn").read_text()
