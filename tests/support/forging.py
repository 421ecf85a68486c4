"""Editing a result and making its hashes fit, as a forger would."""

import json

from typer.testing import CliRunner

from evalcore.cli.main import app
from evalcore.store.disk import as_json, digest, key_of


def said(*args, expect):
    done = CliRunner().invoke(app, [*map(str, args)], catch_exceptions=False)
    assert done.exit_code == expect, done.output
    return done.output


def rehash(out, added=()):
    """Of an output folder or an unpacked seal. Files that are gone are left off the lists."""

    def listing(index):
        names = (name for name in (*index["files"], *added) if (out / name).exists())
        return {name: digest((out / name).read_bytes()) for name in names}

    manifest = json.loads((out / "manifest.json").read_bytes())
    facts = {key: value for key, value in manifest.items() if key not in ("format", "run", "files")}
    run = {"run": key_of(facts)}
    (out / "manifest.json").write_bytes(as_json(manifest | run | {"files": listing(manifest)}))
    if (out / "seal.json").exists():
        seal = json.loads((out / "seal.json").read_bytes())
        (out / "seal.json").write_bytes(as_json(seal | run | {"files": listing(seal)}))


def forge(out, name, edit):
    """Change a JSON file in place."""
    content = json.loads((out / name).read_bytes())
    edit(content)
    (out / name).write_bytes(as_json(content))
    rehash(out)


def retype(out, name, old, new, count=1):
    """Replace text in a file."""
    content = (out / name).read_bytes()
    assert old.encode() in content
    (out / name).write_bytes(content.replace(old.encode(), new.encode(), count))
    rehash(out)
