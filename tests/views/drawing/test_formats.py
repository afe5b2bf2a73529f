import re
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import pytest
from pygraphviz import AGraph

from mrdm.api.result import read_result
from mrdm.views.selection import reduced

SVG = "{http://www.w3.org/2000/svg}"
FORMATS = ["graphml", "dot", "svg", "html"]
FIGURE_1 = {
    (general, specific)
    for item, sex in [("pizza", "male"), ("cake", "female")]
    for middle in [f"buys(A,{item})", "parent(A,B)"]
    for general, specific in [
        (frozenset(["customer(A)"]), frozenset(["customer(A)", middle])),
        (
            frozenset(["customer(A)", middle]),
            frozenset(["customer(A)", "parent(A,B)", f"buys(A,{item})", f"{sex}(B)"]),
        ),
    ]
}


def literals(text):
    return frozenset(re.findall(r"\w+\([^)]*\)", text))


def svg_texts(source):
    return [text.text for text in ElementTree.fromstring(source).iter(f"{SVG}text")]


def read_svg(path):
    """Each query's rectangle, and the edges as the eye finds them: by where each curve ends."""
    root = ElementTree.parse(path).getroot()
    boxes = {}
    for group in root.findall(f"{SVG}g[@data-query]"):
        x, y, width, height = (
            float(group.find(f"{SVG}rect").get(name)) for name in ("x", "y", "width", "height")
        )
        boxes[int(group.get("data-query"))] = x, y, x + width, y + height

    def touched(point):
        x, y = map(float, point.strip("M").split(","))
        (query,) = (
            query
            for query, (left, top, right, bottom) in boxes.items()
            if left - 2 < x < right + 2 and top - 2 < y < bottom + 2
        )
        return query

    curves = [curve.get("d").split() for curve in root.iter(f"{SVG}path")]
    return boxes, {(touched(points[0]), touched(points[-1])) for points in curves}


def test_the_family_picture_is_figure_1(family, written, examples):
    result = family(2)
    names = [frozenset(query.literals) for query in read_result(result)]
    picture = written(result, "svg")
    boxes, edges = read_svg(picture)
    assert (len(boxes), len(edges)) == (6, 7)
    assert {(names[general], names[specific]) for general, specific in edges} == FIGURE_1
    assert all(boxes[general][3] < boxes[specific][1] for general, specific in edges)
    published = examples.parent / "docs/images/family.svg"
    assert svg_texts(published.read_bytes()) == svg_texts(picture.read_bytes())


def test_the_family_dot_file_is_figure_1(family, written):
    graph = AGraph(str(written(family(2), "dot")))
    names = {node: literals(node.attr["label"].replace(r"\n", " ")) for node in graph}
    assert {(names[general], names[specific]) for general, specific in graph.edges()} == FIGURE_1


def test_graphml_is_the_whole_lattice(mutagenesis, written):
    lattice = read_result(mutagenesis).lattice()
    graph = nx.read_graphml(written(mutagenesis, "graphml", "--max-nodes", 3), node_type=int)
    assert set(graph.edges) == set(lattice.edges)
    assert dict(graph.nodes(data=True)) == dict(lattice.nodes(data=True))


@pytest.mark.parametrize("keep", ["reduced", "all"])
def test_a_large_lattice_is_cut_to_the_best_queries_of_each_size(mutagenesis, written, keep):
    result = read_result(mutagenesis)
    picture = written(mutagenesis, "svg", "--max-nodes", 40, "--keep", keep)
    boxes, edges = read_svg(picture)
    kept = [n for n, flag in enumerate(reduced(result.queries)) if flag or keep == "all"]
    assert len(boxes) == 40 and set(boxes) < set(kept)
    assert [result[n].count for n in boxes].count(188) == 1
    assert result.select(top=1).indexes[0] in boxes
    assert len({len(result[n].literals) for n in boxes}) > 3
    assert svg_texts(picture.read_bytes())[0].startswith(f"40 of {len(kept):,} ")

    lattice = result.lattice()
    order = nx.DiGraph((n, m) for n in boxes for m in nx.descendants(lattice, n) if m in boxes)
    assert edges == set(nx.transitive_reduction(order).edges)
    for one, other in combinations(boxes.values(), 2):
        assert one[2] < other[0] or other[2] < one[0] or one[3] < other[1] or other[3] < one[1]


