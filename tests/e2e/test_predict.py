"""Prices edits, commits and files, and then builds them, on real Bazel."""

import shutil

import pytest
from harness import Bazel, require
from polyglot import DEPLOY_JAR
from recording import Recorded

pytestmark = pytest.mark.bazel
ALWAYS_WARN = {"BZWHY_WARN_AFTER": "0"}
ALL = ["test", "//..."]


class Developer(Recorded):
    def commit(self, subject, **options):
        self.git("add", "--all")
        self.git("commit", "--message", subject, **options)
        return self.git("rev-parse", "--short", "HEAD")

    def predict(self, *args):
        return self.json("predict", *args)

    def check(self, *args):
        """Predicts, builds, and returns the prediction with what then ran."""
        prediction = self.predict(*args)
        ran = self.reran(*args)
        assert prediction["priced"], prediction
        assert prediction["certain"] <= ran <= prediction["rerun"], (ran, prediction)
        return prediction, ran


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    require(shutil.which("git"), "git")
    root = tmp_path_factory.mktemp("predict")
    bazel = Bazel("7.7.1", root / "home", root / "ws")
    user = Developer(bazel)
    user.append(".gitignore", "bazel-*")
    user.git("init", "--initial-branch=main")
    user.commit("Start")
    user.git("tag", "start")
    user(*ALL)
    yield user
    bazel.close()


@pytest.fixture
def user(shared):
    """Has built everything at the first commit. The history goes on from test to test."""
    shared.git("checkout", "--force", "-B", "main", "start")
    shared.git("clean", "-d", "--force")
    shared(*ALL)
    assert shared.bzwhy("predict", *ALL).stdout.startswith("Nothing would re-run")
    return shared


def new_code(name):
    return f"__attribute__((used, weak)) int {name} = 1;"


def count_readers(user, header):
    """The compiles of the last build whose .d files list it."""
    began = user.runs()[0]["facts"]["start_time"]
    files = (user.workspace / "bazel-out").resolve().rglob("*.d")
    return sum(path.stat().st_mtime >= int(began) and header in path.read_text() for path in files)


def test_a_header_counts_for_the_compiles_that_read_it(user):
    user.append("math/vec.h", new_code("in_vec"))
    text = user.bzwhy("predict", *ALL).stdout
    assert "Source edited: math/vec.h" in text and "Nothing" not in text
    prediction, ran = user.check(*ALL)
    # app/main.c declares it too.
    assert prediction["certain"] == count_readers(user, "math/vec.h") < ran
    assert 0 < prediction["wall_seconds"] and prediction["files"][0]["path"] == "math/vec.h"
    # Those that only declare it keep the old version in the baseline.
    assert user.predict(*ALL)["rerun"] == user.predict("build", "//app")["rerun"] == 0


def test_dot_d_files_stand_in_for_the_action_cache(user):
    user.append("math/vec.h", "// A comment")
    expected = user.predict(*ALL)
    cache = (user.workspace / "bazel-out").resolve().parents[2] / "action_cache"
    cache.rename(cache.with_name("aside"))
    try:
        assert user.predict(*ALL) == expected
    finally:
        cache.with_name("aside").rename(cache)


def test_a_touch_or_a_comment_in_a_build_file_costs_nothing(user):
    for name in ["base/log.h", "app/BUILD", "rules/defs.bzl"]:
        (user.workspace / name).touch()
    user.append("base/BUILD", '\n# A "comment"')
    user.append("NOTES.txt", "No target has this.")
    assert user.check(*ALL)[0]["rerun"] == 0


def test_the_likely_figure_learns_where_changes_stop(user):
    for _ in range(2):
        user.append("text/words.c", "// A comment")
        prediction, ran = user.check(*ALL)
    assert prediction["likely"] == prediction["certain"] == ran < prediction["rerun"]


