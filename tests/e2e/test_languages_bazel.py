"""Changes to Java, protobuf, Python and C, made with real Bazel and told in their users' terms."""

import pytest
from harness import Bzwhy
from polyglot import DEPLOY_JAR, Polyglot

pytestmark = pytest.mark.bazel

ACME = "java/com/acme/"


class Builds:
    """Incremental builds of one workspace. Each is explained from the logs of all before it."""

    def __init__(self, bazel, bzwhy, folder, command):
        self.bazel, self.bzwhy, self.folder, self.command = bazel, bzwhy, folder, command
        self.logs = []
        self.build()

    def build(self, *options):
        self.logs.append(self.folder / f"{len(self.logs)}.log")
        self.bazel.run(*self.command, *options, self.bazel.log_flag(self.logs[-1]))

    def text(self, *options):
        return " ".join(self.bzwhy.text(*self.logs, *options).split())

    def only_cause(self, *options):
        self.build(*options)
        causes = self.bzwhy.json(*self.logs)["causes"]
        assert len(causes) == 1, self.bzwhy.text(*self.logs)
        return causes[0]["kind"], causes[0]["title"]

    def write(self, name, text):
        (self.bazel.workspace / name).write_text(text)


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages")
    bazel = Polyglot(folder / "home", folder / "ws")
    try:
        yield Builds(bazel, Bzwhy(folder / "home"), folder, ["test", "//...", DEPLOY_JAR])
    finally:
        bazel.close()


def test_a_body_stops_where_an_interface_goes_on(builds):
    source = ACME + "util/Text.java"
    builds.bazel.edit(source, "text.trim()", "text.strip()")
    assert builds.only_cause() == ("source", f"Source edited: {source}")
    assert "The interface did not change" in builds.text()
    builds.bazel.edit(source, "class Text {", "class Text { public static int size;")
    builds.only_cause()
    assert "The interface changed (libutil-ijar.jar), so 3 dependents recompiled" in builds.text()


def test_a_dep_comes_and_goes(builds):
    core, log = f"//{ACME}core:core", f"//{ACME}log:log"
    builds.bazel.edit(ACME + "core/BUILD", "deps = [", f'deps = ["{log}", ')
    assert builds.only_cause() == ("dependency", f"{core} gained a dep on {log}")
    builds.bazel.edit(ACME + "core/BUILD", f'"{log}", ', "")
    assert builds.only_cause() == ("dependency", f"{core} lost its dep on {log}")


def test_a_renamed_library_has_both_names(builds):
    builds.bazel.edit(ACME + "util/BUILD", 'name = "util"', 'name = "text"')
    builds.bazel.edit(ACME + "core/BUILD", 'acme/util"', 'acme/util:text"')
    assert builds.only_cause() == (
        "dependency", f"Target renamed: //{ACME}util:util → //{ACME}util:text")


def test_a_globbed_file_comes_and_moves(builds):
    first, second = ACME + "core/Extra.java", ACME + "core/More.java"
    builds.write(first, "package com.acme.core;\nclass Helper {}\n")
    assert builds.only_cause() == ("source", f"Input added: {first}")
    (builds.bazel.workspace / first).rename(builds.bazel.workspace / second)
    assert builds.only_cause() == ("source", f"File moved: {first} → {second}")


def test_targets_are_found_under_the_labels_that_users_know(builds):
    builds.bazel.edit("proto/user.proto", "name = 1;", "name = 1; int32 age = 2;")
    assert builds.only_cause() == ("source", "Source edited: proto/user.proto")
    for target in (DEPLOY_JAR, "//proto:user_java_proto"):
        assert "Source edited: proto/user.proto" in builds.text("--target", target)
    assert "under another label, such as //proto:user_proto" in builds.text("--target=//proto:api")


def test_a_launcher_is_a_cause_only_by_itself(builds):
    builds.bazel.edit(ACME + "test/BUILD", "    deps", '    jvm_flags = ["-Xmx90m"],\n    deps')
    assert builds.only_cause() == ("generated", f"Launcher script changed: {ACME}test/GreeterTest")
    assert "jvm_flags" in builds.text() and "in between" not in builds.text()
    builds.bazel.edit("tools/BUILD", "/usr/bin/python3", "/usr/bin/../bin/python3")
    assert builds.only_cause() == ("generated", "Launcher scripts changed: 2 programs")
    assert "interpreter_path" in builds.text()


def test_stamping_is_named(builds):
    app = f"//{ACME}app:app"
    assert builds.only_cause("--stamp") == ("stamp", f"Stamping turned on for {app}: --stamp")
    assert builds.only_cause() == ("stamp", f"Stamping turned off for {app}: --nostamp")


def test_a_transition_names_its_rule(builds):
    builds.write("BUILD", 'load("//tools:image.bzl", "image")\n'
                          f'image(name = "image", contents = ["//{ACME}log"])\n')
    assert builds.only_cause() == (
        "configuration", "A transition on //:image builds 1 target a second time")


def test_a_history_knows_the_option_and_the_old_name(builds):
    bazel, bzwhy = builds.bazel, builds.bzwhy
    where = {"cwd": bazel.workspace, "env": {"PATH": f"{bazel.launcher.parent}:/usr/bin:/bin"}}
    command = ["bazel", "test", f"//{ACME}log", "//py:all"]
    bzwhy.run("bazel", "clean", **where)
    bzwhy.run(*command, **where)
    bzwhy.run(*command, "--java_language_version=17", **where)
    (cause,) = bzwhy.json(**where)["causes"]
    assert "--java_language_version=17" in cause["title"] and cause["spawns"] == 1
    bazel.edit("py/BUILD", 'name = "text_test"', 'name = "words_test"')
    bzwhy.run(*command, "--java_language_version=17", **where)
    assert "It has the sources of //py:text_test" in bzwhy.text(**where)


def test_c_targets_and_globs(bazel, bzwhy, tmp_path):
    workspace = bazel("9.0.0")
    for name in ("words", "lines"):
        (workspace.workspace / name).mkdir()
        (workspace.workspace / name / "a.c").write_text(f"int {name};\n")
        (workspace.workspace / name / "a.h").write_text(f"extern int {name};\n")
        (workspace.workspace / name / "BUILD").write_text(
            'load("@rules_cc//cc:defs.bzl", "cc_library")\n'
            f'cc_library(name = "{name}", srcs = glob(["*.c"]), hdrs = ["a.h"], deps = [],\n'
            '           visibility = ["//visibility:public"])\n')
    workspace.edit("app/BUILD", "deps = [", 'deps = ["//words", ')
    builds = Builds(workspace, bzwhy, tmp_path, ["build", "//app", "//lines"])
    builds.write("words/größe 2.c", "int size;\n")
    assert builds.only_cause() == ("source", "Input added: words/größe 2.c")
    workspace.edit("words/BUILD", "deps = [", 'deps = ["//lines"')
    assert builds.only_cause() == ("dependency", "//words:words gained a dep on //lines:lines")
    workspace.edit("words/BUILD", 'name = "words"', 'name = "terms"')
    workspace.edit("app/BUILD", '"//words"', '"//words:terms"')
    assert builds.only_cause() == ("dependency", "Target renamed: //words:words → //words:terms")
    (workspace.workspace / "words/a.c").rename(workspace.workspace / "words/b.c")
    assert builds.only_cause() == ("source", "File moved: words/a.c → words/b.c")
