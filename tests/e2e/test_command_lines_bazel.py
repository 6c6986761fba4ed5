"""We read command lines and rc files without Bazel. This holds our reading against its own."""

import json

import pytest
from harness import BZWHY, require, run

pytestmark = pytest.mark.bazel

RC = r"""
common --enable_platform_specific_config
build --copt=build --define k=1 --enable_platform_specific_config
build:linux --copt=linux
build:macos --copt=macos
test --copt=test --test_arg 'two words'
run --copt=run
build:a --copt=a1 --config=b --copt=a2 -c dbg
test:a --copt=test-a
build:b --copt="b\"#" --copt=b\ 2 \
  --linkopt -lm   # --copt=comment
build:c --copt='it\'s' --copt=x#y
import %workspace%/more.rc
try-import %workspace%/missing.rc
"""
COMMANDS = [
    "build //:a",
    "build -c opt --copt -O2 --keep_going //:a --copt=last",
    "build --config=a //:a --config c",
    "build --compilation_mode opt --config=a -- //:all -//:b",
    "build --flaky_test_attempts 3 --jobs 2 --stamp //:a --nostamp",
    "build --experimental_profile_include_primary_output --config=b //:a",
    "build --repo_env A=1 --repo_env B=2 --action_env C --define k=2 //:b",
    "build --remote_default_exec_properties a=1 --remote_default_exec_properties b=2 //:a",
    "build --experimental_strict_action_env --strip never --force_pic=no //:a",
    "build --noenable_platform_specific_config -k //:a",
    "test --config=a --test_env X=1 -t- --runs_per_test 2 //:a",
    "coverage --config=a //:a",
    "run --config=b //:a -- --copt=for-the-program",
]
QUERIES = ["cquery --config=a //:a", "aquery --config=a //:a"]
PROJECT = """
project = {
    "configs": {"usual": ["--define=project=usual"], "other": ["--define=project=other"]},
    "default_config": "usual",
}
"""
PROJECT_COMMANDS = ["build //project:a", "build --scl_config=other //project:a",
                    "build --noenforce_project_configs //project:a"]
# Bazel reports these under the name that its own release prefers.
OLD_NAMES = {"experimental_strict_action_env": "incompatible_strict_action_env",
             "experimental_repository_disable_download": "repository_disable_download"}
ALWAYS_COMPARED = {"copt", "define", "linkopt", "compilation_mode", "test_arg"}
BOOLEANS = {"true": "1", "yes": "1", "false": "0", "no": "0"}


def our_reading(bazel, words):
    tool = BZWHY.parent / "tests/print_invocation"
    require(tool.exists(), "a build with -DBZWHY_TESTS=ON")
    printed = run([tool, bazel.version, *words], bazel.env, cwd=bazel.workspace).stdout
    values = {}
    for line in printed.splitlines():
        kind, name, value = line.split("\t")
        earlier = values.get(name, []) if kind == "repeats" else []
        values[name] = [*earlier, BOOLEANS.get(value, value)]
    return values


def bazels_reading(bazel, words):
    path = bazel.workspace.parent / "events.json"
    path.unlink(missing_ok=True)
    bazel.run(words[0], f"--build_event_json_file={path}", "--nobuild", *words[1:], status=None)
    events = [json.loads(line) for line in path.read_text().splitlines()]
    canonical = [event["structuredCommandLine"] for event in events
                 if event["id"].get("structuredCommandLine", {}).get("commandLineLabel")
                 == "canonical"][-1]
    values = {"target": next(child["pattern"]["pattern"] for child in events[0]["children"]
                             if "pattern" in child)}
    for section in canonical["sections"]:
        if section["sectionLabel"] == "command options":
            for option in section["optionList"]["option"]:
                name, value = option["optionName"], option.get("optionValue", "")
                values.setdefault(OLD_NAMES.get(name, name), []).append(BOOLEANS.get(value, value))
    return values


@pytest.mark.parametrize("version", ["6.5.0", "7.7.1", "8.7.0", "9.0.0"])
def test_we_read_commands_as_bazel_does(bazel, version):
    bazel = bazel(version)
    files = {
        ".bazelrc": (bazel.workspace / ".bazelrc").read_text() + RC,
        "more.rc": "build --copt=imported\r\n",
        "../home/.bazelrc": "build --copt=home\nbuild:a --copt=home-a",
        "BUILD": 'filegroup(name = "a")\nfilegroup(name = "b")',
        "project/BUILD": 'filegroup(name = "a")',
        "project/PROJECT.scl": PROJECT,
    }
    (bazel.workspace / "project").mkdir()
    for name, text in files.items():
        (bazel.workspace / name).write_text(text)

    for command in COMMANDS + QUERIES + (PROJECT_COMMANDS if bazel.major >= 9 else []):
        ours, theirs = our_reading(bazel, command.split()), bazels_reading(bazel, command.split())
        names = (set(ours) | ALWAYS_COMPARED) - {"config"}
        if command in QUERIES:
            names.remove("target")
        assert {name: ours.get(name) for name in names} == {
            name: theirs.get(name) for name in names}, command
