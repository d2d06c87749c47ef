"""These tests use Loopy's own programs. Without them on PATH they skip, in CI too."""

import os
import shutil
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.loopy.toolchain")


@pytest.fixture
def loopy(empty):
    from tests.loopy.toolchain import Toolchain

    # Ours is called loopyd too; Loopy's is JavaScript.
    candidates = (Path(folder, "loopyd").resolve() for folder in os.get_exec_path())
    operator = next((path for path in candidates if path.suffix == ".js"), None)
    if not (operator and shutil.which("loopc") and shutil.which("node")):
        pytest.skip("needs Loopy's loopc and loopyd, and node, on PATH")
    return Toolchain(empty, operator)
