import pytest

import mrdm


@pytest.mark.parametrize(
    ("name", "line", "options"),
    [
        ("{}.lg", "t # {}\nv 0 C\nv 1 O\ne 0 1 1\n", {}),
        ("tox_{}.smi", "CCO m{}\n", {}),
        ("{}.basket", "tea,bun{}\n", {}),
        ("{}.csv", "tea,bun{}\n", {"read_as": "baskets"}),
        ("{}.nt", '<http://x.org/{}> <http://x.org/r> "v" .\n', {"key": "entity"}),
        ("{}.triples", "e{0}\tr\te{0}\n", {"key": "entity"}),
    ],
)
def test_only_the_training_part_of_a_folder_is_read(name, line, options, tmp_path):
    if name.endswith(".smi"):
        pytest.importorskip("rdkit")
    paths = [tmp_path / name.format(part) for part in ("train", "test", "valid")]
    for number, path in enumerate(paths):
        path.write_text(line.format(number))
    database = mrdm.load(tmp_path, **options)
    assert database.key_count == 1
    assert database.notes[0].endswith(f"not {paths[1].name}, {paths[2].name}")
    assert mrdm.load(*paths, **options).key_count == 3


def test_a_folder_without_a_training_part_is_read_whole(tmp_path):
    for name in "test", "strains":
        (tmp_path / f"{name}.basket").write_text("tea\n")
    assert mrdm.load(tmp_path).key_count == 2


def test_prolog_files_are_all_read(tmp_path):
    for name in "train", "test":
        (tmp_path / f"{name}.pl").write_text(f"p({name}).\n")
    assert mrdm.load(tmp_path).summary == "2 facts"
