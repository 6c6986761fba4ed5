"""What history explains and predicts, on one real Bazel whose server the tests share."""

import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import urllib.request
from pathlib import Path

import pytest
from harness import BZWHY, DATA, Bazel, require, wait_until
from recording import Recorded, words_of
from serving import free_port

pytestmark = pytest.mark.bazel
ALWAYS_WARN = {"BZWHY_WARN_AFTER": "0"}
MARCH = "--copt=-march=ivybridge"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    root = tmp_path_factory.mktemp("causes")
    bazel = Bazel("7.7.1", root / "home", root / "ws")
    yield Recorded(bazel)
    bazel.close()


@pytest.fixture
def user(shared):
    """Has no outputs and no history yet. Edits are undone afterwards."""
    names = [path.relative_to(DATA / "workspace") for path in (DATA / "workspace").glob("*/*")]
    paths = [shared.workspace / name for name in [".bazelrc", *names]]
    originals = {path: path.read_bytes() for path in paths if path.is_file()}
    shared.unrecorded("clean")
    shared.forget()
    yield shared
    for path, original in originals.items():
        if path.read_bytes() != original:
            path.write_bytes(original)


def test_the_flag_that_run_lacks(user):
    user("build", "-c", "opt", MARCH, "//app")
    predicted = user.bzwhy("predict", "run", "-c", "opt", "//app").stdout
    assert f"Option removed: {MARCH}" in predicted
    instead = shlex.split(user.json("predict", "run", "-c", "opt", "//app")["instead"])
    assert instead == ["bzwhy", "bazel", "run", "-c", "opt", MARCH, "//app"]
    assert user.reran(*instead[2:]) == 0

    said = user("run", "-c", "opt", "//app", env=ALWAYS_WARN).stderr
    assert said.index("bzwhy: this will re-run") < said.index("Build completed")
    assert " ".join(instead) in said
    assert "ran again. Compiler flag removed: -march=ivybridge. Run `bzwhy`" in said

    cause = user.cause()
    assert cause["kind"] == "flag" and "-march=ivybridge" in cause["title"]
    assert cause["fix"]["bazelrc"] == [f"build {MARCH}"]
    assert "one more rebuild" in words_of(cause)
    user.append(".bazelrc", *cause["fix"]["bazelrc"])
    user("build", "-c", "opt", "//app")
    assert user.reran("run", "-c", "opt", "//app") == 0
    assert user.reran("build", "-c", "opt", "//app") == 0


def test_an_edit_is_foreseen_and_each_action_has_its_own_baseline(user):
    user("build", "//app", "//gen:banner")
    user.bazel.edit("math/sum.c", "#include", "\n#include")
    assert "Source edited: math/sum.c" in user("build", "//app", env=ALWAYS_WARN).stderr
    user.bazel.edit("gen/banner.in", "\n", "!\n")
    user("build", "//gen:banner")
    user("build", "//gen:banner")
    assert user.cause()["subject"] == "gen/banner.in"
    assert "@2, `bazel build //gen:banner`" in user.bzwhy().stderr
    assert user.cause("@3")["subject"] == "math/sum.c"
    assert user.cause("@4", "@2")["subject"] == "gen/banner.in"
    listing = user.bzwhy("history").stdout
    assert "Source edited: math/sum.c" in listing and "Source edits (" in listing


def changed_files(user):
    return sorted(change["name"] for cause in user.json()["causes"] for change in cause["changes"])


def test_a_header_that_bazel_passed_over_is_not_blamed_later(user):
    (user.workspace / "pair").mkdir()
    for name, text in {
        "BUILD": """
cc_library(name = "headers", hdrs = ["only_a.h", "both.h"])
[cc_library(name = name, srcs = [name + ".c"], deps = [":headers"]) for name in ["a", "b"]]""",
        "only_a.h": "", "both.h": "",
        "a.c": '#include "only_a.h"\n#include "both.h"', "b.c": '#include "both.h"',
    }.items():
        user.append(f"pair/{name}", text)
    build = ["build", "--output_groups=compilation_outputs"]
    user(*build, "//pair:all")
    user.append("pair/only_a.h", "// edited")
    assert user.reran(*build, "//pair:all") == 1
    user.append("pair/b.c", "// edited")
    user(*build, "//pair:all")
    assert changed_files(user) == ["pair/b.c"]

    # An edit that is undone is a change again, for whatever was built in between.
    original = (user.workspace / "pair/both.h").read_text()
    user.append("pair/both.h", "// edited")
    user(*build, "//pair:a")
    (user.workspace / "pair/both.h").write_text(original)
    user.append("pair/a.c", "// edited")
    assert user.reran(*build, "//pair:all") == 1
    assert changed_files(user) == ["pair/a.c", "pair/both.h"]

    # So is one that only a build of another target has seen.
    user.append("pair/both.h", "// edited again")
    user(*build, "//pair:a")
    user.append("pair/b.c", "// edited again")
    assert user.reran(*build, "//pair:all") == 1
    assert changed_files(user) == ["pair/b.c", "pair/both.h"]

    user.append("pair/only_a.h", "// edited again")
    user(*build, "//pair:all")
    user("clean")
    user(*build, "//pair:all")
    assert user.cause()["subject"] == "bazel clean"


