"""What a history keeps of secrets, and how it survives an upgrade and a damaged index."""

import json
import re
import shutil
import subprocess

import pytest
from harness import DATA, wait_until
from recording import Recorded
from sample_logs import BIN, spawn
from stand_in import AFTER, BEFORE, StandIn

# Recorded by 0.1.0 with Bazel 7.7.1. Its second build changed DB_PASSWORD, its third -DKEY, its
# fourth -DLINK_TOKEN and its fifth, which is still queued, a source.
OLD_HISTORY = DATA / "history-secrets"


@pytest.fixture
def user(tmp_path):
    return Recorded(StandIn(tmp_path))


def holders(folder):
    """The files that hold a secret. Every one in these tests has the word "invented"."""
    return [path.name for path in folder.rglob("*") if path.is_file() and b"invented" in
            subprocess.run(["zstd", "-dcf", path], capture_output=True).stdout]


def numbers(text):
    assert "invented" not in text and "<secret:" not in text
    return set(re.findall(r"<secret\s+(\d+)>", text))


def record(user, *options, args=(), variables=(), shell=None):
    log = user.workspace / "log"
    log.write_bytes(spawn("//a:a", BIN + "a.o", ["cc", *args], variables))
    user("build", *options, "//a", env={"LOG": str(log), **(shell or {})})
    user.runs()
    return log


def test_a_changed_secret_is_shown_with_one_number_for_each_value(user):
    for secret in ["invented-1", "invented-2"]:
        log = record(user, f"--action_env=DB_PASSWORD={secret}",
                     variables=[("DB_PASSWORD", secret)])
    assert not holders(user.state)
    done = user.bzwhy()
    assert "DB_PASSWORD=<secret 1> → <secret 2>" in done.stdout
    for text in [done.stdout + done.stderr, user.bzwhy("@2", log).stdout,
                 user.bzwhy("history", "--all").stdout, json.dumps(user.runs())]:
        assert numbers(text) == {"1", "2"}
    for options in [[], ["--show-secrets"]]:
        assert "env" not in [cause["kind"] for cause in user.json("@1", log, *options)["causes"]]


def test_a_secret_stays_known_where_nothing_names_it(user):
    record(user, "--copt=-DX=invented-1", args=["-DX=invented-1"], shell={"A_TOKEN": "invented-1"})
    record(user, "--copt=-DX=invented-1", args=["-DX=invented-1", "-O1"])
    changes = [change for cause in user.json()["causes"] for change in cause["changes"]]
    assert [change["after"] for change in changes] == ["-O1"]
    user("build", "--copt=-DX=invented-1", "--test_arg", "--pw", "--test_arg", "invented two")
    user("build", "--test_arg=--password", "--test_arg=it's", "--action_env", "A_KEY=a b")
    assert user.runs()[0]["command"] == (
        "build --test_arg=--password '--test_arg=<secret 3>' --action_env 'A_KEY=<secret 4>'")
    assert not holders(user.state)


def test_seals_differ_between_users(tmp_path):
    seals = set()
    for name in ["one", "other"]:
        (tmp_path / name).mkdir()
        user = Recorded(StandIn(tmp_path / name))
        record(user, variables=[("TOKEN", "invented-1")])
        shown = user.bzwhy("show", "@1", "--target=//a", "--show-secrets").stdout
        seals.add(re.search(r"TOKEN=(<secret:.*>)", shown)[1])
    assert len(seals) == 2


@pytest.mark.bazel
def test_real_builds_store_no_secret_and_are_predicted(bazel):
    user = Recorded(bazel("7.7.1"))

    def build(shell, password, link):
        command = ["build", "--action_env=API_TOKEN",
                   f"--action_env=DB_PASSWORD=invented-{password}",
                   f"--linkopt=-DLINK_TOKEN=invented-{link}", "//app"]
        env = {"API_TOKEN": f"invented-{shell}"}
        predicted = user.json("predict", *command, env=env) if user.state.exists() else {}
        numbers(json.dumps(predicted))
        return predicted.get("rerun"), user.reran(*command, env=env)

    build("a", "b", "c")
    assert build("a", "b", "c") == (0, 0)
    for changed in ["xbc", "xyc", "xyz"]:
        predicted, reran = build(*changed)
        assert predicted == reran > 0
        assert len(numbers(user.bzwhy().stdout)) == 2
    assert "param file" in user.bzwhy().stdout
    assert not holders(user.state)


@pytest.mark.parametrize("sample", [OLD_HISTORY, DATA / "history-sealed"], ids=["clear", "sealed"])
def test_a_stored_history_with_secrets_opens_whole(bzwhy, sample):
    """The second is the first after its migration, with param files in format 1."""
    folder = shutil.copytree(sample, bzwhy.home / ".local/state/bzwhy/history/sample")
    assert ({"index", "run-1", "baseline-4"} < set(holders(folder))) == (sample == OLD_HISTORY)
    runs = bzwhy.json("history", cwd=bzwhy.home)["runs"]
    assert not holders(folder)
    assert [each["reran"] for each in runs] == [2, 1, 6, 8, 13]
    assert [re.sub(r" \d+>", ">", each["causes"][0]["title"]) for each in runs] == [
        "Source edited: app/main.c",
        "Options changed: --linkopt=-DLINK_TOKEN=<secret> and --linkopt=-DLINK_TOKEN=<secret>",
        "Compiler flag changed: -DKEY=<secret> → -DKEY=<secret>",
        "Environment variable changed: DB_PASSWORD=<secret> → <secret>",
        "First recorded run of 13 actions",
    ]
    for operand, changed in [("@2", "-DLINK_TOKEN"), ("@3", "-DKEY"), ("@4", "DB_PASSWORD")]:
        (cause,) = bzwhy.json(operand, cwd=bzwhy.home)["causes"]
        assert changed in cause["title"] and len(numbers(json.dumps(cause))) == 2
    assert "The param file lost -DLINK_TOKEN=<secret" in bzwhy.text("@2", cwd=bzwhy.home)


def test_a_build_migrates_the_histories_of_other_workspaces(user):
    folder = shutil.copytree(OLD_HISTORY, user.state / "1/bzwhy/history/departed")
    user("build", env=BEFORE)
    wait_until(lambda: (folder / "index_copy").exists() and not any(folder.glob("queue/*")),
               seconds=30)
    assert not holders(folder)


def three_builds(user):
    for log in [BEFORE, AFTER, {}]:
        user("build", env=log)
        user.runs()


@pytest.mark.parametrize("damage", ["cut", "emptied", "overwritten", "deleted"])
def test_a_damaged_index_is_restored_from_its_copy(user, damage):
    three_builds(user)
    runs, index = user.runs(), user.directory / "index"
    wait_until(lambda: not any(user.directory.glob("queue/*")))
    sound = index.read_bytes()
    index.write_bytes({"cut": sound[:-9], "overwritten": b"x" * 99}.get(damage, b""))
    if damage == "deleted":
        index.unlink()
    assert "restored from its copy" in user.bzwhy().stderr
    assert user.runs() == runs and user.bzwhy("history").stderr == ""


def test_with_no_sound_copy_the_index_is_rebuilt_from_the_snapshots(user):
    three_builds(user)
    report = user.json()
    for index in user.directory.glob("index*"):
        index.write_bytes(index.read_bytes()[:-9])
    assert "Lost: " in user.bzwhy("history").stderr
    assert [each["reran"] for each in user.runs()] == [13, 29]
    assert user.cause()["title"] == report["causes"][0]["title"]
    user("build", env=BEFORE)
    assert "Compiler flag removed: -march" in user.bzwhy().stdout
