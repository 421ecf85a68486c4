"""Tests share helpers through fixtures and tests/support, and never through each other."""

import ast

from tests.support.paths import ROOT


def imported(path):
    """Every dotted name that a file imports, also inside functions."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (f"{getattr(node, 'module', '')}.{each.name}" for each in node.names)


def test_no_test_file_imports_another():
    files = sorted((ROOT / "tests").rglob("*.py"))
    private = {path.stem for path in files if path.match("test_*.py")} | {"conftest"}
    found = [(path, name) for path in files for name in imported(path)]
    assert found
    assert [(path, name) for path, name in found if private & set(name.split("."))] == []
