import socket
import sqlite3
import traceback
from contextlib import closing, contextmanager

import pytest
import sqlalchemy as sa

import mrdm
from mrdm.readers.tables import servers
from tests.postgres import PASSWORD, run

SHOP = """
CREATE TABLE "Odd ""%s"" Shop" (region text, no int, size real, PRIMARY KEY (region, no));
CREATE TABLE sale (
    ref int PRIMARY KEY, r text, n int, price numeric(8, 2), paid boolean, at timestamptz,
    FOREIGN KEY (r, n) REFERENCES "Odd ""%s"" Shop"
);
INSERT INTO "Odd ""%s"" Shop" VALUES ('n', 1, 0.7), ('s', 1, 2.5);
INSERT INTO sale VALUES (1, 'n', 1, 9.90, true, '2024-03-01 23:30-02'), (2, 's', 1, 5, false, NULL),
    (3, NULL, 1, NULL, true, '2024-01-01 00:00+00');
"""


@contextmanager
def before(start, action):
    """Act before each statement of the reader that contains `start`."""

    def listen(connection, cursor, statement, *_):
        if start in statement:
            action(connection)

    sa.event.listen(sa.Engine, "before_cursor_execute", listen)
    try:
        yield
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", listen)


def refusal(url):
    with pytest.raises(mrdm.MrdmError) as caught:
        mrdm.load(url)
    assert "sesame" not in "".join(traceback.format_exception(caught.value))
    return str(caught.value)


def test_a_server_gives_its_keys_and_values(postgres):
    db = mrdm.load(postgres.create(SHOP).replace("postgresql:", "postgres:"), key="sale")
    assert list(map(str, db.schema.links)) == ['sale.r+n=Odd "%s" Shop.region+no']
    assert db.covered("sale(A), sale_r_n(A,B), odd_s_shop_size(B,0.7)") == [(1,)]
    assert db.covered("sale(A), sale_price(A,9.9), sale_at(A,'2024-03-02 01:30:00')") == [(1,)]
    assert db.covered("sale(A), sale_paid(A,true), sale_at(A,'2024-01-01')") == [(3,)]


def test_all_is_read_in_one_snapshot_that_cannot_write(postgres):
    url, modes = postgres.create(SHOP), []

    def meddle(connection):
        run(url, "INSERT INTO sale (ref) VALUES (4)")
        driver = connection.connection.driver_connection
        modes.append(driver.execute("SHOW transaction_read_only").fetchone())

    with before('FROM "sale"', meddle):
        assert mrdm.load(url, key="sale").count("sale(A)") == 3
    assert modes == [("on",)]
    assert mrdm.load(url, key="sale").count("sale(A)") == 4


def during_batches(monkeypatch, action):
    def code_rows(titles, batches, original=servers.code_rows):
        return original(titles, (action(batch) or batch for batch in batches))

    monkeypatch.setattr(servers, "code_rows", code_rows)


def test_rows_come_in_batches(postgres, monkeypatch):
    url, sizes = postgres.create("CREATE TABLE t AS SELECT generate_series(1, 12000) AS id"), []
    during_batches(monkeypatch, lambda batch: sizes.append(len(batch)))
    assert mrdm.load(url, key="t").count("t(A)") == 12000
    assert sizes == [5000, 5000, 2000]


def test_a_lost_connection_ends_clearly(postgres, monkeypatch):
    url = postgres.create("CREATE TABLE t AS SELECT generate_series(1, 12000) AS id")
    end = """
        SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
        WHERE datname = current_database() AND pid <> pg_backend_pid()
    """
    during_batches(monkeypatch, lambda _: run(url, end))
    assert "table t: the connection was lost" in refusal(url)


def test_a_wrong_password_ends_clearly(postgres):
    assert "password authentication failed" in refusal(postgres.url(password="close-sesame"))


