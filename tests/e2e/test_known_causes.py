"""Where the command, an option or the cache's answer is on record, it is the cause."""

import json
import shutil
import time

import pytest
from harness import Bazel
from recording import Recorded, words_of
from serving import free_port

pytestmark = pytest.mark.bazel

MAPPED_RULE = """
def _copy(ctx):
    out = ctx.actions.declare_file(ctx.label.name + ".out")
    ctx.actions.run_shell(
        inputs = [ctx.file.src], outputs = [out], command = 'cp "$1" "$2"',
        arguments = [ctx.actions.args().add(ctx.file.src).add(out)],
        execution_requirements = {"supports-path-mapping": "1"})
    return DefaultInfo(files = depset([out]))

copy = rule(_copy, attrs = {"src": attr.label(allow_single_file = True)})
"""
BUILD = """
load(":copy.bzl", "copy")
[copy(name = name, src = name + ".txt") for name in ["a", "b"]]
genrule(name = "random", srcs = ["a.txt"], outs = ["random.out"], cmd = "date +%N > $@")
genrule(name = "huge", outs = ["huge.out"], cmd = "head -c 40000000 /dev/zero > $@")
genrule(name = "first", outs = ["first.out"], cmd = "echo 1 > $@")
genrule(name = "second", srcs = ["first.out", "b.txt"], outs = ["second.out"],
        cmd = "cat $(SRCS) > $@")
[genrule(name = "big%d" % i, outs = ["big%d.out" % i],
         cmd = "yes $(V)%d | head -c 4000000 > $@ || true" % i) for i in range(3)]
"""
COVERAGE_TOOLS = """
[sh_binary(name = name, srcs = ["tool.sh"], visibility = ["//visibility:public"])
 for name in ["coverage_report_generator", "lcov_merger"]]
"""
COVERAGE_TOOL = '#!/bin/sh\nfor a; do case $a in --output_file=*) : >"${a#*=}";; esac; done\n'


def write(user, name, text, mode="w"):
    path = user.workspace / name
    path.parent.mkdir(exist_ok=True)
    with open(path, mode) as file:
        file.write(text)
    return path


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    root = tmp_path_factory.mktemp("known")
    user = Recorded(Bazel("7.7.1", root / "home", root / "ws"))
    for name, text in {"copy.bzl": MAPPED_RULE, "BUILD": BUILD, "a.txt": "a", "b.txt": "b"}.items():
        write(user, f"known/{name}", text)
    write(user, "stubs/coverage/BUILD", COVERAGE_TOOLS)
    write(user, "stubs/coverage/tool.sh", COVERAGE_TOOL).chmod(0o755)
    yield user
    user.bazel.close()


@pytest.fixture
def user(shared):
    rc = (shared.workspace / ".bazelrc").read_text()
    shared.unrecorded("clean")
    shared.forget()
    yield shared
    write(shared, ".bazelrc", rc)


def apply(user, cause):
    assert cause["fix"]["bazelrc"]
    user.append(".bazelrc", *cause["fix"]["bazelrc"])


def both_ways(user, folder, *commands):
    """The only cause of the last command, by the recorder and then by the logs alone."""
    logs = [folder / f"{i}.log" for i in range(len(commands))]
    for command, log in zip(commands, logs):
        user(*command, user.bazel.log_flag(log))
    return user.cause(), user.cause(*logs)


def test_coverage_is_one_cause_and_its_fix_ends_the_turns(user, tmp_path):
    test, coverage = ("test", "//tests:vec_test"), ("coverage", "//tests:vec_test")
    recorded, logged = both_ways(user, tmp_path, test, coverage)
    assert recorded["title"] == logged["title"] == "Coverage turned on: bazel coverage"
    apply(user, recorded)
    user(*coverage)
    assert not user.cause()["fix"]["bazelrc"]
    user(*test)
    assert [user.reran(*coverage), user.reran(*test)] == [0, 0]


def test_a_typed_flag_is_not_taken_for_the_new_compilers_own(user, tmp_path):
    compiler = tmp_path / "other-gcc"
    compiler.write_text('#!/bin/sh\nexec gcc "$@"\n')
    compiler.chmod(0o755)
    user("build", "//app")
    user("build", "//app", f"--repo_env=CC={compiler}", "--copt=-Wshadow")
    causes = {cause["kind"]: cause["title"] for cause in user.json()["causes"]}
    assert "other-gcc" in causes["toolchain"] and "-Wshadow" in causes["flag"]


def test_a_timeout_is_not_why_an_uncached_test_runs(user):
    test = "test", "//tests:vec_test", "--nocache_test_results"
    user(*test)
    user(*test, "--test_timeout=77")
    assert user.cause()["kind"] == "not_cacheable"


def test_coverage_explains_a_link_whose_compiles_have_no_baseline(user, tmp_path):
    target = "//tests:vec_test"
    user("build", target, "--linkopt=-s")
    logs = tmp_path / "link.log", tmp_path / "coverage.log"
    for command, log in zip(("build", "coverage"), logs):
        user(command, target, user.bazel.log_flag(log))
    titles = [cause["title"] for cause in user.json(*logs)["causes"]]
    assert "Coverage turned on: bazel coverage" in titles
    assert not any("param file" in title for title in titles)


