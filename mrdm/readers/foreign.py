"""Formats that mrdm knows and does not read. Each is refused by its name."""

import re
from codecs import BOM_UTF8
from pathlib import Path

from mrdm.errors import MrdmError

_READ = (
    "mrdm reads Prolog and Datalog; tasks of Aleph, Popper, ACE, GILPS, BoostSRL and Soufflé; CSV, "
    "Parquet, Excel, SQLite, DuckDB and database URLs; graphs (.lg, TU Dortmund); molecules "
    "(SMILES, SDF); baskets; and triples (with tabs, or N-Triples)"
)
_ALCHEMY = "Alchemy's Markov logic"
_CPLINT = "a cplint program"
_CSV = "; save each table as CSV"
_BY_SUFFIX = {
    ".mdb .accdb": f"an Access database{_CSV}",
    ".arff": f"Weka's ARFF{_CSV}",
    ".gz .bz2 .xz .zst .zip .7z .tgz .tar": "compressed, or an archive; unpack it first",
    ".sql": "a SQL dump; run it in sqlite3, and give the database",
    ".mln": _ALCHEMY,
    ".psl": "Probabilistic Soft Logic",
    ".problog": "ProbLog",
    ".cpl .lpad": _CPLINT,
    ".las": "an ILASP task",
    ".ttl .n3 .trig": "Turtle; convert it to N-Triples",
    ".rdf .owl": "RDF/XML or OWL; convert it to N-Triples",
    ".nq": "N-Quads; convert it to N-Triples",
    ".graphml .gml .gexf": "a graph in GraphML, GML or GEXF; pass it from networkx as graphs=",
    ".mol2 .pdb": "a molecule in Mol2 or PDB; convert it to SDF",
    ".json .jsonl .jsonld": "JSON",
    ".xml": "XML",
    ".pkl .pickle .npy .npz .pt .mat .rds .rda .rdata": "data saved by Python, R or MATLAB",
}
_BY_TEXT = {
    rb"(?m)^ *(\d*\.?\d+|\d+/\d+|t\(\S+\)|[A-Z]\w*) *:: *[a-z]": "ProbLog",
    rb"(?m)^:- *(begin_(lp|pl)\w+|pita|sc|mc)\.|^modeb\(.*-#\w|^[a-z][^%\n]*\) *: *0?\.\d": _CPLINT,
    rb"(?m)^\.(decl|type|input) ": "a Soufflé program; give the folder with its .facts files",
    rb"(?m)^#(modeh|modeb|pos|neg|maxv)\(": "an ILASP task",
    rb"(?m)^@(prefix|base) ": "Turtle; convert it to N-Triples",
    rb"(?mi)^@relation ": f"Weka's ARFF{_CSV}",
    rb"(?mi)^(create table|insert into) ": _BY_SUFFIX[".sql"],
    rb"\A(\s*//.*)*+\s*(!?[A-Z]\w*\(.*\)[ \t]*(\n\s*|\Z)){2}": _ALCHEMY,
    rb"\A([#%@].*\n)*+[\d ]+:[-\d.]+:[-\d. ]": (
        "SPMF's utility format; use `mrdm utility mine`, or --read-as baskets for its items alone"
    ),
    rb"\A(\x1f\x8b|PK\x03\x04)": "compressed; unpack it first",
    rb"\A(?:(?!:-)[^(\n]*\n){2}[^(]*\Z": "lines of fields; say with --read-as what they are",
}


def opening(path: Path, size: int = 2**14) -> bytes:
    """The first bytes of a file. A pipe can be read only once, so it shows none."""
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(size).removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def refuse_by_name(path: Path) -> None:
    """And cplint's programs, whose probabilities Prolog would take for something else."""
    if re.search(rb"(?m)^:- *(begin_(lpad|plp)|pita|mc)\.", opening(path)):
        raise MrdmError(f"{path} is {_CPLINT}. {_READ}")
    if url := re.match(r"(\w[\w+]+):/", str(path)):  # the rest may hold a password
        if not path.exists():
            raise MrdmError(f"{url[1]}:// is a URL, and not a file; give it as DATA, or as a str")
    elif path.suffix.lower() == ".db" and not re.match(
        rb"(?s)SQLite|.{4,8}DUCK", opening(path, 16)
    ):
        refuse_by_text(path)
        if re.match(rb"(\s*//.*)*+\s*!?\w+\(.*\)\s*\n", opening(path)):
            raise MrdmError(f"{path} looks like {_ALCHEMY}. {_READ}")
    elif path.is_file():
        for suffixes, name in _BY_SUFFIX.items():
            if path.suffix.lower() in suffixes.split():
                raise MrdmError(f"{path} is {name}. {_READ}")


def refuse_by_text(path: Path, cause: str = "") -> None:
    """For a file that could not be read as what its name says."""
    text = opening(path, 2**20)
    for pattern, name in _BY_TEXT.items():
        if re.search(pattern, text):
            raise MrdmError(f"{path} looks like {name}. {_READ}{cause}") from None
