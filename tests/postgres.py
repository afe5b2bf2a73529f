"""A PostgreSQL server of the tests' own, on loopback."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

PASSWORD = "open-sesame"


class Server:
    def __init__(self, port):
        self.port, self._numbers = port, itertools.count()

    def url(self, name="postgres", user="owner", password=PASSWORD):
        return f"postgresql://{user}:{password}@127.0.0.1:{self.port}/{name}"

    def create(self, script=""):
        """The URL of a new database."""
        name = f"db{next(self._numbers)}"
        run(self.url(), f"CREATE DATABASE {name}")
        run(self.url(name), script)
        return self.url(name)

    def create_schema(self):
        """The URL of an empty schema, which costs far less than a database."""
        name = f"s{next(self._numbers)}"
        run(self.url(), f"CREATE SCHEMA {name}")
        return f"{self.url()}?options=-csearch_path%3D{name}"


def run(url, script):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(script)


@contextmanager
def started():
    found = [shutil.which("pg_ctl"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))]
    if not any(found):
        pytest.skip("PostgreSQL is not installed")
    programs = Path(next(filter(None, found))).resolve().parent
    user = "postgres" if os.getuid() == 0 else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)

        quietly = {"cwd": folder, "user": user, "stdout": subprocess.DEVNULL}
        create = "-D data -U owner --pwfile password -A scram-sha-256 -E UTF8 --no-locale -N"
        subprocess.run([programs / "initdb", *create.split()], check=True, **quietly)
        options = f"-D data -h 127.0.0.1 -p {port} -F -c jit=off -c timezone=Asia/Tokyo"
        # As a child, and not a daemon, it ends with an interrupted test run.
        command = [programs / "postgres", *options.split(), "-k", ""]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, **quietly) as process:
            try:
                ask = [programs / "pg_isready", "-h", "127.0.0.1", "-p", str(port)]
                while subprocess.run(ask, **quietly).returncode:
                    assert process.poll() is None, "PostgreSQL did not start"
                    time.sleep(0.05)
                yield Server(port)
            finally:
                process.send_signal(signal.SIGQUIT)