def test_path_mapping_is_named_and_then_spares_the_mode(user, tmp_path):
    plain = "build", "//known:a", "//known:b", f"--disk_cache={tmp_path}/cache"
    mapped = *plain, "--experimental_output_paths=strip"
    for cause in both_ways(user, tmp_path, plain, mapped):
        assert cause["subject"].startswith("--experimental_output_paths")
    write(user, "known/a.txt", "more", "a")
    user(*mapped, "-c", "opt")
    assert user.cause()["subject"] == "known/a.txt"


def test_an_output_that_differs_on_the_way_back_is_flagged(user, tmp_path):
    logs = [tmp_path / f"{i}.log" for i in range(3)]
    for log, value in zip(logs, "121"):
        user("build", "//known:random", "//gen:banner", f"--action_env=A={value}",
             user.bazel.log_flag(log))
    for report in user.json(), user.json(*logs):
        (warning,) = report["warnings"]
        assert warning["kind"] == "nondeterministic"
        assert "known/random.out." in warning["text"] and "banner" not in warning["text"]
    assert not user.json("@2")["warnings"]


def rebuild(user, *options):
    for _ in range(2):
        user("clean")
        user("build", "//gen:banner", *options)
    return user.cause()


def test_each_fault_of_a_cache_is_named(user, serve, tmp_path):
    server = serve()
    denied = rebuild(user, f"--remote_cache=http://127.0.0.1:{server.port}")
    assert denied["title"].startswith("The cache refused access: 401")
    down = rebuild(user, f"--remote_cache=http://127.0.0.1:{free_port()}")
    assert down["title"].startswith("The cache could not be reached: Connection refused")
    user("clean")
    user("build", "//gen:banner", f"--remote_cache={server.url()}")
    unread = rebuild(user, f"--remote_cache={server.url()}", "--noremote_accept_cached")
    assert unread["subject"] == "--noremote_accept_cached"


def test_a_result_that_outlived_its_ttl(user, serve):
    server = serve()
    build = ("build", "//known:second", f"--remote_cache={server.url()}",
             "--experimental_remote_cache_ttl=1s")
    user(*build)
    user("clean")
    assert user.reran(*build) == 0
    server.cache("purge", "--all")
    time.sleep(1.1)
    write(user, "known/b.txt", "more", "a")
    user(*build)
    assert "--experimental_remote_cache_ttl" in [each["subject"] for each in user.json()["causes"]]


def test_a_home_that_the_rc_file_does_not_expand(user):
    def fresh_job():
        user("clean")
        shutil.rmtree(user.workspace / "$HOME", ignore_errors=True)
        return user.reran("build", "//gen:banner")

    write(user, ".bazelrc", "build --disk_cache=$HOME/disk\n", "a")
    assert fresh_job() == fresh_job() == 1
    cause = user.cause()
    assert cause["subject"] == "--disk_cache=$HOME/disk" and "expands no" in words_of(cause)
    apply(user, cause)
    assert [fresh_job(), fresh_job()] == [1, 0]


def titles(report):
    return [cause["title"] for cause in report["causes"]]


def test_a_miss_is_compared_with_the_closest_result(user, serve):
    server = serve()
    cache = f"--remote_cache={server.url()}"
    ran = user.reran("test", "//tests:vec_test", "//app", cache)
    assert [cause["kind"] for cause in server.misses()["causes"]] == ["new_target"]
    ran += user.reran("build", "//app", cache, "--linkopt=-s")
    assert titles(server.misses()) == ["Files changed: //app:app"]
    ran += user.reran("build", "//app", cache, "--copt=-O1")
    ran += user.reran("build", "//app", cache, "--action_env=FOO=1")
    assert titles(server.misses()) == ["Environment variable added: FOO=1"]

    month = server.misses("--since=30d")
    assert month["summary"]["reran"] == ran
    assert {"Compiler flag added: -O1", "Environment variable added: FOO=1"} < set(titles(month))
    assert [warning["kind"] for warning in month["warnings"]] == ["misses_only"]


def test_a_store_that_is_too_small(user, serve):
    server = serve("--max-size=32M", "--lease=0s")
    build = "build", f"--remote_cache={server.url()}"
    big = [f"//known:big{i}" for i in range(3)]
    for value in "abcda":
        user(*build, *big, f"--define=V={value}")
    assert titles(server.misses()) == ["Evicted from the cache"]
    assert user.cause()["title"] == "Option changed: --define=V=a"

    user(*build, "//known:huge")
    assert "too large (413" in json.dumps(server.misses()["warnings"])
    assert "refused as too large" in server.cache("status")


def test_coverage_of_every_package_is_one_cause_too(user, tmp_path):
    test = "test", "//tests:app_test"
    coverage = "coverage", "--instrumentation_filter=//", "//tests:app_test"
    for cause in both_ways(user, tmp_path, test, coverage):
        assert cause["title"].startswith("Coverage turned on")
