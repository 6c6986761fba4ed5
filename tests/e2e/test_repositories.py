"""Why an external repository changed, on real Bazel, whose markers differ in each version."""

import pytest
from harness import Bazel, append, run
from recording import Recorded, words_of

pytestmark = pytest.mark.bazel

# Like TensorFlow's cuda_configure, and like the rules that read a lock file.
RULES = '''
_VERSION = "TF_CUDA_VERSION"
def _write(ctx, text):
    ctx.file("config.h", text + "\\n")
    ctx.file("BUILD", "exports_files(['config.h'])")
def _cuda(ctx):
    _write(ctx, ctx.os.environ.get(_VERSION, "none") + str(len(ctx.os.environ.get("A_TOKEN", ""))))
cuda = repository_rule(_cuda, environ = [_VERSION, "A_TOKEN"])
def _locked(ctx):
    lock = ctx.path(ctx.attr.lock)
    _write(ctx, ctx.read(lock) if hasattr(ctx, "read") else ctx.execute(["cat", lock]).stdout)
locked = repository_rule(_locked, attrs = {"lock": attr.label(default = "//probe:deps.lock")})
def _slow(ctx):
    ctx.execute(["sleep", "1.2"])
    _write(ctx, "the same")
slow = repository_rule(_slow, environ = ["PATH"])
def _package(ctx):
    _write(ctx, ctx.attr.version)
    if hasattr(ctx, "repo_metadata"):
        return ctx.repo_metadata(reproducible = True)
package = repository_rule(_package, attrs = {"version": attr.string()})
'''
EXTENSION = '''
load(":rules.bzl", "package")
def _go(ctx):
    for line in ctx.read(ctx.modules[0].tags.from_file[0].go_mod).splitlines():
        _, path, version = line.split(" ")
        package(name = "com_example_" + path.split("/")[1], version = version)
go = module_extension(_go, tag_classes = {"from_file": tag_class({"go_mod": attr.label()})})
'''
MODULE = '''
cuda = use_repo_rule("//probe:rules.bzl", "cuda")
cuda(name = "local_config_cuda")
locked = use_repo_rule("//probe:rules.bzl", "locked")
locked(name = "locked")
slow = use_repo_rule("//probe:rules.bzl", "slow")
slow(name = "slow")
go = use_extension("//probe:go.bzl", "go")
go.from_file(go_mod = "//probe:go.mod")
use_repo(go, "com_example_a", "com_example_b")
bazel_dep(name = "core", version = "1.0")
bazel_dep(name = "lint", version = "2.0")
'''
WORKSPACE = '''
load("//probe:rules.bzl", "cuda", "locked", "slow")
slow(name = "slow")
cuda(name = "local_config_cuda")
locked(name = "locked")
'''
TARGETS = {"cuda": "@local_config_cuda//:config.h", "locked": "@locked//:config.h",
           "a": "@com_example_a//:config.h", "b": "@com_example_b//:config.h",
           "core": "@core//:core.h", "zlib": "@zlib//:z.h", "slow": "@slow//:config.h"}


def add_module(registry, name, version, dependency=""):
    module = registry / "modules" / name / version
    module.mkdir(parents=True)
    (module / "MODULE.bazel").write_text(
        f"module(name = '{name}', version = '{version}')\n{dependency}\n")
    (module / "source.json").write_text(f'{{"type": "local_path", "path": "{module}"}}')
    (module / "BUILD").write_text("exports_files(glob(['*.h']))")
    (module / f"{name}.h").write_text(version)


def start(version, root):
    bazel = Bazel(version, root / "home", root / "ws")
    probe = bazel.workspace / "probe"
    probe.mkdir()
    (probe / "rules.bzl").write_text(RULES)
    (probe / "go.bzl").write_text(EXTENSION)
    (probe / "deps.lock").write_text("1")
    (probe / "go.mod").write_text("require example.com/a v1.0.0\nrequire example.com/b v2.0.0\n")
    (probe / "BUILD").write_text("".join(
        f"genrule(name = '{name}', srcs = ['{source}'], outs = ['{name}.h'], cmd = 'cp $< $@')\n"
        for name, source in TARGETS.items()))
    append(bazel.workspace / ".bazelrc", "try-import %workspace%/.tf_configure.bazelrc")
    if bazel.major < 8:
        append(bazel.workspace / "WORKSPACE", WORKSPACE)
        return Recorded(bazel)
    registry = root / "registry"
    for core, lint in [("1.0", "2.0"), ("1.1", "2.1")]:
        add_module(registry, "core", core)
        add_module(registry, "lint", lint, f"bazel_dep(name = 'core', version = '{core}')")
    (registry / "bazel_registry.json").write_text("{}")
    append(bazel.workspace / ".bazelrc", f"common --registry=file://{registry}")
    append(bazel.workspace / "MODULE.bazel", MODULE)
    return Recorded(bazel)


