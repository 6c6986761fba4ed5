"""The machine's own builds, with the printed set-up, while its system files change."""

import os

import pytest
from engine import counts
from harness import BZWHY, Bazel, require, run
from system_workspace import BUILD, OUTPUT, add_package, blamed, expected, install

pytestmark = pytest.mark.bazel


class Machine:
    """A cache and a Bazel that see a folder of the test's at /usr/local."""

    def __init__(self, serve, tmp_path):
        require(os.geteuid() == 0, "root, for a mount namespace")
        self.local = tmp_path / "local"
        self.local.mkdir()
        self.inside = ["unshare", "--mount", "sh", "-c",
                       f'mount --bind {self.local} /usr/local && exec "$@"', "sh"]
        self.bazel = Bazel("7.7.1", tmp_path / "home", tmp_path / "ws")
        add_package(self.bazel)
        self.server = serve(launcher=self.inside)
        with open(self.bazel.workspace / ".bazelrc", "a") as rc:
            rc.write(self.server.printed)

    def run(self, *command, **options):
        return run([*self.inside, *command], self.bazel.env, cwd=self.bazel.workspace, **options)

    def misses(self):
        return blamed(self.server.cache("misses", "--format=json"))

    def install(self, **versions):
        self.run("sh", "-c", install(**versions))

    def build(self, *flags, **versions):
        """Builds from clean, and checks the output. Returns how many actions ran."""
        self.run(self.bazel.launcher, "clean")
        ran, _ = counts(self.run(self.bazel.launcher, *BUILD, *flags).stderr)
        assert (self.bazel.workspace / OUTPUT).read_text() == expected(**versions)
        return ran


@pytest.fixture
def machine(serve, tmp_path):
    machine = Machine(serve, tmp_path)
    yield machine
    machine.bazel.close()


def test_results_follow_the_system_files_behind_them(machine):
    machine.install()
    assert machine.build() == 5
    machine.install()
    assert machine.build() == 0

    machine.install(header=2)
    assert machine.build(header=2) == 4  # all but the other compile
    assert machine.misses() == ["changed: /usr/local/include/libfoo.h"]
    machine.install(library=2)
    assert machine.build(library=2) == 3
    machine.install(program=2)
    assert machine.build(program=2) == 3

    # Each system has kept its results, also over a restart.
    machine.server.stop()
    machine.server.start()
    machine.install(header=2)
    assert machine.build(header=2) == 0
    machine.install()
    assert machine.build(f"--remote_cache={machine.server.url()}") == 0

    (machine.local / "include/unrelated.h").write_text("int unrelated;\n")
    assert machine.build() == 2  # the genrules
    (machine.local / "include/sysexits.h").write_text("#define EX_USAGE 7\n")
    assert machine.build(f"--remote_cache={machine.server.url()}", usage=7) == 4
    assert machine.misses() == ["added: /usr/local/include/sysexits.h"]


def test_a_recorded_test_that_fails_on_the_new_system_is_not_called_flaky(machine):
    def record(*command, **options):
        path = f"PATH={machine.bazel.launcher.parent}:/usr/bin:/bin"
        return machine.run("env", path, BZWHY, *command, **options).stdout

    test = ["bazel", "test", "--test_env=PATH=/usr/local/bin:/usr/bin:/bin", "//local:check"]
    machine.install()
    record(*test)
    machine.install(program=2)
    record("bazel", "clean")
    record(*test, status=3)
    assert blamed(record("--format=json")) == ["changed: /usr/local/bin/greet"]
