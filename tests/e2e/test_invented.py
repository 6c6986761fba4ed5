"""Short fixed runs of the test that invents rebuilds. `./dev invent` makes long ones."""

import os
import sys

import pytest
from harness import BAZEL_ROOT, ROOT, require, run

pytestmark = pytest.mark.bazel


@pytest.mark.parametrize("steps, seed, version", [(6, 41, "7.7.1"), (10, 541, "9.0.0")])
def test_invented_rebuilds(tmp_path, steps, seed, version):
    require((BAZEL_ROOT / version / "installed").exists(), f"tests/install-bazel {version}")
    run([sys.executable, "-B", ROOT / "tests/invent/invent.py", steps, seed, version, "--strict",
         "--folder", tmp_path], dict(os.environ))