@pytest.fixture(scope="module")
def latest(tmp_path_factory):
    user = start("9.0.0", tmp_path_factory.mktemp("repositories"))
    yield user
    user.bazel.close()


@pytest.fixture(params=["0.24.1", "6.5.0", "7.7.1", "8.7.0", "9.0.0"])
def every(request, tmp_path):
    if request.param == "9.0.0":
        yield request.getfixturevalue("latest")
        return
    user = start(request.param, tmp_path)
    yield user
    user.bazel.close()


def test_the_variable_or_file_that_a_rule_reads(every):
    user, cuda = every, {"TF_CUDA_VERSION": "12.1"}
    user("build", "//probe:cuda", "//probe:locked", env=cuda)
    assert user.json("predict", "build", "//probe:cuda", env={**cuda, "UNREAD": "1"})["priced"]
    (unpriced,) = user.json("predict", "build", "//probe:cuda")["unpriced"]
    assert unpriced["subject"] == "TF_CUDA_VERSION"
    # Later markers do not say which of a file's rules reads a variable.
    assert user.bazel.major >= 8 or "@local_config_cuda" in unpriced["title"]
    user("build", "//probe:cuda", env={"TF_CUDA_VERSION": "12.2", "UNREAD": "1"})
    cause = user.cause()
    assert cause["kind"] == "repository" and "UNREAD" not in words_of(cause)
    assert cause["title"] == "Repository changed: @local_config_cuda (TF_CUDA_VERSION 12.1 → 12.2)"
    assert not cause["fix"].get("bazelrc")

    if user.bazel.major > 0:
        user("build", "//probe:cuda", env=cuda)
        user("build", "//probe:cuda")
        cause = user.cause()
        rc = user.workspace / ".tf_configure.bazelrc"
        rc.write_text("\n".join(cause["fix"]["bazelrc"]) + "\n")
        user("build", "//probe:cuda", env=cuda)
        user.bazel.run("query", "@local_config_cuda//:*", env={"TF_CUDA_VERSION": "12.3"})
        assert user.reran("build", "//probe:cuda", env={"TF_CUDA_VERSION": "12.4"}) == 0

        rc.write_text("build --repo_env TF_CUDA_VERSION=11.8\n")
        user("build", "//probe:cuda")
        cause = user.cause()
        assert "12.1 → 11.8" in cause["title"] and not cause["fix"].get("bazelrc")
        assert ".tf_configure.bazelrc" in words_of(cause) and "./configure" in words_of(cause)
        rc.unlink()

    (user.workspace / "probe/deps.lock").write_text("2")
    user("build", "//probe:locked")
    assert user.cause()["title"] == "Repository changed: @locked (probe/deps.lock changed)"


def test_a_slow_fetch_for_a_path_that_no_action_sees(latest):
    for shell in ["one", "two"]:
        latest("build", "//probe:slow", env={"PATH": f"/opt/{shell}:{latest.env['PATH']}"})
    cause = latest.cause()
    assert cause["title"] == "Repository fetched again: @slow (PATH changed)"
    assert cause["spawns"] == 0 and cause["wall_seconds"] > 1 and "/opt/two" in words_of(cause)

    rc = latest.workspace / ".tf_configure.bazelrc"
    rc.write_text("\n".join(cause["fix"]["bazelrc"]) + "\n")
    for shell in ["one", "three"]:
        latest("build", "//probe:slow", env={"PATH": f"/opt/{shell}:{latest.env['PATH']}"})
    rc.unlink()
    assert not latest.json("@1")["causes"]


