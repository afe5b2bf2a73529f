"""The page, in each browser."""

import pytest
from selenium.webdriver.common.keys import Keys

import mrdm
from mrdm.api.result import read_result
from tests.views.drawing.browsers import PROGRAMS, Page, start

CURRENT = "#queries [aria-selected=true]"
MODES = ":- modeh(1, k(+k)). :- modeb(*, p(+k, #c)). "


@pytest.fixture(scope="module", params=PROGRAMS)
def browser(request):
    with start(request.param) as browser:
        yield browser


@pytest.fixture
def opened(browser, cli, tmp_path):
    """Open the page of a file. It must raise no error and ask for no other file."""
    page = Page(browser)
    page.resize(1200, 700)

    def open_page(file, *options, at=""):
        run = cli("page", file, "-o", tmp_path / "page.html", *options)
        assert run.exit_code == 0, run.stderr
        return page.open((tmp_path / "page.html").as_uri() + at)

    yield open_page
    assert page.run("faults") == []


@pytest.fixture
def loans(mined, examples):
    return mined([examples / "tables"], "--key", "loan", "--class", "status")


@pytest.fixture
def seven_classes(mined):
    name = "number_of_payments_in_the_last_year_at_least"
    facts = "".join(
        f"k(k{n}, class_number_{n % 7}). {name}(k{n}, {1000 + n % 2}). owns(k{n}, x{n}). "
        f"next(x{n}, y{n}). next(y{n}, z{n}). p(z{n}, c{n % 3}). "
        for n in range(42)
    )
    modes = f"{name}(+k, #n)", "owns(+k, -t)", "next(+t, -t)", "p(+t, #c)"
    declared = "".join(f":- modeb(*, {mode}). " for mode in modes)
    return mined(f":- modeh(1, k(+k, #class)). {declared}{facts}")


@pytest.fixture(scope="module")
def long_result(tmp_path_factory):
    rows = [(key, f"c{item}") for key in range(15) for item in range(15) if item != key]
    database = mrdm.load(text=MODES, facts={"k": list(range(15)), "p": rows})
    path = tmp_path_factory.mktemp("long") / "result.jsonl"
    mrdm.mine(database, min_count=1).save(path)
    return path


def test_search_select_and_step(opened, family):
    page = opened(family(2))
    assert (page.text("#found"), page.text("#query")) == ("6 of 6", "customer(A)")
    for words, count in [("PARENT", 3), ("buys(A,cake), parent.", 1), ("piz", 2), ("male", 1)]:
        page.search(words)
        assert len(page.listed()) == count, words

    page.click("#queries .row")
    assert page.text("#covers") == "Covers 2 of 4 keys (50.0%)."
    assert page.texts("#graph .key text") == ["A", "customer", "buys pizza"]
    assert page.texts("#graph .variable text") == ["B", "male"]
    assert (page.text("#graph .link"), page.listed("specific")) == ("parent", [])

    page.click("#general .row", "parent")
    assert page.text("#query") == "customer(A), parent(A,B)"
    assert len(page.listed("specific")) == 2
    page.browser.back()
    assert "male(B)" in page.text("#query")


def test_search_finds_constants(opened, mined):
    atoms = ["f, 1", "fe, 1", "n, 2", "n, 22", "n, 2.5", "'O''Hare', 1", "'New York', 1"]
    facts = "".join(f"k(k{n}). atm(k{n}, a{n}, {atom}). " for n, atom in enumerate(atoms))
    modes = ":- modeh(1, k(+k)). :- modeb(*, atm(+k, -a, #e, #n)). "
    page = opened(mined(modes + facts, "--max-vars", 6, "--min-count", 1))
    page.click("#reduced")
    for words, wanted in [
        ("f", [0]),
        ("B", []),
        ("atm(_,_,n,_)", [2, 3, 4]),
        ("atm(X, Y, n, 2)", [2]),
        ("atm(A,B,f", [0, 1]),
        ("atm(B,A,", []),
        ("n, 2", [2]),
        ("O'Hare", [5]),
        ("atm(_,_,'O''Hare',1)", [5]),
        ("new york", [6]),
    ]:
        page.search(words)
        assert page.text("#found").startswith(f"{5 * len(wanted)} of"), words
        found = {text.rpartition("(")[2][4:-2] for text in page.texts("#queries code")}
        assert found == {atoms[n].replace(", ", ",").replace("''", "\\'") for n in wanted}, words


def test_a_query_says_which_class_it_favours(opened, loans):
    page = opened(loans)
    assert page.text("#means").startswith("wracc: rate less base rate")
    page.click("#class option", "late")
    page.search("leasing business 24 4100")
    row = "3 keys · favours late: 100.0%, base rate 29.2% · wracc\xa00.089"
    assert page.texts("#queries .figures")[0] == row
    page.click("#queries .row")
    assert page.texts("#counts .favoured > *") == ["late", "100.0% (3 of 3)", "29.2% (7 of 24)"]