def test_a_java_edit_goes_by_the_targets_that_use_it_and_stops_at_an_interface(polyglot):
    user, source = Developer(polyglot), "java/com/acme/util/Text.java"
    command = ["test", "//...", DEPLOY_JAR]
    user(*command)
    chains = {file["path"]: [step["target"] for step in file["chain"]]
              for file in user.json("hotspots")["files"]}
    assert chains["java/com/acme/app/App.java"] == ["//java/com/acme/app:app"]
    assert not any("protobuf_java" in target for target in chains["proto/user.proto"])
    for old, new in ("trim()", "strip()"), ("strip()", "strip().trim()"):
        polyglot.edit(source, old, new)
        prediction, ran = user.check(*command)
        assert prediction["likely"] == ran < prediction["rerun"], (ran, prediction)
    polyglot.edit(source, "class Text {", "class Text { public static int size;")
    prediction, ran = user.check(*command)
    assert prediction["likely"] < ran


def test_what_a_partial_build_left_is_counted(user):
    user.append("base/log.c", new_code("in_log"))
    user("build", "//base:log")
    prediction, ran = user.check(*ALL)
    assert prediction["rerun"] == ran and prediction["certain"] > 0


def test_an_edit_that_an_unrecorded_build_took_care_of(user):
    user.append("gen/banner.in", "more")
    user.unrecorded(*ALL)
    assert user.predict(*ALL)["rerun"] == 0
    assert "bzwhy" not in user(*ALL, env=ALWAYS_WARN).stderr
    user.append("gen/banner.in", "and more")
    prediction, ran = user.check(*ALL)
    assert prediction["rerun"] == ran


@pytest.mark.parametrize("name, text, target", [
    ("text/BUILD", 'filegroup(name = "more")', "//text:words"),
    ("rules/defs.bzl", "MORE = 1", "//gen:pages"),
    ("WORKSPACE", "MORE = 1", "//app:app"),
])
def test_definitions_are_named_and_never_free(user, name, text, target):
    user.append(name, text)
    prediction = user.predict(*ALL)
    (unpriced,) = prediction["unpriced"]
    assert unpriced["subject"] == name and target in unpriced["targets"]
    assert prediction["rerun"] > 0 == prediction["certain"] and not prediction["priced"]
    assert "Nothing" not in user.bzwhy("predict", *ALL).stdout
    assert "bzwhy" not in user(*ALL, env=ALWAYS_WARN).stderr
    assert user.predict(*ALL)["priced"]


def test_files_that_come_and_go_under_a_glob(user):
    user.append("docs/BUILD", 'genrule(name = "all_docs", srcs = glob(["**/*.md"]), '
                              'outs = ["all.txt"], cmd = "cat $(SRCS) > $@")')
    user.append("docs/one.md", "One")
    assert [each["subject"] for each in user.predict(*ALL)["unpriced"]][0] == "docs/BUILD"
    assert user.predict("build", "//app")["priced"]
    user(*ALL)
    user.append("docs/deep/two.md", "Two")
    user.append("docs/two.txt", "Two")
    (unpriced,) = user.predict(*ALL)["unpriced"]
    assert (unpriced["subject"], unpriced["targets"]) == ("docs/deep/two.md", ["//docs:all_docs"])
    user(*ALL)
    (user.workspace / "docs/one.md").unlink()
    assert "docs/one.md is deleted" in user.bzwhy("predict", *ALL).stdout


def test_a_renamed_target_is_forgotten(user):
    actions = user.predict(*ALL)["actions"]
    user.bazel.edit("tests/BUILD", '"vec_test",', '"vector_test",')
    user(*ALL)
    assert user.predict(*ALL)["actions"] == actions
    user.append("tests/vec_test.c", new_code("renamed"))
    prediction, ran = user.check(*ALL)
    assert prediction["rerun"] == ran


def test_a_target_that_no_file_spells_is_forgotten_after_a_clean(user):
    user.append("gen/BUILD", '[genrule(name = "n%d" % i, outs = ["n%d.txt" % i], '
                             'cmd = "touch $@") for i in range(3)]')
    user("build", "//gen:all")
    user.bazel.edit("gen/BUILD", "range(3)", "range(1)")
    user("clean")
    user("build", "//gen:all")
    assert user.check("build", "//gen:all")[0]["rerun"] == 0


