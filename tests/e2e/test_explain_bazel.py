"""Makes everyday mistakes with real Bazel, and applies the printed fixes as printed."""

import pytest
from harness import append

pytestmark = pytest.mark.bazel


class Builds:
    def __init__(self, bzwhy, bazel, folder):
        self.bzwhy, self.bazel, self.folder, self.logs = bzwhy, bazel, folder, []

    def run(self, *args, **options):
        """Runs Bazel, and returns the causes of what it did."""
        self.logs.append(self.folder / f"{len(self.logs)}.log")
        self.bazel.run(*args, self.bazel.log_flag(self.logs[-1]), "//app", **options)
        return self.bzwhy.json(*self.logs)["causes"] if len(self.logs) > 1 else None

    def apply(self, cause):
        assert cause["fix"]["bazelrc"]
        append(self.bazel.workspace / ".bazelrc", *cause["fix"]["bazelrc"])


@pytest.mark.parametrize("version", ["0.24.1", "7.7.1", "9.0.0"])
def test_each_fix_is_valid_and_ends_the_rebuilds(bzwhy, bazel, tmp_path, version):
    builds = Builds(bzwhy, bazel(version), tmp_path)
    builds.run("build", "-c", "opt", "--copt=-mtune=generic")
    (cause,) = builds.run("run")
    assert cause["kind"] == "configuration"
    builds.apply(cause)
    assert builds.run("run") == []

    builds.run("build", "--copt=-DGREETING='\"it is #1\"'")
    (cause,) = builds.run("run")
    assert cause["title"].startswith("Compiler flag removed: -DGREETING=")

    flags = "--copt=-O1", "--copt=-DFLAVOUR=\"it's #1\""
    for command, *options in ("build", *flags), ("run",):
        (tmp_path / command).mkdir()
        builds.run(command, *options, f"--build_event_json_file={tmp_path / command}/events")
        (tmp_path / command / "log").write_bytes(builds.logs[-1].read_bytes())
    # Only the commands show that the macro was forgotten.
    assert not bzwhy.json(*builds.logs[-2:])["causes"][0]["fix"]["bazelrc"]
    cause = bzwhy.json(tmp_path / "build", tmp_path / "run")["causes"][0]
    builds.apply(cause)
    builds.run("build")
    assert builds.run("run") == []

    if version != "9.0.0":
        (cause,) = builds.run("build", env={"PATH": "/usr/bin:/bin:/opt/a"})
        assert "PATH gained /opt/a" in cause["title"]
        builds.apply(cause)
        builds.run("build")
        assert builds.run("build", env={"PATH": "/opt/b:/usr/bin:/bin"}) == []

    builds.bazel.run("clean")
    cause = builds.run("build")[0]
    assert cause["kind"] == "same_key"
    builds.apply(cause)
    builds.run("build", "--copt=-DA")
    assert any((bzwhy.home / ".cache/bazel-disk").iterdir())


def test_repeats_orders_dependencies_and_new_files(bzwhy, bazel, tmp_path):
    builds = Builds(bzwhy, bazel("7.7.1"), tmp_path)
    builds.run("build", "--copt=-DA", "--copt=-DB")
    (cause,) = builds.run("build", "--copt=-DB", "--copt=-DA")
    assert "reordered: -DB now comes before -DA" in cause["title"]
    (cause,) = builds.run("build", "--copt=-DB", "--copt=-DA", "--copt=-DB")
    assert cause["title"] == "Compiler flag repeated: -DB"
    builds.run("build")

    (builds.bazel.workspace / "text/extra.c").write_text("int extra;\n")
    builds.bazel.edit("text/BUILD", '"words.c"', '"words.c", "extra.c"')
    (cause,) = builds.run("build")
    assert (cause["kind"], cause["subject"]) == ("source", "text/extra.c")

    builds.bazel.edit("text/BUILD", '"words.c", "extra.c"', '"words.c"')
    (cause,) = builds.run("build")
    assert "removed" in cause["title"] and "extra" in cause["subject"]
