"""Where the tests find their files."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ORACLES = ROOT / "tests" / "oracles"
STORED = ROOT / "tests" / "stored"
TRAINERS = ROOT / "tests" / "support" / "trainers.py"
