import pytest

from tests.sql.changes.cases import compared


@pytest.fixture(scope="module")
def found(request, tmp_path_factory):
    """The rows for each of the test module's CASES."""
    return compared(tmp_path_factory.mktemp("cases"), request.module.CASES)
