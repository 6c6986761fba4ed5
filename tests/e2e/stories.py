"""Rebuilds as users meet them. Each starts with the sample workspace built."""

import time
from typing import NamedTuple

from harness import append, git

TARGETS = ("//app", "//gen:manual")
STORIES = []


class Expected(NamedTuple):
    kind: str
    names: str  # in the cause's title
    says: str = ""  # anywhere in the cause


class Actor:
    """`start` runs a Bazel command, with the recorder or without."""

    def __init__(self, bazel, start):
        self.bazel, self.start = bazel, start
        self.workspace = bazel.workspace
        self.seconds = 0
        self.edits = 0

    def __call__(self, *args, timed=True, **options):
        began = time.monotonic()
        done = self.start(*args, **options)
        if timed:
            self.seconds = time.monotonic() - began
        return done

    def build(self, *flags, **options):
        return self("build", *flags, *TARGETS, **options)

    def append(self, name, text):
        append(self.workspace / name, text)

    def edit(self, name):
        self.edits += 1
        self.append(name, f"static const int edit_{self.edits} __attribute__((used)) = 1;")

    def git(self, *args):
        git(self.workspace, self.bazel.env, *args)


def story(applies=lambda bazel: True):
    def add(act):
        act.applies = applies
        STORIES.append(act)
        return act
    return add


def has_builtin_c_rules(bazel):
    """The sample workspace's stand-ins for later releases call gcc, and list no headers."""
    return bazel.major <= 7


@story()
def run_drops_a_typed_copt(user):
    user("build", "-c", "opt", "--copt=-march=ivybridge", "//app")
    user("run", "-c", "opt", "//app")
    return Expected("flag", "-march=ivybridge", "build --copt=-march=ivybridge")


@story()
def a_config_is_added(user):
    user.append(".bazelrc", "build:fast --copt=-O3")
    user.build("--config=fast")
    return Expected("flag", "-O3", "--config=fast")


@story()
def a_line_for_run_alone_in_another_rc_file(user):
    rc = user.bazel.rc.with_name("common.rc")
    original = rc.read_text()
    rc.write_text(original + "run --copt=-DRUNNING\n")
    user("run", "//app")
    rc.write_text(original)
    return Expected("flag", "-DRUNNING", "common.rc")


@story(lambda bazel: bazel.major < 9)
def another_path(user):
    user.build(env={"PATH": user.path + ":/opt/tools"})
    return Expected("env", "PATH", "/opt/tools")


@story()
def an_inherited_variable(user):
    user.build("--action_env=STAGE", env={"STAGE": "one"})
    user.build("--action_env=STAGE", env={"STAGE": "two"})
    return Expected("env", "STAGE", "two")


@story()
def an_edit_beside_harmless_changes(user):
    user.edit("math/sum.c")
    user.build("--jobs=3", "--keep_going", env={"SSH_TTY": "/dev/pts/7", "TERM": "dumb"})
    return Expected("source", "math/sum.c")


@story()
def a_header_and_later_commands_that_do_nothing(user):
    user.edit("base/config.h")
    user.build()
    for _ in range(6 if user.bazel.major >= 8 else 1):  # which keep five profiles
        user.build(timed=False)
    user("query", "//app", timed=False)
    return Expected("source", "base/config.h")


@story()
def a_query_finds_the_edit_first(user):
    user.edit("text/words.c")
    user("query", "//text:all")
    user.build()
    return Expected("source", "text/words.c")


@story()
def the_input_of_a_genrule(user):
    user.append("gen/banner.in", "more")
    user.build()
    return Expected("source", "gen/banner.in")


@story()
def other_targets_were_built_in_between(user):
    user("build", "--copt=-DOTHER", "//gen:banner")
    user.edit("app/main.c")
    user.build()
    return Expected("source", "app/main.c")


@story()
def a_part_was_built_with_another_flag(user):
    user("build", "--copt=-DPART", "//text:words")
    user("build", "//gen:banner")
    user.build()
    return Expected("flag", "-DPART")


@story()
def another_mode(user):
    user.build("-c", "dbg")
    return Expected("configuration", "dbg")


@story()
def back_to_a_mode_after_an_edit(user):
    user.edit("math/stats.c")
    user.build("-c", "dbg")
    user.build()
    return Expected("source", "math/stats.c")


@story()
def a_define_that_a_select_reads(user):
    user.build("--define=math=fast")
    return Expected("flag", "fast", "--define=math=fast")


@story(has_builtin_c_rules)
def another_compiler(user):
    wrapper = user.workspace.parent / "other-gcc"
    wrapper.write_text('#!/bin/sh\nexec gcc "$@"\n')
    wrapper.chmod(0o755)
    user.build(env={"CC": str(wrapper)})
    return Expected("toolchain", "other-gcc")


@story()
def a_new_revision_is_stamped(user):
    (user.workspace / "REVISION").write_text("2.0\n")
    user.build()
    return Expected("stamp", "stable-status.txt")


@story()
def a_test_gets_an_argument(user):
    user("test", "//tests:app_test")
    user("test", "--test_arg=--verbose", "//tests:app_test")
    return Expected("flag", "--verbose")


@story()
def an_output_was_deleted(user):
    next(user.workspace.glob("bazel-out/*fastbuild/*/gen/banner.txt")).unlink()
    user.build()
    return Expected("same_key", "")


@story()
def more_edits_than_the_log_lists(user):
    sources = [*user.workspace.glob("[abmt]*/*.[ch]")]
    assert len(sources) > 10
    for source in sources:
        source.write_text("/* reformatted */\n" + source.read_text())
    user.edit("math/dot.c")
    user.build()
    return Expected("source", "files", "math/dot.c")


@story()
def another_branch(user):
    user.append(".gitignore", "bazel-*")
    user.git("init", "-qb", "main")
    user.git("add", ".")
    user.git("commit", "-qm", "All")
    user.git("checkout", "-qb", "topic")
    user.edit("base/log.c")
    user.git("commit", "-qam", "Log")
    user.build()
    time.sleep(1)  # the reflog has whole seconds
    user.git("checkout", "-q", "main")
    user.build()
    return Expected("source", "topic and main", "base/log.c")


@story()
def a_clean(user):
    user("clean")
    user.build()
    return Expected("output_base", "bazel clean")


@story()
def an_edit_while_the_server_was_down(user):
    user("shutdown")
    name = "math/vec.h" if has_builtin_c_rules(user.bazel) else "math/sum.c"
    user.edit(name)
    user.build()
    return Expected("source", name)