def test_objects_of_an_option_that_went(user):
    build = ["build", "-c", "opt", "//app"]
    user(*build, "--force_pic")
    user(*build)
    prediction, ran = user.check(*build)
    assert (prediction["rerun"], prediction["instead"], ran) == (0, None, 0)
    user.append("app/main.c", new_code("in_main"))
    prediction, ran = user.check(*build)
    assert prediction["rerun"] == ran


def test_coverage_runs_every_test(user):
    prediction = user.predict("coverage", "//tests:app_test")
    assert prediction["certain"] >= 1 and prediction["reasons"][0]["title"] == "Coverage turned on"


def test_a_failed_test_runs_again(user):
    user.append("tests/app_test.sh", "exit 1")
    user(*ALL, status=3)
    prediction = user.predict(*ALL)
    user(*ALL, status=3)
    assert prediction["rerun"] == user.runs()[0]["reran"] > 0


def test_a_deleted_output_is_made_again(user):
    (user.workspace / "bazel-bin/gen/banner.txt").unlink()
    prediction, ran = user.check(*ALL)
    assert prediction["certain"] == prediction["rerun"] == ran == 1


def test_a_variable_of_a_repository_rule_is_not_priced(user):
    user.append("rules/sdk.bzl", """
def _sdk(ctx):
    ctx.file("BUILD", 'exports_files(["level"])')
    ctx.file("level", ctx.os.environ.get("SDK_LEVEL", ""))

sdk = repository_rule(_sdk, environ = ["SDK_LEVEL"])""")
    user.append("WORKSPACE", 'load("//rules:sdk.bzl", "sdk")\nsdk(name = "sdk")')
    user.append("gen/BUILD", 'genrule(name = "sdk", srcs = ["@sdk//:level"], outs = ["level"], '
                             'cmd = "cp $< $@")')
    user("build", "//gen:sdk", env={"SDK_LEVEL": "1"})
    same, other = (user.json("predict", "build", "//gen:sdk", env={"SDK_LEVEL": each})
                   for each in "12")
    assert same["priced"] and same["rerun"] == 0
    assert [each["subject"] for each in other["unpriced"]] == ["SDK_LEVEL"] and other["rerun"] == 1


def commit_upstream(user):
    """Two commits on a branch that is not checked out. Returns the id of the costlier."""
    user.git("checkout", "-B", "upstream")
    user.append("base/log.h", new_code("pulled"))
    costly = user.commit("Log for @everyone, see #12")
    user.append("gen/banner.in", "more")
    user.commit("Extend the banner")
    user.git("checkout", "main")
    return costly


def test_a_pull_is_priced_before_during_and_after(user):
    costly = commit_upstream(user)
    before = user.predict("--rev", "upstream", *ALL)
    assert [file["path"] for file in before["files"]] == ["base/log.h", "gen/banner.in"]
    assert before["files"][0]["commit"]["id"] == costly
    text = user.bzwhy("predict", "--rev=upstream", *ALL).stdout
    assert "With upstream" in text and "one commit's edit to base/log.h" in text
    assert user.git("status", "--porcelain") == "" and user.predict(*ALL)["rerun"] == 0

    user.git("merge", "upstream")
    assert user.predict(*ALL) == before
    assert user.predict("--rev", "start", *ALL)["rerun"] == 0
    said = user(*ALL, env=ALWAYS_WARN).stderr
    assert said.index("bzwhy: this will re-run") < said.index("Build completed")
    assert user.runs()[0]["reran"] == before["rerun"]
    assert f'{costly} "Log for @everyone' in " ".join(user.bzwhy().stdout.split())


def test_a_pull_request_is_priced_on_its_own(user):
    commit_upstream(user)
    expected = user.predict("--rev", "upstream", *ALL)["rerun"]
    user.append("math/dot.c", "// Since the branch parted")
    user.commit("Comment")
    user.append("math/sum.c", "// Not committed")
    assert user.predict("--rev", "main..upstream", *ALL)["rerun"] == expected
    comment = user.bzwhy("predict", "--rev", "main...upstream", "--format=markdown", *ALL).stdout
    outside_code = "".join(comment.split("`")[::2])
    assert comment.startswith("### ") and "`base/log.h`" in comment and "@everyone" in comment
    assert "@" not in outside_code and "#12" not in outside_code
    for name in ["nowhere", "--output=x", "main..nowhere"]:
        assert "no commit" in user.bzwhy("predict", f"--rev={name}", *ALL, status=2).stderr


