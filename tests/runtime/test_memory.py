"""Each stage stops at the limit on memory, with its own name and advice."""

import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

import mrdm
from mrdm.runtime import memory

MODES = ":- modeh(1, k(+k)). :- modeb(*, p(+k, -t)). k(a).\n"


def stopped(tmp_path, text, gigabytes):
    (tmp_path / "data.pl").write_text(MODES + text)
    command = [sys.executable, "-m", "mrdm", "mine", "data.pl", "--max-memory", str(gigabytes)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    return done.stderr.splitlines()[-1]


def test_loading(tmp_path):
    message = stopped(tmp_path, "".join(f"p(a, t{n}).\n" for n in range(1_000_000)), 0.06)
    assert message == (
        "error: stopped: loading the data needs more than 0.06 GiB of memory. "
        "Give fewer files, rows or columns; or raise --max-memory"
    )


@pytest.mark.skipif(not shutil.which("swipl"), reason="SWI-Prolog is not installed")
def test_a_rule_that_does_not_end(tmp_path):
    message = stopped(tmp_path, "p(a, N) :- numlist(1, 100000000, L), length(L, N).", 0.2)
    assert "evaluating the rules in Prolog needs more than 0.2 GiB" in message


def test_the_index_is_refused_before_it_is_allocated(monkeypatch):
    database = mrdm.load(text=MODES, facts={"p": [("a", n) for n in range(40_000)]})
    monkeypatch.setattr(memory, "_resident", lambda: 0)
    with pytest.raises(mrdm.LimitError, match=r"indexing the facts .* fewer modes"):
        mrdm.mine(database, max_memory=0.001)
    assert len(mrdm.mine(database, max_memory=0.002, max_vars=2)) == 2


def test_a_long_stage_is_interrupted_and_leaves_no_timer():
    blocks = []

    def grow():
        while len(blocks) < 1000:
            blocks.append(np.sort(np.random.default_rng(0).random(2**17)))

    limit = memory._resident() / 2**30 + 0.02
    with pytest.raises(mrdm.LimitError), memory.limited(limit), memory.watched(memory.LOADING):
        grow()
    assert len(blocks) < 1000
    assert signal.getitimer(signal.ITIMER_VIRTUAL) == (0, 0)
    assert signal.getsignal(signal.SIGVTALRM) == signal.SIG_DFL


def test_load_takes_the_limit_too():
    with pytest.raises(mrdm.LimitError, match="loading the data"):
        mrdm.load(text=MODES, max_memory=0.001)
    with pytest.raises(mrdm.MrdmError, match="must be above 0"):
        mrdm.load(text=MODES, max_memory=0)
