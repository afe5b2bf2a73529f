"""Mine the parse trees in Penn-bracket files: `python run.py [FILE or FOLDER ...] [-o RESULT]`."""

import argparse
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import mrdm

HERE = Path(__file__).parent
# An opening bracket with its label, or a closing one. Words are left out.
BRACKET = re.compile(r"\(\s*([^\s()]*)|\)")


@dataclass
class Open:
    node: int | None
    last_child: int | None = None


def tree_facts(files: Iterable[Path]) -> dict[str, list[tuple[int | str, ...]]]:
    """Each bracket below the root is a node, tagged by its label's leading letters or `punct`."""
    sentences, nodes, children, neighbours = [], [], [], []
    for file in files:
        stack: list[Open] = []
        for bracket in BRACKET.finditer(file.read_text("utf-8-sig")):
            if bracket[0] == ")":
                if not stack:
                    raise SystemExit(f"{file} closes a bracket that is not open")
                stack.pop()
                continue
            if not stack:
                sentences.append((len(sentences),))
                if bracket[1] in ("", "ROOT", "TOP"):
                    stack.append(Open(None))
                    continue
            node, letters = len(nodes), re.match("[A-Za-z]+", bracket[1])
            nodes.append((len(sentences) - 1, node, letters[0].lower() if letters else "punct"))
            parent = stack[-1] if stack else Open(None)
            if parent.node is not None:
                children.append((parent.node, node))
            if parent.last_child is not None:
                neighbours.append((parent.last_child, node))
            parent.last_child = node
            stack.append(Open(node))
        if stack:
            raise SystemExit(f"{file} ends inside a tree")
    return {"sentence": sentences, "node": nodes, "child": children, "next": neighbours}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", nargs="*", type=Path, default=[HERE])
    parser.add_argument("-o", "--output")
    options = parser.parse_args()
    files = [
        file
        for path in options.trees
        for file in (
            sorted([*path.glob("*.ptb"), *path.glob("*.mrg")]) if path.is_dir() else [path]
        )
    ]
    database = mrdm.load(HERE / "bias.pl", facts=tree_facts(files))
    result = mrdm.mine(database, min_support="1%", distinct=True, connected=True, partitions=2)
    print(f"{len(result):,} closed queries in {result.keys:,} sentences. Among the largest:")
    largest = [query for query in result if len(query.literals) >= 7]
    for query in sorted(largest, key=lambda query: -query.count)[:5]:
        print(f"{query.support:5.0%}  {query}")
    if options.output:
        result.save(options.output)


if __name__ == "__main__":
    main()
