import pytest

from tests.sql.changes.cases import diff_cases


@pytest.fixture(scope="module")
def found(request, tmp_path_factory):
    """The rows for each of the test module's CASES."""
    return diff_cases(tmp_path_factory.mktemp("cases"), request.module.CASES)