@pytest.mark.parametrize("target", [None, "class_number_3"])
def test_measures_and_the_filter_are_those_of_show(opened, mined, target):
    labels = [3, 3, 3, 0, 1, 1, 2, 3, 0, 0, 1]
    facts = "".join(
        f"k(k{key}, class_number_{label}). " + "".join(f"p(k{key}, c{n}). " for n in items)
        for key, label in enumerate(labels)
        for items in [[n for n in range(3) if key >> n & 1]]
    )
    file = mined(MODES.replace("k(+k)", "k(+k, #class)") + facts, "--min-count", 1)
    page = opened(file)
    page.click("#class option", target or "any")
    for measure, digits in ("wracc", 3), ("chi2", 1), ("lift", 2):
        page.click("#sort option", measure)
        frame = read_result(file).select(sort=measure, target=target).to_frame()
        shown = [float(text.split()[-1]) for text in page.texts("#queries .figures")]
        assert shown == sorted(shown, reverse=True) and len(shown) > 2
        expected = pytest.approx(frame[measure].to_dict(), abs=0.51 * 10**-digits)
        assert dict(zip(page.listed(), shown, strict=True)) == expected


def test_neighbours_are_the_lattices(opened, mutagenesis):
    lattice = read_result(mutagenesis).lattice()
    page = opened(mutagenesis)
    for query in range(len(lattice) // 2, len(lattice), len(lattice) // 8):
        page.run(f"location.hash = 'q{query}'")
        assert sorted(page.listed("general")) == sorted(lattice.predecessors(query))
        assert page.text("#specific-count") == str(lattice.out_degree(query))
        assert set(page.listed("specific")) <= set(lattice.successors(query))


def test_the_keyboard_reaches_the_neighbours_and_the_picture(opened, mutagenesis):
    page = opened(mutagenesis)
    page.click("#queries .row")
    page.press(Keys.TAB)
    assert page.focused() == "general"
    second = page.texts("#general code")[1].strip()
    page.press(Keys.DOWN, Keys.DOWN, Keys.ENTER, Keys.TAB)
    assert (page.text("#query"), page.focused()) == (second, "specific")

    page.click("#open-overview")
    page.press(Keys.HOME, Keys.DOWN, Keys.RIGHT, Keys.UP)
    box = page.text("#overview [data-query]:focus title")
    assert box == page.texts("#overview [data-query] title")[1]
    page.press(Keys.ENTER)
    assert page.text("#query") == box and not page.in_sight("#overview")
    page.click("#open-overview")
    page.click("#overview text", "188 of 188")
    assert page.text("#covers").startswith("Covers 188 of 188")


def test_a_long_list_holds_only_the_rows_in_sight(opened, long_result):
    page = opened(long_result)
    assert page.text("#found") == "32,767 of 32,767"
    page.click("#queries .row")
    page.press(Keys.END)
    assert page.listed()[-1] == 32766 and page.in_sight(CURRENT)
    assert page.text("#covers").startswith("Covers 1 of")
    for share in 0.5, 0, 1:
        page.run(
            "all('#queries').map((box) => box.scrollTo(0, arguments[0] * box.scrollHeight))", share
        )
        listed = page.listed()
        assert listed == list(range(listed[0], listed[-1] + 1)) and len(listed) < 20
        assert abs(listed[0] - share * 32767) < 20
    assert page.in_sight("#queries [data-query='32766']")


def test_the_details_follow_a_held_key(opened, long_result):
    page = opened(long_result)
    page.click("#queries .row")
    page.hold(Keys.DOWN, 240)
    for _ in range(2):
        assert page.text("#query") == str(read_result(long_result)[240])
        assert page.text(f"{CURRENT} code") == page.text("#query") and page.in_sight(CURRENT)
        page.browser.refresh()


def test_reloading_and_going_back_keep_the_view(opened, loans, tmp_path):
    def view():
        controls = "all('#controls [id]').map((one) => [one.value, one.checked, one.textContent])"
        return page.run(controls), page.text("#query"), page.text(CURRENT), page.in_sight(CURRENT)

    page = opened(loans)
    page.search("payment")
    for selector, having in ("#sort option", "lift"), ("#class option", "late"), ("#reduced", ""):
        page.click(selector, having)
    page.click("#queries .row")
    page.press(*[Keys.PAGE_DOWN] * 5)
    before = view()
    assert before[-1] and page.run("all('#queries')[0].scrollTop") > 1000
    page.browser.refresh()
    assert view() == before
    (tmp_path / "elsewhere.html").touch()
    page.browser.get((tmp_path / "elsewhere.html").as_uri())
    page.browser.back()
    assert view() == before


@pytest.mark.parametrize("width", [390, 820, 1200])
def test_all_of_a_query_and_its_counts_can_be_read(opened, seven_classes, width):
    page = opened(seven_classes, at=f"#q{len(read_result(seven_classes)) - 1}")
    page.resize(width, 700)
    assert len(page.texts("#counts tr")) == 7
    assert "".join(page.texts("#graph .key text")).endswith(("least 1000", "least 1001"))
    frames = "all('html, nav, main, #selected, #selected > *, .row')"
    assert page.run(f"{frames}.filter((one) => one.scrollWidth > one.clientWidth).length") == 0
    parts = "all('#selected > *')"
    assert page.run(f"{parts}.filter((one) => one.scrollHeight > one.offsetHeight + 1).length") == 0
    assert page.run("12 * all('#graph')[0].getScreenCTM().a") > 10.9


def test_size_is_that_of_what_is_shown(opened, mined):
    facts = "k(a). k(b). k(c). p(a, x). q(a, 1). r(b, 1). r(b, 2). r(b, 3)."
    modes = ["q(+k, #c)", "p(+k, #c)", "p(+k, _)", "q(+k, _)", "r(+k, #c)"]
    declared = "".join(f":- modeb(*, {mode}). " for mode in modes)
    page = opened(mined(f":- modeh(1, k(+k)). {declared}{facts}", "--min-count", 1))
    page.click("#sort option", "size")
    assert [text.count("(") for text in page.texts("#queries code")] == [4, 3, 1]


def test_an_empty_result_can_be_sorted(opened, mined, examples):
    page = opened(mined([examples / "family/family.pl"], "--min-count", 5))
    page.click("#sort option", "size")
    page.search("parent")
    assert page.text("#found") == "0 of 0"


def test_an_address_without_a_query_gets_a_note(opened, family):
    page = opened(family(3), at="#q99999")
    assert "no query 99999" in page.text("#note") and not page.in_sight("#query")
    assert page.text("#found") == "6 of 9"
    page.click("#reduced")
    page.click("#queries .redundant")
    assert page.text("#note") == "" and "Not reduced" in page.text("#remark")


def test_edges_show_direction_and_wide_literals_are_nodes(opened, mined):
    modes = "".join(
        f":- modeb(*, {mode}). " for mode in ["p(+k,-t)", "e(+t,-t)", "f(+t,+t)", "r(+k,+t,+t)"]
    )
    facts = "k(a). p(a,x). e(x,y). e(y,x). f(y,x). r(a,x,y)."
    result = mined(f":- modeh(1, k(+k)). {modes}{facts}", "--max-vars", 3, "--distinct")
    page = opened(result, at=f"#q{len(read_result(result)) - 1}")
    assert page.text("#graph .relation") == "r"
    assert sorted(page.texts("#graph .label text")) == ["1", "2", "3", "e", "f →B", "p"]


def test_constants_stay_text(opened, awkward):
    result, expected = awkward
    page = opened(result)
    for literal in expected:
        page.search(literal)
        page.click("#queries .row")
        assert page.text("#query") == f"k(A), {literal}"
        assert literal[4:-1] in "".join(page.texts("#graph text"))
    assert (page.texts("#details b"), len(page.texts("script"))) == (
        ["Some keys that it covers"],
        2,
    )


def test_findings_with_their_verdicts_and_keys(opened, examples, tmp_path):
    database = mrdm.load(examples / "tables", key="loan", class_column="status")
    findings = mrdm.discover(database, plain=True, max_literals=2, max_vars=2, jobs=1)
    findings.save(tmp_path / "findings.jsonl")
    page = opened(tmp_path / "findings.jsonl", "--data", examples / "tables", "--show-keys")
    assert page.text("h1") == "What marks late among the keys of loan/1"
    assert page.text("header p").endswith(findings.conclusion)
    assert [text.strip() for text in page.texts("#queries code")] == list(map(str, findings))
    first = findings[0]
    assert f"favours late: {first.rate:.1%}" in page.text(CURRENT)
    assert page.text(CURRENT).endswith("real" if first.is_real else "could be chance")
    assert f"{first.adjusted_p:.3f} allowing for the search" in page.text("#remark")
    keys = [text.split()[0] for text in page.texts("#keys li")]
    assert len(keys) == 5 and set(keys) <= {str(key) for (key,) in database.covered(str(first))}
    assert not page.in_sight("#open-overview") and not page.in_sight("#general-count")


def test_a_theory_with_the_keys_that_each_clause_decides(opened, examples, tmp_path):
    database = mrdm.load(examples / "tables", key="loan", class_column="status")
    theory = mrdm.learn(database, max_literals=2, max_vars=2, jobs=1)
    theory.save(tmp_path / "theory.pl")
    page = opened(tmp_path / "theory.pl", "--data", examples / "tables", "--show-keys")
    assert f"accuracy {1 - theory.errors / 24:.1%}" in page.text("header p")
    first, last = theory.clauses[0], "loan_status(_,paid)"
    assert page.text("#query") == f"loan_status(A,late) :- {', '.join(map(str, first.body))}"
    covered = f"({first.covered['late']} of {sum(first.covered.values())})"
    assert covered in page.texts("#counts .favoured td")[0] and page.texts("#keys li")
    page.search("paid")
    page.click("#queries .row")
    assert (page.text("#query"), page.texts("#graph text")) == (last, [])
