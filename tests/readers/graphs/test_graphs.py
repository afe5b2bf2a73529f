import io
import random
from itertools import combinations

import networkx as nx
import pytest

import mrdm

TWO = "t # 0\nv 0 C\nv 1 O\nv 2 C\ne 0 1 1\ne 0 2 2\nt # 1\nv 0 O\nv 1 C\ne 1 0 1\n"


def figures(result):
    return sorted((len(query.literals), query.count, *query.classes.values()) for query in result)


def random_graphs(seed):
    rng, graphs = random.Random(seed), []
    for number in range(6):
        graph = nx.gnm_random_graph(5, rng.randint(2, 6), rng)
        graph.graph["class"] = number % 2
        for attributes in *graph.nodes.values(), *graph.edges.values():
            attributes["label"] = rng.randint(0, 1)
        graphs.append(graph)
    return graphs


def write_lg(graphs, path):
    with path.open("w") as file:
        for number, graph in enumerate(graphs):
            print("t #", number, graph.graph["class"], file=file)
            file.writelines(f"v {one} {label}\n" for one, label in graph.nodes(data="label"))
            file.writelines(f"e {a} {b} {label}\n" for a, b, label in graph.edges(data="label"))
    return path


def write_dortmund(graphs, folder):
    whole = nx.disjoint_union_all(graphs).to_directed()
    parts = {
        "A": [f"{a + 1}, {b + 1}" for a, b in whole.edges],
        "edge_labels": [label for *_, label in whole.edges(data="label")],
        "node_labels": [label for _, label in whole.nodes(data="label")],
        "graph_indicator": [at for at, graph in enumerate(graphs, 1) for _ in graph],
        "graph_labels": [graph.graph["class"] for graph in graphs],
    }
    folder.mkdir()
    for name, lines in parts.items():
        (folder / f"DS_{name}.txt").write_text("".join(f"{line}\n" for line in lines))
    return folder


def embeddings(pattern, graph):
    same = nx.isomorphism.categorical_node_match("label", None)
    return nx.isomorphism.GraphMatcher(graph, pattern, same, same).subgraph_monomorphisms_iter()


def is_closed(pattern, graphs):
    """Whether no further edge joins two of its vertices in all of its embeddings."""
    found = [
        (graph, {inner: outer for outer, inner in mapping.items()})
        for graph in graphs
        for mapping in embeddings(pattern, graph)
    ]
    for one, other in nx.non_edges(pattern):
        labels = {g.get_edge_data(at[one], at[other], {}).get("label") for g, at in found}
        if len(labels) == 1 and None not in labels:
            return False
    return True


def by_definition(graphs):
    patterns = []
    for graph in graphs:
        for size in range(1, len(graph.edges) + 1):
            for part in map(graph.edge_subgraph, combinations(graph.edges, size)):
                alike = (p for p in patterns if (len(p), len(p.edges)) == (len(part), size))
                if nx.is_connected(part) and not any(any(embeddings(part, p)) for p in alike):
                    patterns.append(part.copy())
    rows = [(1, 6, 3, 3)]
    for pattern in patterns:
        classes = [graph.graph["class"] for graph in graphs if any(embeddings(pattern, graph))]
        if is_closed(pattern, graphs):
            rows.append((1 + 2 * len(pattern.edges), len(classes), *map(classes.count, (0, 1))))
    return sorted(rows)


@pytest.mark.parametrize("seed", range(3))
def test_each_format_gives_the_closed_connected_subgraphs(seed, tmp_path):
    graphs = random_graphs(seed)
    wanted = by_definition(graphs)
    folder = write_dortmund(graphs, tmp_path / "DS")
    for database in (
        mrdm.load(graphs=graphs),
        mrdm.load(write_lg(graphs, tmp_path / "no_suffix")),
        mrdm.load(folder),
        mrdm.load(folder / "DS_A.txt"),
    ):
        assert figures(mrdm.mine(database, min_count=1)) == wanted


def test_parts_and_mode_files_keep_the_defaults(tmp_path):
    path = write_lg(random_graphs(0), tmp_path / "g.lg")
    database = mrdm.load(path)
    wanted = figures(mrdm.mine(database, min_count=2))
    parts = mrdm.split(database, 2).save(tmp_path / "parts")
    assert figures(mrdm.mine(mrdm.load(*parts), min_count=2)) == wanted
    assert figures(mrdm.mine(mrdm.load(path, text=database.mode_file()), min_count=2)) == wanted


def test_one_large_graph_keeps_the_usual_limit():
    assert figures(mrdm.mine(mrdm.load(graphs=[nx.path_graph(100)]))) == [(1, 1), (3, 1), (5, 1)]


