"""Helpers for the tests of the readers of other tools' files."""

import mrdm


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def copy_of(example, folder, name="", old="", new=""):
    """A copy of an example, with one replacement in one of its files."""
    files = {path.name: path.read_text("utf-8") for path in example.iterdir()}
    if name:
        assert old in files[name]
        files[name] = files[name].replace(old, new, 1)
    return write(folder, files)


def keys(database):
    """The class of each key."""
    relations = database.relations(2)
    return {
        ",".join(relations.constants[number] for number in key): relations.classes[label]
        for key, label in zip(relations.keys, relations.key_classes, strict=True)
    }


def modes(database):
    return list(map(str, database.bias.modes))


def mined(*paths, **options):
    result = mrdm.mine(mrdm.load(*paths), **options)
    return {query.literals: tuple(query.classes.values()) for query in result}
