"""Running the command as a user does, and reading what it published."""

import json
import subprocess
import sys


def command(*args, expect=0, module="evalcore", **options):
    argv = [sys.executable, "-m", module, *map(str, args)]
    done = subprocess.run(argv, capture_output=True, encoding="utf-8", check=False, **options)
    assert done.returncode == expect, done.stdout + done.stderr
    if module == "evalcore":
        assert "Traceback" not in done.stderr
    return done


def run(study, *args, out=None, pdf=False, expect=0):
    """Run the command, and return its results."""
    out = out or study.parent / "out"
    command("run", study, "-o", out, *([] if pdf else ["--no-pdf"]), *args, expect=expect)
    return json.loads((out / "results.json").read_bytes())


def published(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    names = (path.relative_to(folder) for path in files)
    return {
        name.as_posix(): (folder / name).read_bytes()
        for name in names
        if name.parts[0] not in (".cache", "previous")
    }


def snakemake(*args, cwd, expect=0):
    return command("--cores", "all", *args, module="snakemake", cwd=cwd, expect=expect)