def test_what_a_partial_build_left_keeps_its_cause(user):
    user("build", "//app")
    user.append("text/words.c", "int partly_built;")
    user("build", "//text:words")
    assert "bzwhy" not in user("build", "//app", env=ALWAYS_WARN).stderr
    cause = user.cause()
    assert (cause["kind"], cause["subject"]) == ("source", "text/words.c")
    assert "`bazel build //text:words` (@2) rebuilt" in words_of(cause)

    user("build", "--copt=-O1", "//text:words")
    user("build", "--copt=-O1", "//app")
    assert user.cause()["title"] == "Compiler flag added: -O1"


def test_a_variable_that_a_link_ignored_is_not_blamed_later(user):
    user("build", "--action_env=LOCALE=en", "//app")
    user("build", "//app")
    user.append("app/main.c", "int linked_again;")
    assert user.reran("build", "//app") == 2
    assert user.cause()["subject"] == "app/main.c"


def test_a_build_that_bypassed_the_recorder(user):
    user.unrecorded("shutdown")  # the next server writes a log that can be read
    user("build", "//base:log")
    user.unrecorded("build", "--copt=-O1", "//base:log")
    user("build", "//base:log")
    assert user.cause()["subject"] == "--copt=-O1"
    assert [each["recorded"] for each in user.runs()] == [True, False, True]
    user.delete_server_logs()
    assert "did not go through bzwhy" in words_of(user.cause())


def test_a_cache_turned_off_after_it_gave_hits(user, tmp_path):
    cached = ["build", f"--disk_cache={tmp_path}/cache", "//app"]
    user(*cached)
    user("clean")
    user(*cached)
    prediction = user.json("predict", "build", "//app")
    assert shlex.split(prediction["instead"])[2:] == cached
    reran = user.reran("build", "//app")
    assert abs(prediction["rerun"] - reran) <= reran / 10
    assert user.cause()["title"].startswith("Cache turned off")


def test_no_warning_where_nothing_is_rebuilt(user):
    user("test", "//tests:vec_test")
    for options in [["--nocache_test_results"], [], ["--test_arg=x"]]:
        predicted = user.json("predict", "test", *options, "//tests:vec_test")["rerun"]
        assert "bzwhy" not in user("test", *options, "//tests:vec_test", env=ALWAYS_WARN).stderr
        assert user.runs()[0]["reran"] == predicted
    analysis = ["build", "--nobuild", "--copt=-O1", "//math:vec"]
    assert "bzwhy" not in user(*analysis, env=ALWAYS_WARN).stderr


def test_clean_and_a_lost_output_base(user):
    user("build", "//gen:banner", "//base:log")
    user("clean")
    user("build", "//gen:banner")
    user("build", "//base:log")
    cause = user.cause()
    assert (cause["kind"], cause["subject"]) == ("output_base", "bazel clean")
    assert "`bazel clean` (@3)" in words_of(cause)

    user.unrecorded("clean")
    user("build", "//gen:banner")
    assert user.cause()["subject"] == "bazel clean"

    base = user.runs()[0]["facts"]["output_base"]
    user.unrecorded("clean", "--expunge")
    assert not Path(base).exists()
    prediction = user.json("predict", "build", "//gen:banner")
    assert prediction["rerun"] == 1 and "is gone" in prediction["reasons"][0]["title"]
    user("build", "//gen:banner")
    cause = user.cause()
    assert (cause["title"], cause["subject"]) == ("The output base was lost", base)


