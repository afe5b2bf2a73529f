import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from mrdm.api.result import read_result


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        yield playwright.chromium.launch(
            executable_path=chromium, chromium_sandbox=not is_root, args=["--disable-quic"]
        )


@pytest.fixture
def opened(browser, written):
    """Open a result's page offline. It must raise no error and ask for no other file."""
    page = browser.new_page(offline=True)
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request))

    def open_page(result, *options):
        page.goto(written(result, "html", *options).as_uri())
        return page

    yield open_page
    page.close()
    assert not faults


def listed(page, name="queries"):
    return page.locator(f"#{name} .row").evaluate_all("rows => rows.map(row => +row.dataset.query)")


def select(page, query):
    page.goto(f"{page.url.partition('#')[0]}#q{query}")
    page.reload()


def test_search_select_and_step(opened, family):
    page = opened(family(2))
    expect(page.locator("#found")).to_have_text("6 of 6")
    expect(page.locator("#query")).to_have_text("customer(A)")
    for words, count in [("PARENT", 3), ("buys(A,cake), parent", 1), ("(a,", 0), ("male", 1)]:
        page.fill("#search", words)
        expect(page.locator("#queries .row")).to_have_count(count)

    page.click("#queries .row")
    expect(page.locator("#query")).to_contain_text("male(B)")
    expect(page.locator("#counts td")).to_have_text(["2 of 4", "", "50.0%"])
    expect(page.locator("#graph .key text")).to_have_text(["A", "customer", "buys pizza"])
    expect(page.locator("#graph .variable text")).to_have_text(["B", "male"])
    expect(page.locator("#graph .link")).to_have_text("parent")
    expect(page.locator("#specific .row")).to_have_count(0)

    page.locator("#general .row", has_text="parent").click()
    expect(page.locator("#query")).to_have_text("customer(A), parent(A,B)")
    expect(page.locator("#specific .row")).to_have_count(2)
    page.go_back()
    expect(page.locator("#query")).to_contain_text("male(B)")


def test_the_keyboard_and_the_picture_select(opened, family):
    page = opened(family(2))
    page.locator("#queries .row").first.press("ArrowDown")
    expect(page.locator("#query")).to_have_text("customer(A), parent(A,B)")
    page.click("#open-overview")
    page.locator("#overview [data-query]", has_text="female").click()
    expect(page.locator("#overview")).to_be_hidden()
    expect(page.locator("#query")).to_contain_text("female(B)")


def test_only_reduced_queries_are_listed_at_first(opened, family):
    page = opened(family(3))
    expect(page.locator("#found")).to_have_text("6 of 9")
    page.uncheck("#reduced")
    expect(page.locator("#found")).to_have_text("9 of 9")
    page.locator("#queries .redundant").first.click()
    expect(page.locator("#remark")).to_contain_text("Not reduced")


def test_counts_orders_and_neighbours_are_the_results(opened, mutagenesis):
    result = read_result(mutagenesis)
    lattice = result.lattice()
    page = opened(mutagenesis, "--keep", "all")
    page.select_option("#sort", "count")
    by_count = sorted(range(len(result)), key=lambda n: -result[n].count)
    assert listed(page) == by_count[:60]
    page.locator("#queries .row").last.scroll_into_view_if_needed()
    expect(page.locator("#queries .row")).to_have_count(120)
    assert listed(page) == by_count[:120]

    for query in range(len(result) // 2, len(result), len(result) // 8):
        select(page, query)
        assert sorted(listed(page, "general")) == sorted(lattice.predecessors(query))
        expect(page.locator("#specific-count")).to_have_text(str(lattice.out_degree(query)))
        assert set(listed(page, "specific")) <= set(lattice.successors(query))
        for name, count in result[query].classes.items():
            row = page.locator("#counts tr").filter(has=page.get_by_text(name, exact=True))
            expect(row).to_contain_text(f"{count} of {result.classes[name]}")


def test_edges_show_direction_and_wide_literals_are_nodes(opened, mined):
    modes = "".join(
        f":- modeb(*, {mode}). " for mode in ["p(+k,-t)", "e(+t,-t)", "f(+t,+t)", "r(+k,+t,+t)"]
    )
    facts = "k(a). p(a,x). e(x,y). e(y,x). f(y,x). r(a,x,y)."
    result = mined(f":- modeh(1, k(+k)). {modes}{facts}", "--max-vars", 3, "--distinct")
    page = opened(result)
    select(page, len(read_result(result)) - 1)
    expect(page.locator("#graph .relation")).to_have_text("r")
    labels = page.locator("#graph .label text").all_text_contents()
    assert sorted(labels) == ["1", "2", "3", "e", "f →B", "p"]


def test_constants_stay_text(opened, awkward):
    result, expected = awkward
    page = opened(result)
    for literal in expected:
        page.fill("#search", literal)
        page.click("#queries .row")
        expect(page.locator("#query")).to_have_text(re.compile(re.escape(literal)))
        assert literal[4:-1] in page.locator("#graph text").all_text_contents()
    assert page.locator("b").count() == 0
    assert page.locator("script").count() == 2


def test_a_large_result_makes_only_the_rows_in_sight(opened, mined):
    facts = "".join(
        f"k(k{key}). " + "".join(f"p(k{key}, c{item}). " for item in range(16) if item != key)
        for key in range(16)
    )
    result = mined(f":- modeh(1, k(+k)). :- modeb(*, p(+k, #c)). {facts}", "--min-count", 1)
    page = opened(result)
    expect(page.locator("#found")).to_have_text("65,535 of 65,535")
    page.fill("#search", "c14 c15")
    expect(page.locator("#found")).to_have_text("16,383 of 65,535")
    page.click("#queries .row")
    expect(page.locator("#specific .row")).to_have_count(14)
    assert page.locator("*").count() < 2000
