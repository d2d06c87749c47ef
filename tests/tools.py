"""Programs that some tests need. Without one they skip, except in CI, which installs them all."""

import os
import shutil

import pytest


def require(program):
    if path := shutil.which(program):
        return path
    if os.environ.get("CI"):
        pytest.fail(f"{program} is not installed")
    return pytest.skip(f"{program} is not installed")
