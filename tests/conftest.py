import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from mrdm.cli import main


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets and reference answers, which is not part of the project."""
    if "MRDM_SHARED" not in os.environ:
        pytest.skip("MRDM_SHARED is not set")
    return Path(os.environ["MRDM_SHARED"])


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture
def cli():
    """Run `mrdm ARGS...` in this process. The result has `exit_code`, `stdout` and `stderr`."""
    return lambda *args: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture(scope="session")
def postgres():
    from tests.postgres import started

    with started() as server:
        yield server
