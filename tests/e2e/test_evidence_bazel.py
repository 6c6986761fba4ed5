"""Evidence other than logs, fresh from real Bazel."""

import re
import shutil
from pathlib import Path

import pytest
from harness import Bazel
from test_evidence import kinds, parse_dump, parse_show

pytestmark = pytest.mark.bazel


class Builds:
    """Keeps each build's log and events in a directory of its own."""

    def __init__(self, bazel, root):
        self.bazel, self.root, self.folders = bazel, root, []

    def __call__(self, command, *args, startup=(), **options):
        folder = self.root / f"build{len(self.folders)}"
        folder.mkdir()
        self.folders.append(folder)
        form = "json" if len(self.folders) % 2 else "binary"
        self.bazel.run(*startup, command, self.bazel.log_flag(folder / "a"),
                       f"--build_event_{form}_file={folder}/b", *args, **options)
        return folder


@pytest.fixture(scope="module")
def shared_bazel(tmp_path_factory):
    root = tmp_path_factory.mktemp("evidence")
    bazel = Bazel("7.7.1", root / "home", root / "ws")
    with open(bazel.workspace / ".bazelrc", "a") as rc:
        rc.write("build:fast --config=inner\nbuild:inner --copt -DTUNED\n")
    yield bazel
    bazel.close()


@pytest.fixture
def build(shared_bazel, tmp_path):
    shared_bazel.run("clean")
    return Builds(shared_bazel, tmp_path)


def add_package(bazel, name, build_file):
    (bazel.workspace / name).mkdir()
    (bazel.workspace / name / "BUILD").write_text(build_file)


def action_cache(bazel):
    return Path(bazel.run("info", "output_base").stdout.strip()) / "action_cache"


def words(text):
    return " ".join(text.split())


def test_define_and_linkopt_are_named_and_idle_options_are_not(bzwhy, build):
    idle = "--define=unused=1", "--javacopt=-g"
    build("build", "//app")
    build("build", "//app", "--define=math=fast", *idle)
    [cause] = bzwhy.json(*build.folders)["causes"]
    assert cause["subject"] == "--define=math=fast"
    assert "one-off" in cause["fix"]["text"] and not cause["fix"]["bazelrc"]
    assert not re.search("unused|javacopt", bzwhy.text(*build.folders))

    chosen = "--define=math=fast", "--linkopt=-Wl,--build-id=sha1"
    build("build", "//app", *chosen)
    [cause] = bzwhy.json(*build.folders)["causes"]
    assert (cause["kind"], cause["subject"]) == ("param_file", chosen[1])

    build("build", "//app", *chosen, *idle)
    assert kinds(bzwhy.json(*build.folders)) == ["analysis"]
    assert "only the analysis cache was dropped" in bzwhy.text(*build.folders)


def test_a_config_that_run_lacked(bzwhy, build):
    folders = build("build", "--config=fast", "//app"), build("run", "//app")
    [cause] = bzwhy.json(*folders)["causes"]
    assert (cause["subject"], cause["fix"]["bazelrc"]) == ("--config=fast", ["build --config=fast"])
    assert "(`build:inner` in .bazelrc); this `bazel run` did not" in words(bzwhy.text(*folders))


def test_action_caches_stand_in_for_a_sparse_log(bzwhy, build):
    build("build", "//app")
    folders = []
    for options in [], ["--copt=-O1"]:
        folders.append(build("build", "//app", *options))
        shutil.copytree(action_cache(build.bazel), folders[-1] / "c")
    [cause] = bzwhy.json(*folders)["causes"]
    assert cause["subject"] == "--copt=-O1" and cause["seconds"] > 0


def test_a_journal_is_replayed(bzwhy, build):
    bazel = build.bazel
    add_package(bazel, "many", 'load(":defs.bzl", "many")\nmany(name = "many")\n')
    (bazel.workspace / "many/defs.bzl").write_text("""
def _many(ctx):
    files = [ctx.actions.declare_file(str(n)) for n in range(2000)]
    for file in files:
        ctx.actions.write(file, "old" if file.basename == "7" else "")
    return [DefaultInfo(files = depset(files))]
many = rule(_many)
""")
    bazel.run("build", "//many")
    cache = action_cache(bazel)
    shutil.copytree(cache, build.root / "before")
    bazel.edit("many/defs.bzl", "old", "new")
    bazel.run("build", "//many")
    assert list(cache.glob("action_journal*"))
    report = bzwhy.json(build.root / "before", cache.parent)
    assert (kinds(report), report["summary"]["reran"]) == (["flag"], 1)
    shown = parse_show(bzwhy.text("show", "--all", cache))
    assert shown == parse_dump(bazel.run("dump", "--action_cache").stdout)