@pytest.mark.parametrize(("listens", "cause"), [(False, "refused"), (True, "timeout")])
def test_a_dead_server_ends_clearly(listens, cause):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if listens:
            dead.listen()
        address = f"127.0.0.1:{dead.getsockname()[1]}/shop"
        message = refusal(f"postgresql://me:{PASSWORD}@{address}?connect_timeout=2")
    assert message.startswith(f"cannot connect to postgresql://{address}: ")
    assert cause in message


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://me:open@sesame@127.0.0.1/shop", "%40"),
        ("postgresql://me:open@x/sesame@127.0.0.1/shop", "%40"),
        ("postgresql://me:sesame/shop", "has the form"),
        ("postgresql://127.0.0.1:1/shop?password=open@sesame", "%40"),
        ("nosuch://me:sesame@127.0.0.1/shop", "no kind of database"),
        ("mysql+cymysql://me:sesame@127.0.0.1/shop", "pip install cymysql"),
    ],
)
def test_a_bad_url_is_not_quoted(url, cause):
    assert cause in refusal(url)


@pytest.mark.filterwarnings("ignore::mrdm.MrdmWarning")
def test_the_password_is_in_no_message_or_file(postgres, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    url = postgres.create(SHOP)
    as_option = (
        postgres.create(SHOP + "DELETE FROM sale WHERE ref = 3").replace(f":{PASSWORD}", "")
        + f"?password={PASSWORD}"
    )
    for code, *words in [
        (0, "mine", url, "--key", "sale", "-o", "r.jsonl"),
        (0, "mine", as_option, "--key", "sale", "-o", "r.jsonl"),
        (0, "mine", "--sites", url, as_option, "--key", "sale", "--jobs", 1, "-o", "s.jsonl"),
        (2, "mine", "--sites", url, as_option, "--key", "none", "--jobs", 1),
        (0, "schema", url, "--key", "sale", "-o", "s.toml"),
        (0, "modes", url, "--key", "sale", "-o", "m.pl"),
        (0, "split", url, "--key", "sale", "--parts", 2, "-o", "parts"),
        (0, "features", url, "--result", "r.jsonl", "-o", "f.csv"),
        (2, "show", url),
        (2, "show", "r.jsonl", url),
        (2, "mine", url, f"--schema={url}"),
    ]:
        done = cli(*words)
        assert (done.exit_code, PASSWORD in done.output) == (code, False), done.output
    assert not any(PASSWORD in path.read_text() for path in tmp_path.rglob("*.*"))


def test_what_is_not_read_is_named(postgres):
    url = postgres.create("""
        CREATE TABLE t (id int, tags text[], more jsonb) PARTITION BY RANGE (id);
        CREATE TABLE t1 PARTITION OF t DEFAULT;
        INSERT INTO t VALUES (1, '{a}', '{}'), (2, NULL, '[]');
        CREATE TABLE wages (id int);
        CREATE VIEW v AS SELECT 1 / (id - id) FROM t;
        CREATE SCHEMA old; CREATE TABLE old.u AS SELECT 1 AS id;
        CREATE ROLE clerk LOGIN PASSWORD 'open-sesame'; GRANT SELECT ON t TO clerk;
    """)
    with pytest.warns(mrdm.MrdmWarning) as caught:
        db = mrdm.load(url.replace("owner", "clerk"))
    said = " ".join([*(str(one.message) for one in caught), *db.notes])
    assert list(db.schema.tables) == ["t"]
    for part in ("to read wages", "column tags", "column more", "views v", "schemas old"):
        assert part in said
    assert list(mrdm.load(f"{url}?options=-csearch_path=old").schema.tables) == ["u"]


def test_the_url_of_a_file_never_creates_it(tmp_path):
    path = tmp_path / "shop"
    assert "there is no file" in refusal(f"sqlite:///{path}")
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("CREATE TABLE t (id); INSERT INTO t VALUES (1), (2)")
    assert mrdm.load(f"sqlite:///{path}", key="t").count("t(A)") == 2
