import subprocess
import sys


def test_from_a_database_to_scores(examples):
    printed = subprocess.check_output([sys.executable, examples / "database/run.py"], text=True)
    assert "(A,complaint,2)\n-- count: 88\nSELECT" in printed
    assert "refund" not in printed
    assert float(printed.split()[-1]) > 0.75
