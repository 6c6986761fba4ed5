"""Fixtures for tests of the real binary, which $BZWHY names."""

import pytest
from engine import Engine, Host
from harness import Bazel, Bzwhy
from polyglot import Polyglot
from serving import serve  # noqa: F401
from upstreams import mock, nginx, s3  # noqa: F401


@pytest.fixture
def bzwhy(tmp_path):
    return Bzwhy(tmp_path / "home")


@pytest.fixture
def bazel(tmp_path):
    """Call it with a version to get a Bazel in a fresh copy of the sample workspace."""
    started = []

    def start(version, name="ws"):
        started.append(Bazel(version, tmp_path / "home", tmp_path / name))
        return started[-1]

    yield start
    for each in started:
        each.close()


@pytest.fixture
def polyglot(tmp_path):
    bazel = Polyglot(tmp_path / "home", tmp_path / "ws")
    yield bazel
    bazel.close()


@pytest.fixture(scope="module")
def engine():
    engine = Engine()
    yield engine
    engine.close()


@pytest.fixture
def host(engine, tmp_path):
    host = Host(engine, tmp_path / "home")
    yield host
    host.close()
