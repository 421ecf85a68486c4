"""Where the Snakefile, rules, templates and example studies are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package; a checkout has them at its root.
ROOT = PACKAGE / "_workflow" if (PACKAGE / "_workflow").is_dir() else PACKAGE.parent

SNAKEFILE = ROOT / "Snakefile"
PROFILE = ROOT / "profiles" / "default"
SLURM_PROFILE = ROOT / "profiles" / "slurm"
TEMPLATES = ROOT / "templates"
FONTS = TEMPLATES / "fonts"
EXAMPLES = ROOT / "config"
SCHEMA = EXAMPLES / "study.schema.json"
DEFAULT_EXAMPLE = "wisconsin"


def is_example(study_file: Path) -> bool:
    return study_file.resolve().parent == EXAMPLES


def template_files(root: Path) -> dict[str, Path]:
    """The templates in a folder, by the names that Jinja knows them by."""
    found = sorted(path for path in root.rglob("*") if path.suffix in (".html", ".css"))
    return {path.relative_to(root).as_posix(): path for path in found}