def test_without_classes_a_picture_has_the_commonest_sets_of_keys(family, written):
    result = family(3)
    boxes, _ = read_svg(written(result, "svg", "--max-nodes", 3, "--keep", "all"))
    assert sorted(read_result(result)[n].count for n in boxes) == [2, 2, 4]


def test_a_picture_says_when_it_shows_only_reduced_queries(family, written):
    result = family(3)
    assert svg_texts(written(result, "svg").read_bytes())[0] == "6 reduced of 9 closed queries"
    assert len(read_svg(written(result, "svg", "--keep", "all"))[0]) == 9


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_empty_result_is_written(mined, written, examples, suffix):
    output = written(mined([examples / "family/family.pl"], "--min-count", 5), suffix)
    if suffix == "graphml":
        assert len(nx.read_graphml(output)) == 0
    else:
        assert "No query is frequent" in output.read_text("utf-8")


def test_constants_stay_text(awkward, written):
    result, expected = awkward
    graph = nx.read_graphml(written(result, "graphml"))
    by_graphviz = AGraph(str(written(result, "dot"))).draw(format="svg", prog="dot")
    for texts in [
        [text for _, text in graph.nodes(data="query")],
        svg_texts(written(result, "svg").read_bytes()),
        [text.replace("\xa0", " ") for text in svg_texts(by_graphviz)],
    ]:
        assert {text.removeprefix("k(A), ") for text in texts} >= set(expected)


@pytest.mark.parametrize("suffix", ["svg", "graphml"])
def test_a_character_that_xml_lacks_is_spelt_as_in_prolog(mined, written, suffix):
    result = mined(":- modeh(1, k(+k)). :- modeb(*, p(+k, #c)). k(a). p(a, 'x\\xffff\\').")
    assert r"p(A,'x\xffff\')" in "".join(
        ElementTree.parse(written(result, suffix)).getroot().itertext()
    )


def test_a_very_long_query_is_cut_in_its_box_and_whole_in_its_tooltip(mined, written):
    facts = "".join(f"p(a, {'x' * 100}{n}). " for n in range(20))
    result = mined(f":- modeh(1, k(+k)). :- modeb(*, p(+k, #c)). k(a). {facts}")
    picture = written(result, "svg")
    texts = svg_texts(picture.read_bytes())
    assert texts[-2:] == ["… 10 more", "1 of 1"] and max(map(len, texts)) <= 61
    assert len(set(texts)) == len(texts)
    assert ElementTree.parse(picture).find(f".//{SVG}title").text == str(read_result(result)[0])


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        ("old.png", [], "must end in .graphml, .dot, .svg or .html"),
        ("old.svg", ["--max-nodes", 201], "the limit for a picture is 200"),
        ("old.svg", ["--max-nodes", 0], "--max-nodes"),
    ],
)
def test_a_refusal_keeps_the_earlier_file(cli, mutagenesis, tmp_path, output, options, message):
    (tmp_path / output).write_text("earlier")
    run = cli("lattice", mutagenesis, "-o", tmp_path / output, *options)
    assert run.exit_code == 2 and message in run.stderr
    assert (tmp_path / output).read_text() == "earlier"


def test_the_output_never_replaces_the_result(cli, family, tmp_path):
    result = family(2).rename(tmp_path / "result.dot")
    assert "one of the inputs" in cli("lattice", result, "-o", result).stderr
    assert len(read_result(result)) == 6