def test_a_report_charges_a_header_only_for_its_readers(user):
    names = ["math/vec.h", "math/stats.h"]
    for name in names:
        user.append(name, "// A comment")
    user(*ALL)
    assert {file["name"]: file["spawns"] for file in user.cause()["shares"]} == {
        name: count_readers(user, name) for name in names}


def test_hotspots_rank_by_cost_times_edits(user):
    old = {"GIT_COMMITTER_DATE": "2020-01-01T12:00:00"}
    for name, times, env in [("math/vec.h", 3, old), ("gen/banner.in", 1, {})]:
        for _ in range(times):
            user.append(name, new_code(f"hot_{_}"))
            user.commit("Edit", env=env)
    expected = {file["path"]: file["spawns"] for file in user.predict(*ALL)["files"]}
    files = user.json("hotspots")["files"]
    assert [(file["path"], file["edits"]) for file in files[:2]] == [("math/vec.h", 3),
                                                                     ("gen/banner.in", 1)]
    assert {file["path"]: file["spawns"] for file in files[:2]} == expected
    assert files[1]["seconds"] > 0 and files[2]["edits"] == 0
    assert [step["target"] for step in files[1]["chain"]] == ["//gen:banner", "//gen:manual"]
    for since in ["2021-01-01", "30d", "1 month ago"]:
        assert user.json("hotspots", "--since", since)["files"][0]["path"] == "gen/banner.in"
    narrow = user.json("hotspots", "--target", "//text:words")["files"]
    assert "math/vec.h" not in {file["path"] for file in narrow}
    assert "//nowhere" in user.bzwhy("hotspots", "--target=//nowhere", status=2).stderr
    assert "//gen:banner (2) → //gen:manual (1)" in user.bzwhy("hotspots").stdout


def test_without_a_history_the_output_base_has_to_do(user, tmp_path):
    def predict(*options):
        return user.json("predict", *ALL, *options, env={"XDG_STATE_HOME": str(tmp_path)})

    assert predict()["rerun"] == 0 and not predict()["priced"]
    assert "--copt=-O1" in predict("--copt=-O1")["reasons"][0]["title"]
    user.append("math/stats.h", new_code("in_stats"))
    user.append("base/log.c", new_code("in_log"))
    prediction = predict()
    assert {file["path"] for file in prediction["files"]} == {"math/stats.h", "base/log.c"}
    assert len(prediction["unpriced"]) == 1 and not list(tmp_path.iterdir())
    assert 0 < user.reran(*ALL) <= prediction["rerun"] < prediction["actions"]


@pytest.mark.parametrize("version", ["0.24.1", "6.5.0", "9.0.0"])
def test_other_versions_of_bazel(bazel, version):
    user = Developer(bazel(version))
    command = ["test", "//tests:app_test"]
    user(*command)
    (user.workspace / "base/log.c").touch()
    for name, text in [("math/stats.h", new_code("in_stats")), ("tests/app_test.sh", "true")]:
        user.append(name, text)
        prediction, ran = user.check(*command)
        assert [file["path"] for file in prediction["files"]] == [name]
        assert prediction["certain"] > 0 and prediction["rerun"] == ran


def test_a_source_that_came_under_a_glob_is_new_to_each_mode(user):
    user.append("parts/BUILD", 'cc_library(name = "parts", srcs = glob(["*.c"]))')
    user.append("parts/one.c", new_code("one"))
    plain, debug = ["build", "//parts"], ["build", "-c", "dbg", "//parts"]
    user(*debug)
    user(*plain)
    user.append("parts/two.c", new_code("two"))
    user(*plain)
    assert user.predict(*plain)["priced"]
    assert [each["subject"] for each in user.predict(*debug)["unpriced"]] == ["parts/two.c"]
    assert user.reran(*debug) and user.predict(*debug)["priced"]
