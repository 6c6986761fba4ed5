"""Plain `bzwhy` explains rebuilds that it had no part in, and agrees with the recorder."""

import os

import pytest
from harness import Bazel, Bzwhy
from recording import Recorded, words_of
from stories import STORIES, Actor

pytestmark = pytest.mark.bazel

ALL = os.environ.get("ALL_STORIES")  # as `./dev stories` sets it
VERSIONS = ["0.24.1", "6.5.0", "7.7.1", "8.7.0", "9.0.0"]
EVERYTHING = [(version, how) for version in VERSIONS for how in ("plain", "recorded")]
USUAL = [("0.24.1", "plain"), ("7.7.1", "plain"), ("9.0.0", "plain"), ("7.7.1", "recorded")]


@pytest.fixture(scope="module", params=EVERYTHING if ALL else USUAL, ids="-".join)
def user(request, tmp_path_factory):
    version, how = request.param
    place = tmp_path_factory.mktemp("stories")
    bazel = Bazel(version, place / "home", place / "ws")
    recorder = Recorded(bazel) if how == "recorded" else None
    actor = Actor(bazel, recorder or bazel.run)
    actor.recorder, actor.path = recorder, (recorder or bazel).env["PATH"]
    yield actor
    bazel.close()


def with_actions(report):
    return [cause for cause in report["causes"] if cause["spawns"]]


@pytest.mark.parametrize("act", STORIES, ids=lambda act: act.__name__)
def test_story(user, act):
    if not act.applies(user.bazel):
        pytest.skip("this Bazel rebuilds nothing for that")
    user.build()
    expected = act(user)
    # The recorder keeps its history elsewhere, so this has only the output base.
    report = Bzwhy(user.workspace.parent / "home").json(cwd=user.workspace)
    (cause,) = with_actions(report)
    assert cause["kind"] == expected.kind and expected.names in cause["title"], words_of(cause)
    assert expected.says in words_of(cause)
    assert cause["confidence"] != "possible"
    if user.recorder:
        recorded = user.recorder.json()
        assert with_actions(recorded)[0]["kind"] == cause["kind"]
        assert recorded["summary"]["reran"] == pytest.approx(report["summary"]["reran"], abs=1)
    else:
        # On a busy machine the client lingers after Bazel's own clock has stopped.
        wall = report["summary"]["wall_seconds"]
        assert 0 < wall < user.seconds + 0.1
        assert not ALL or wall == pytest.approx(user.seconds, rel=0.1, abs=1)