def test_another_user_another_checkout_and_an_upgrade(user, bazel):
    user("build", "//text:words")
    root = {"USER": "root", "PATH": user.env["PATH"] + ":/sbin"}
    try:
        assert "Another user" in user("build", "//text:words", env={**root, **ALWAYS_WARN}).stderr
        assert "dev → root" in user.json()["causes"][0]["title"]
    finally:
        user("shutdown", env=root)

    other = Recorded(bazel("7.7.1", "checkout"))
    other.env = {**user.env, "BZWHY_BAZEL": str(other.bazel.launcher)}
    other("build", "//text:words")
    cause = other.json()["causes"][0]
    assert cause["kind"] == "output_base" and cause["subject"] == str(other.workspace)

    old = bazel("6.5.0", "old")
    other.bazel.launcher.write_text(old.launcher.read_text())
    other.env["XDG_STATE_HOME"] += "-upgrade"
    (other.workspace / ".bazelrc").write_text((old.workspace / ".bazelrc").read_text())
    other("build", "//base:log")
    other.bazel.launcher.write_text(user.bazel.launcher.read_text())
    (other.workspace / ".bazelrc").write_text((user.workspace / ".bazelrc").read_text())
    other("build", "//base:log")
    cause = other.json()["causes"][0]
    assert cause["kind"] == "bazel_version" and "6.5.0 → 7.7.1" in cause["title"]


def test_a_compiler_replaced_in_place(user, tmp_path):
    compiler = tmp_path / "gcc"
    compiler.write_text('#!/bin/sh\nexec /usr/bin/gcc "$@"\n')
    compiler.chmod(0o755)
    user.append(".bazelrc", f"build --repo_env=CC={compiler} --spawn_strategy=local")
    cache = f"--disk_cache={tmp_path}/cache"
    user("build", "//base:log", cache)
    assert user.json()["warnings"] == []

    compiler.write_text('#!/bin/sh\nexec /usr/bin/gcc "$@" -O1\n')
    assert "was replaced" in user.bzwhy("predict", "build", "//base:log").stdout
    user("clean")
    assert user.reran("build", "//base:log", cache) == 0
    assert [warning["kind"] for warning in user.json()["warnings"]] == ["stale_hits"]

    user.forget()
    user("clean")
    user("build", "//base:log")
    compiler.write_text('#!/bin/sh\nexec /usr/bin/gcc "$@" -O2 -g\n')
    assert user.reran("build", "//base:log") == 0
    assert "Stale results" in user.bzwhy().stdout
    user("clean")
    user("build", "//base:log")
    report = user.json()
    (replaced,) = (cause for cause in report["causes"] if cause["kind"] == "toolchain")
    assert replaced["title"].startswith("Compiler replaced in place")
    assert replaced["changes"][0]["name"] == str(compiler)
    assert report["warnings"] == []


def test_commands_and_branches_that_overwrite_each_other(user):
    for _ in range(2):
        user("build", "--copt=-DA", "//base:log")
        assert "overwriting" not in words_of(user.json())
        user("build", "//base:log")
    assert "keep overwriting each other's outputs: 3 switches" in words_of(user.cause())

    try:
        user.git("init", "-b", "main")
        user.git("add", "base")
        user.git("commit", "-m", "first")
        user("build", "//base:log")
        user.git("checkout", "-b", "feature")
        user.bazel.edit("base/log.c", "#include", "int added;\n#include")
        user.git("commit", "-am", "second")
        user.git("pack-refs", "--all")
        user("build", "//base:log")
        assert user.runs()[0]["facts"]["git_commit"] == user.git("rev-parse", "HEAD")
        user.git("checkout", "main")
        user("build", "//base:log")
        cause = user.cause()
        assert cause["title"] == "Branches feature and main keep overwriting each other"
        assert "--disk_cache" in cause["fix"]["bazelrc"][0]

        # The other branch was only visited, so what follows is an edit.
        user.git("checkout", "feature")
        user("build", "//text:words")
        user.git("checkout", "main")
        user.append("base/log.c", "// edited")
        user("build", "//base:log")
        assert user.cause()["title"] == "Source edited: base/log.c"
    finally:
        shutil.rmtree(user.workspace / ".git")


def test_an_option_given_twice(user):
    user.append(".bazelrc", "build --copt=-DTWICE", "test --copt -DTWICE")
    user("build", "//tests:vec_test")
    user("test", "//tests:vec_test")
    (cause,) = [cause for cause in user.json()["causes"] if cause["kind"] == "flag"]
    assert cause["title"] == "Option given twice: --copt=-DTWICE"
    assert "Delete it from a `test` line of .bazelrc" in cause["fix"]["text"]


def test_the_argument_inside_a_param_file(user):
    user("build", "//app", "//gen:manual")
    user("build", "//app", "--linkopt=-Wl,-z,now")
    assert "The param file gained -Wl,-z,now" in words_of(user.cause())
    user.bazel.edit("gen/BUILD", 'title = "Manual"', 'title = "Handbook"')
    user("build", "//gen:manual")
    cause = user.cause()
    assert (cause["kind"], cause["subject"]) == ("param_file", "Handbook")
    assert [change["before"] for change in cause["changes"]] == ["Manual", None]


