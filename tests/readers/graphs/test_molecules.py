import pytest

import mrdm

Chem = pytest.importorskip("rdkit.Chem")

SMILES = {
    "phenol": "Oc1ccccc1",
    "acetic acid": "CC(=O)O",
    "ethanol": "[2H]OCC",
    "chloropyridine": "Clc1ccccn1",
    "salt": "CC(=O)[O-].[Na+]",
}


def found(path, **options):
    frame = mrdm.mine(mrdm.load(path, **options), min_count=1).to_frame()
    return dict(zip(frame["smarts"], frame["count"], strict=True))


@pytest.fixture
def plain(tmp_path):
    path = tmp_path / "m.smi"
    path.write_text("".join(f"{smiles} {name}\n" for name, smiles in SMILES.items()))
    return path


def test_smarts_match_the_molecules_that_are_counted(plain):
    molecules = list(map(Chem.MolFromSmiles, SMILES.values()))
    counts = found(plain)
    assert counts.pop("") == 5
    assert len(counts) > 30
    for smarts, count in counts.items():
        assert sum(one.HasSubstructMatch(Chem.MolFromSmarts(smarts)) for one in molecules) == count
    keys = mrdm.load(plain).covered("molecule(M), bond(M,A,B,c,o,double)")
    assert sorted(keys) == [("acetic acid",), ("salt",)]


@pytest.mark.parametrize(
    ("name", "header", "line"),
    [
        ("m.txt", "", "{name}\t{smiles}"),
        ("m.smi", "SMILES Name\n", "{smiles} {name}"),
        ("m.csv", "name,canonical_smiles,size\n", '"{name}",{smiles},3'),
        ("m.csv", "\ufeffsmiles;id\r\n", "{smiles};{name}\r"),
    ],
)
def test_layouts(name, header, line, plain, tmp_path):
    wanted = sorted(found(plain).values())
    lines = "".join(line.format(name=key, smiles=one) + "\n" for key, one in SMILES.items())
    (tmp_path / name).write_bytes((header + lines).encode())
    assert sorted(found(tmp_path / name, read_as="molecules").values()) == wanted


def test_sdf_with_hydrogens_and_classes(plain, tmp_path):
    with Chem.SDWriter(str(path := tmp_path / "m.sdf")) as writer:
        for name, smiles in SMILES.items():
            molecule = Chem.AddHs(Chem.MolFromSmiles(smiles))
            molecule.SetProp("ring", str("1" in smiles).lower())
            molecule.SetProp("_Name", name)
            writer.write(molecule)
    assert sorted(found(path).values()) == sorted(found(plain).values())
    assert mrdm.mine(mrdm.load(path, class_column="ring")).classes == {"false": 3, "true": 2}
    with pytest.raises(mrdm.MrdmError, match="no field rign; it has ring"):
        mrdm.load(path, class_column="rign")


def test_what_is_skipped_is_named(tmp_path):
    (path := tmp_path / "m.csv").write_text("structure,toxic\nCCO,no\nC1CC,no\nCN,\nCCl,yes\n")
    with pytest.warns(mrdm.MrdmWarning) as warned:
        database = mrdm.load(path, read_as="molecules", key="structure", class_column="toxic")
    assert [str(one.message).partition("molecules ")[2] for one in warned] == [
        "that RDKit cannot read (1): line 3",
        "without a class (1): line 4",
    ]
    assert mrdm.mine(database).classes == {"no": 1, "yes": 1}


@pytest.mark.parametrize("smiles", ["N->[Pd](<-N)Br", "Cl[Re]$[Re]", "[Cu]1<-NCCN->1"])
def test_smarts_of_other_bonds_match(smiles, tmp_path):
    (path := tmp_path / "m.smi").write_text(smiles)
    patterns, molecule = list(filter(None, found(path))), Chem.MolFromSmiles(smiles)
    assert any("~" in one for one in patterns)
    assert all(molecule.HasSubstructMatch(Chem.MolFromSmarts(one)) for one in patterns)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.csv", "id,smiles\n#7,CO\n# amines,\n#b8,CN\n#N/A,CS\n"),
        ("m.csv", "# a note\n#id,smiles\n7,CO\n#amines\n8,CN\n9,CS\n"),
        ("m.smi", "#7 CO\n# C and N\n#8 CN\n9 CS\n"),
    ],
)
def test_a_cell_may_open_with_a_hash(name, text, tmp_path):
    (path := tmp_path / name).write_text(text)
    database = mrdm.load(path, read_as="molecules")
    assert database.key_count == 3
    assert "skipped 1 comment" in database.notes[0]


def test_a_spreadsheets_error_is_no_class(tmp_path):
    (path := tmp_path / "m.csv").write_text("toxic,smiles\n#N/A,CO\nyes,CN\nno,CS\n")
    with pytest.warns(mrdm.MrdmWarning, match=r"without a class \(1\): line 2"):
        assert mrdm.load(path, read_as="molecules", class_column="toxic").key_count == 2