def test_a_secret_that_a_rule_reads_is_never_kept(latest):
    secrets = ["hunter2-first", "hunter2-the-second"]
    for secret in secrets:
        latest("build", "//probe:cuda", env={"A_TOKEN": secret, "UNREAD": "hunter2-plain"})
    cause = latest.cause()
    assert "A_TOKEN" in cause["title"] and not cause["fix"].get("bazelrc")
    assert "hunter2" not in words_of(cause) + latest.bzwhy("history", "--format=json").stdout
    (kept,) = latest.directory.glob("repositories-*")
    stored = run(["zstd", "-dc", kept, latest.directory / "index"], latest.env).stdout
    assert "TF_CUDA_VERSION" in stored and "hunter2" not in stored


def test_each_bump_in_a_lock_file_is_a_cause_apart_from_an_edit(latest):
    targets = ["//probe:a", "//probe:b", "//text:words"]
    latest("build", *targets)
    latest.bazel.edit("probe/go.mod", "v1.0.0", "v1.1.0")
    latest.bazel.edit("probe/go.mod", "v2.0.0", "v2.0.1")
    append(latest.workspace / "text/words.c", "int more;")
    latest("build", *targets)
    causes = {cause["title"]: cause for cause in latest.json()["causes"]}
    assert sorted(causes) == ["Dependency updated: @com_example_a v1.0.0 → v1.1.0",
                              "Dependency updated: @com_example_b v2.0.0 → v2.0.1",
                              "Source edited: text/words.c"]
    assert "probe/go.mod" in words_of(causes[min(causes)])


def test_the_module_that_pulled_another_along(latest):
    latest("build", "//probe:core")
    latest.bazel.edit("MODULE.bazel", '"lint", version = "2.0"', '"lint", version = "2.1"')
    # The fetch comes a command later than the edit.
    latest("build", "//probe:locked")
    latest("build", "//probe:core")
    cause = latest.cause()
    assert cause["title"] == "Dependency updated: @core 1.0 → 1.1"
    assert "lint 2.0 → 2.1" in words_of(cause)

    advice = cause["fix"]["text"]
    append(latest.workspace / "MODULE.bazel", advice[advice.index("single"):advice.index(")") + 1])
    latest("build", "//probe:core")
    assert latest.cause()["title"] == "Dependency updated: @core 1.1 → 1.0"
    assert "pulled" not in words_of(latest.cause())


def test_an_edit_behind_an_override_is_the_users_own(latest):
    zlib = latest.workspace / "stubs/zlib"
    append(zlib / "BUILD", "exports_files(['z.h'])")
    for text in ["1", "2"]:
        (zlib / "z.h").write_text(text)
        latest("build", "//probe:zlib")
    assert latest.cause()["kind"] == "source"


def test_an_edited_rule_and_a_new_canonical_name(latest):
    latest("build", "//probe:locked")
    latest.bazel.edit("probe/rules.bzl", 'text + "\\n"', 'text + "\\n\\n"')
    latest("build", "//probe:locked")
    assert latest.cause()["title"] == "Repository changed: @locked (probe/rules.bzl changed)"

    append(latest.workspace / "probe/go.bzl", "other = module_extension(lambda _: locked(name = "
           "'locked'))")
    latest.bazel.edit("probe/go.bzl", '"package")', '"package", "locked")')
    latest.bazel.edit("MODULE.bazel", 'locked(name = "locked")',
                      'use_repo(use_extension("//probe:go.bzl", "other"), "locked")')
    latest("build", "//probe:locked")
    assert latest.cause()["title"] == "Repository renamed: @@+locked+locked → @@+other+locked"


def test_a_fetch_that_nobody_recorded(latest):
    latest.start_history()
    for version in ["10.1", "10.2"]:
        latest.bazel.run("build", "//probe:cuda", "//probe:locked",
                         f"--repo_env=TF_CUDA_VERSION={version}")
    assert "@local_config_cuda (TF_CUDA_VERSION 10.1 → 10.2)" in latest.cause()["title"]
    (latest.workspace / "probe/deps.lock").write_text("3")
    latest.bazel.run("build", "//probe:locked", "--repo_env=TF_CUDA_VERSION=10.2")
    assert latest.cause()["title"] == "Repository changed: @locked (probe/deps.lock changed)"