def test_a_folder_of_prolog_names_what_else_it_holds(tmp_path):
    (tmp_path / "g.lg").write_text(TWO)
    (tmp_path / "d.pl").write_text("p(a).")
    assert mrdm.load(tmp_path).notes[0].endswith(": g.lg")


def test_options_go_before_the_defaults(cli, tmp_path):
    (path := tmp_path / "g.lg").write_text(TWO)
    query = "graph(G), edge(G,A,B,'C','O',1), edge(G,A,C,'C','O',1)"
    assert "count: 0" in cli("query", path, "-q", query).stdout
    assert "count: 2" in cli("query", path, "-q", query, "--no-distinct").stdout
    assert "64 variables, distinct, connected\n" in cli("mine", path).stderr
    assert "3 variables, connected\n" in cli("mine", path, "--max-vars", 3, "--no-distinct").stderr


@pytest.mark.parametrize(
    "text",
    [
        TWO + "t # -1\n",
        TWO.replace("t # 1", "t # -1\nt # 0") + "t # -1\nt # -1\n",
        TWO.replace("t # 1", "t # -1"),
        "\ufeff# two\r\n" + TWO.replace("\n", " \r\n\r\n"),
        TWO.replace(" ", "\t").rstrip(),
        TWO.replace("t # ", "t "),
        TWO.replace("t # 1", "t # 0") + "e 0 1 1\n",
    ],
)
def test_variants_of_lg(text, tmp_path):
    (path := tmp_path / "g.lg").write_bytes(text.encode())
    assert figures(mrdm.mine(mrdm.load(path))) == [(1, 2), (3, 1), (3, 2), (5, 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TWO + "e 0 7 1\n", ":11: the graph has no vertex"),
        (TWO + "v 1 N\n", ":11: the graph has a vertex with this id"),
        (TWO + "v 2\n", ":11: a vertex is"),
        (TWO + "u 0 1 1\n", ":11: each line"),
        ("v 0 C\n", ":1: a line such as"),
        (TWO.replace("t # 0", "t # 0 yes"), ":7: all graphs open"),
        ("", "has no graph"),
    ],
)
def test_faults_in_lg(text, message, tmp_path):
    (path := tmp_path / "g.lg").write_text(text)
    with pytest.raises(mrdm.MrdmError, match=message):
        mrdm.load(path)


@pytest.mark.parametrize(
    ("part", "line", "message"),
    [("A", "1, 6", "joins two graphs"), ("A", "0, 1", "from 1"), ("node_labels", "1", "31 lines")],
)
def test_faults_in_dortmund(part, line, message, tmp_path):
    folder = write_dortmund(random_graphs(0), tmp_path / "DS")
    with (folder / f"DS_{part}.txt").open("a") as file:
        print(line, file=file)
    with pytest.raises(mrdm.MrdmError, match=message):
        mrdm.load(folder)


def test_networkx_graphs_may_be_directed_and_bare():
    graphs = {"in": nx.DiGraph([(0, 1), (2, 1)]), "through": nx.DiGraph([(0, 1), (1, 2)])}
    database = mrdm.load(graphs=graphs)
    assert figures(mrdm.mine(database)) == [(1, 2), (2, 2), (3, 1), (3, 1)]
    assert database.covered("graph(G), edge(G,A,B), edge(G,B,C)") == [("through",)]
    graphs["in"].nodes[0]["colour"] = "red"
    with pytest.warns(mrdm.MrdmWarning, match="not 'colour'"):
        mrdm.load(graphs=graphs)


def test_subgraphs_are_written_back(cli, tmp_path):
    graphs = random_graphs(1)
    result = mrdm.mine(mrdm.load(graphs=graphs), min_count=2)
    result.save(tmp_path / "r.jsonl")
    text = cli("show", tmp_path / "r.jsonl", "--format", "lg", "--keep", "all").stdout
    blocks = [block.splitlines() for block in text.split("t # ")[1:]]
    assert len(blocks) == len(result) - 1
    for title, *lines in blocks:
        pattern = nx.Graph()
        for kind, *ends, label in map(str.split, lines):
            (pattern.add_node if kind == "v" else pattern.add_edge)(*ends, label=int(label))
        assert sum(any(embeddings(pattern, one)) for one in graphs) == int(title.split("*")[1])
    (tmp_path / "again.lg").write_text(text)
    assert mrdm.load(tmp_path / "again.lg").key_count == len(blocks)


def test_other_results_are_no_subgraphs(examples):
    with pytest.raises(mrdm.MrdmError, match="mining graphs"):
        mrdm.mine(mrdm.load(examples / "family")).select().write_lg(io.StringIO())


def test_a_published_set(shared):
    result = mrdm.mine(mrdm.load(shared / "data/graphs/MUTAG"), min_support=0.5)
    assert result.classes == {"-1": 63, "1": 125}