def test_finishing_an_interrupted_build(user, tmp_path):
    (user.workspace / "slow").mkdir()
    (user.workspace / "slow/BUILD").write_text(f"""
genrule(name = "first", outs = ["1"], cmd = "touch $@")
genrule(name = "slow", srcs = ["1"], outs = ["2"], local = True,
        cmd = "touch {tmp_path}/began; until [ -e {tmp_path}/go ]; do sleep 0.05; done; touch $@")
""")
    build = user.start("build", "//slow")
    wait_until((tmp_path / "began").exists)
    os.killpg(build.pid, signal.SIGINT)
    said = build.communicate()[1]
    assert build.returncode == 8 and said.count("caught interrupt signal") == 1
    assert user.runs()[0]["reran"] == 1

    (tmp_path / "go").touch()
    user("build", "//slow")
    assert user.cause()["title"] == "Finishing an interrupted build"
    assert "[interrupted]" in user.bzwhy("history").stdout


def test_predictions_match_what_then_runs(user):
    targets = ["//app", "//gen:all", "//tests:app_test"]
    user("test", *targets)
    changes = [
        ("build", ["--copt=-DUNUSED"], {}),
        ("build", ["--copt=-O1"], {}),
        ("build", ["--copt=-O1", "--linkopt=-lm", "--host_copt=-Wall"], {}),
        ("build", ["--per_file_copt=math/.*,-.*stats.c@-g"], {}),
        ("build", ["--per_file_copt=math/.*,-.*stats.c@-g", "--host_copt=-O0"], {}),
        ("build", ["-c", "opt"], {}),
        ("build", [], {"PATH": user.env["PATH"] + ":/opt/bin"}),
        ("build", ["--action_env=LOCALE"], {"LOCALE": "C"}),
        ("build", ["--action_env=LOCALE=en"], {}),
        ("test", ["--incompatible_strict_action_env"], {}),
        ("test", ["--incompatible_strict_action_env", "--test_env=A=1"], {}),
    ]
    for command, options, env in changes:
        predicted = user.json("predict", command, *options, *targets, env=env)["rerun"]
        reran = user.reran(command, *options, *targets, env=env)
        assert reran > 0 and abs(predicted - reran) <= reran / 10, (options, env, predicted, reran)


def test_a_switch_of_compiler_is_predicted_both_ways(user):
    require(shutil.which("clang"), "clang")
    user("build", "//app")
    for env in [{"CC": "clang"}, {"CC": "clang"}, {}]:
        predicted = user.json("predict", "build", "//app", env=env)["rerun"]
        assert abs(predicted - user.reran("build", "//app", env=env)) <= predicted / 10


def test_a_define_is_predicted_once_one_is_on_record(user):
    user("build", "//app")
    first = user.json("predict", "build", "--define=math=fast", "//app")
    assert first["rerun"] == 0 and "--define=math=fast" in first["notes"][0]
    user("build", "--define=math=fast", "//app")
    assert user.json("predict", "build", "//app")["rerun"] == user.reran("build", "//app") > 0


def test_predict_leaves_bazel_alone(user, tmp_path):
    log = tmp_path / "own.json"
    user.append(".bazelrc", f"build --execution_log_json_file={log}")
    user("build", "//app")
    written = log.read_bytes()
    assert user.json("predict", "build", "--copt=-O1", "//app")["rerun"] == 7
    assert log.read_bytes() == written
    said = user("build", "//app").stderr
    assert "discarding analysis cache" not in said and "0 packages loaded" in said
    assert [each["reran"] for each in user.runs()] == [0, 13]


@pytest.fixture
def cache(user):
    """The URL of a small store of our own."""
    address = f"127.0.0.1:{free_port()}"
    command = [BZWHY, "serve", "--no-auth", "--listen", address, "--max-size=16M", "--lease=0"]
    with subprocess.Popen(command, env=user.env, stdout=subprocess.PIPE) as server:
        server.stdout.readline()
        yield f"http://{address}"
        server.terminate()


def test_evicted_or_never_uploaded(user, cache):
    build = ["build", f"--remote_cache={cache}/team", "//text:words"]
    user(*build, "--noremote_upload_local_results")
    user("clean")
    user(*build)
    cause = user.cause()
    assert cause["title"] == "Never uploaded to the cache"
    assert "--noremote_upload_local_results" in words_of(cause)

    user("clean")
    user("build", f"--remote_cache={cache}/mine", "//text:words")
    assert user.cause()["title"] == "Uploaded under another prefix of the cache"

    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(400):
        blob = os.urandom(100_000)
        url = f"{cache}/team/cas/{hashlib.sha256(blob).hexdigest()}"
        direct.open(urllib.request.Request(url, blob, method="PUT")).close()
    user("clean")
    user(*build)
    assert user.cause()["kind"] == "evicted"