def test_disk_caches_keys_and_entries(bzwhy, build):
    cache, copy = build.root / "cache", build.root / "copy"
    options = f"--disk_cache={cache}", "--action_env=API_TOKEN=hunter2hunter2"
    build.bazel.run("build", "//app", "//gen:pages", *options)
    shutil.copytree(cache, copy)
    logged = bzwhy.json(build("build", "//app", "--copt=-O1", *options))["summary"]["reran"]
    for operands in [cache], [copy, cache]:
        report = bzwhy.json(*operands)
        assert [cause["subject"] for cause in report["causes"]] == ["-O1"]
        assert report["summary"]["reran"] == logged
    assert kinds(bzwhy.json(cache, cache)) == []

    results = sorted(cache.glob("ac/*/*"), key=lambda path: path.stat().st_mtime_ns)
    old, new = [path.name for path in results if b"words.pic.o" in path.read_bytes()]
    compared = bzwhy.text(old, new, "--cache", cache)
    assert "added: -O1" in compared and "--copt" not in compared
    entry = bzwhy.text("show", new, "--cache", cache)
    assert "text/words.c" in entry and "API_TOKEN=<secret" in entry and "hunter2" not in entry

    [result] = [path for path in results if b"gen/pages" in path.read_bytes()]
    tree = re.search(r"Trees +\S+  (\S+)", bzwhy.text("show", result))[1]
    listing = bzwhy.text("show", tree, "--cache", cache)
    pages = list((build.bazel.workspace / "bazel-bin/gen/pages").iterdir())
    assert pages and all(page.name in listing for page in pages)
    build.bazel.run("build", "//app", "--copt=-O1", "--per_file_copt=text/.*@-DONE", *options)
    [cause] = bzwhy.json(cache)["causes"]
    assert "//text:words" in cause["title"] and not cause["fix"]["bazelrc"]

    shown = {bzwhy.run("show", path, status=None).stdout.split("\n")[0]
             for path in cache.glob("cas/*/*") if path.stat().st_size}
    assert shown == {"Action", "Command", "Tree", ""}


def test_keys_are_looked_up_in_our_own_store(bzwhy, build):
    cache = build.root / "cache"
    for level in "-O1", "-O3":
        build.bazel.run("build", "//text:words", f"--copt={level}", f"--disk_cache={cache}")
    bzwhy.run("cache", "import", cache)
    keys = [path.name for path in cache.glob("ac/*/*") if b"words.pic.o" in path.read_bytes()]
    shutil.rmtree(cache)
    assert re.search("-O1 → -O3|-O3 → -O1", bzwhy.text(*keys))
    assert "text/words.c" in bzwhy.text("show", keys[0])


def test_where_an_output_is_not_reproducible(bzwhy, build):
    add_package(build.bazel, "clock", """genrule(name = "clock", outs = ["clock.h"],
    cmd = "(echo one; echo password=hunter2hunter2 built at $$(date +%s%N)) > $@")
genrule(name = "place", outs = ["place.bin"],
    cmd = "(head -c 9 /dev/zero; mktemp -u; pwd) > $@")""")
    caches = build.root / "one", build.root / "two"
    for cache in caches:
        build.bazel.run("clean")
        build("build", "//clock:all", f"--disk_cache={cache}")
    for operands in caches, build.folders:
        assert set(kinds(bzwhy.json(*operands))) == {"nondeterministic"}
        text = bzwhy.text(*operands)
        assert "in line 2" in text and "hunter2" not in text
        assert len(set(re.findall(r"(?:before|after): .*built at (\d+)", text))) == 2
        assert len(set(re.findall(r"(?:before|after): .*/tmp\.(\w+)", text))) == 2


def test_another_bazel_and_another_user(bzwhy, bazel, tmp_path):
    old, new = bazel("6.5.0"), bazel("7.7.1", "other")
    build = Builds(old, tmp_path)
    build("build", "//app")
    old.edit(".bazelrc", old.rc.name, new.rc.name)
    new.workspace, build.bazel = old.workspace, new
    build("build", "//app")
    [cause] = bzwhy.json(*build.folders)["causes"]
    assert cause["kind"] == "bazel_version" and "6.5.0 → 7.7.1" in cause["title"]

    new.close()
    new.env["USER"] = "admin"
    build("build", "//app")
    [cause] = bzwhy.json(*build.folders)["causes"]
    assert cause["kind"] == "output_base" and "dev → admin" in cause["title"]


def test_bazel_9_reruns_everything_when_a_cache_is_turned_on(bzwhy, bazel, tmp_path):
    build = Builds(bazel("9.0.0"), tmp_path)
    build("build", "//app")
    build.bazel.close()
    build("build", "//app", f"--disk_cache={tmp_path}/cache")
    [cause] = bzwhy.json(*build.folders)["causes"]
    assert cause["title"].startswith("Cache turned on")
