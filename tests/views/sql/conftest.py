import pytest

from tests.views.sql.engines import DIALECTS, Engine


@pytest.fixture(params=DIALECTS)
def engine(request):
    return Engine(request.param, request)
