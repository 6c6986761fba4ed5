"""The changes that can be made to the Java, protobuf and Python workspace, on Bazel 7."""

from pathlib import Path

from change import Change, Place, Project
from harness import Bazel
from polyglot import DEPLOY_JAR, VERSION, Polyglot
from rows import FLAG, edit, free, typed, variable

ACME = "java/com/acme"


def javac(name: str, place: Place, value: str, words: str, jar: str = "") -> Change:
    """The compiler's options are in a param file."""
    return Change(name, place, ("", value), rf"^input \S*/{jar}\S*\.jar-0.params .*", FLAG, words,
                  "^param_file.*Javac")


COMMANDS_AND_OPTIONS = [
    Change("command", Place.COMMAND,
           (f"test //... {DEPLOY_JAR}", "build //...", f"run //{ACME}/app", "test //py/..."),
           kinds="new_target no_baseline", words=".", weight=2),
    Change("clean", Place.EVENT, ("bazel clean",), kinds="output_base", words="clean",
           symptom="^same_key", forces=".", weight=0.3),
    javac("javacopt", Place.TYPED, "--javacopt=-Xlint:cast", "Xlint:cast"),
    javac("language_version", Place.TYPED, "--java_language_version=17", "java_language_version"),
    typed("protocopt", "--protocopt=--fatal_warnings", trace="^arg --fatal_warnings",
          words="fatal_warnings"),
    typed("stamp", "--stamp", trace=r"^input \S*(?:/|non)(?:_?volatile|redacted)\S*",
          kinds="stamp", words="stamp"),
    javac("rc_javacopt", Place.RC, "build --javacopt=-parameters", "-parameters"),
    variable("test_env", Place.TYPED, "", "--test_env=SHARD=1", called="SHARD"),
    Change("path", Place.SHELL, ("", "PATH=/opt/editor/bin"), r"^env PATH=.*/opt/\w+/bin", "env",
           r"\bPATH\b", weight=0.5),
    free("copt", Place.TYPED, "", "--copt=-DONLY_C", words="ONLY_C"),
    free("touched", Place.EVENT, "touch proto/user.proto py/banner.py"),
]

SOURCES = [
    edit("method_body", f"{ACME}/util/Text.java", "trim", "strip"),
    edit("interface", f"{ACME}/util/Sizes.java", "width", "height"),
    edit("resource", f"{ACME}/core/greeting.txt", "Hello", "Welcome"),
    edit("proto_field", "proto/user.proto", "", "int32 age = 2;"),
    edit("python_library", "py/lib/text.py", "", "LOUD = True"),
    edit("python_tool", "py/banner.py", "banner", "headline"),
    edit("python_test", "py/text_test.py", "", 'assert shout("") == ""'),
    Change("globbed_file", Place.FILE, ("", "Extra.java"), r"^input \S*/Extra\.java", "source",
           "core/Extra.java"),
    Change("moved_file", Place.FILE, ("Helper.java", "Aide.java"),
           r"^input \S*/(?:Helper|Aide)\.java", "source", r"Helper\.java|Aide\.java"),
]

BUILD_FILES = [
    javac("javacopts", Place.FILE, '"-nowarn"', "-nowarn", jar="libcore"),
    Change("jvm_flags", Place.FILE, ("", '"-Xmx90m"'), r"^input \S*/test/GreeterTest .*",
           "generated", "jvm_flags"),
    Change("java_dep", Place.FILE, ("", f', "//{ACME}/log"'), r"^input \S*/liblog\S*", "dependency",
           "acme/log:log"),
    Change("python_dep", Place.FILE, ("", ', "//py/lib:numbers"'), "^input py/lib/numbers.py",
           "dependency source", "lib[:/]numbers"),
    Change("renamed_target", Place.FILE, ("util", "strings"),
           r"^(?:input|output) \S*/lib(?:util|strings)\b", "dependency", "util:(util|strings)",
           makes="lib(util|strings)"),
    Change("transition", Place.FILE, ("", f'image(name = "image", contents = ["//{ACME}/log"])'),
           "^output bazel-out/k8-(?!opt-exec).*-ST-", "configuration", "transition|//:image",
           makes=r"k8-(?!opt-exec).*-ST-|\.image$"),
    free("build_comment", Place.FILE, "", "# The program."),
]


def open_workspace(version: str, home: Path, workspace: Path) -> Bazel:
    assert version == VERSION, f"only Bazel {VERSION} has these rules built in"
    return Polyglot(home, workspace)


PROJECT = Project("polyglot", [*COMMANDS_AND_OPTIONS, *SOURCES, *BUILD_FILES], open_workspace,
                  f"{ACME}/app/app", ["py/banner.txt"])
