import pytest

_LIMITS = {"rows": 10**9, "witnesses": 0, "both": 12}


@pytest.fixture(params=_LIMITS)
def strategy(request, monkeypatch):
    """List the rows of every stem, of the root alone, or of just the smallest stems."""
    monkeypatch.setattr("mrdm.search.stems.rows._ALLOWANCE", 8 * _LIMITS[request.param])
    monkeypatch.setattr("mrdm.search.stems.rows._PER_KEY", 0)
