"""Finds `migrations/` and `web/`: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path


def asset_folder(name: str) -> Path:
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
