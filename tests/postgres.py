"""A PostgreSQL server of the tests' own, on loopback."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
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

        def call(program, *args):
            command = [programs / program, "-D", "data", *args]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        call(
            "initdb",
            "-Uowner",
            "--pwfile=password",
            "-Ascram-sha-256",
            "-EUTF8",
            "--no-locale",
            "-N",
        )
        options = f"-h 127.0.0.1 -p {port} -k '' -F -c jit=off -c timezone=Asia/Tokyo"
        call("pg_ctl", "start", "-w", "-l", "log", "-o", options)
        try:
            yield Server(port)
        finally:
            call("pg_ctl", "stop", "-m", "immediate")
