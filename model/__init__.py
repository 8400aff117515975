"""Everything that Tenfold computes. Nothing here imports Qt."""

from pathlib import Path

VERSION = "0.2.0"
RESOURCES = Path(__file__).resolve().parent.parent / "resources"
