"""What tests need from the machine. A missing piece skips a test for users, and fails it in CI."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"


def missing(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def program(name):
    return shutil.which(name) or missing(f"{name} is not installed")


def shared(relative):
    """A path among the public samples, which are kept beside the checkout because their licences differ."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"{relative} is not in a folder named 'shared' beside the checkout")
    return path
