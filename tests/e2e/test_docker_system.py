"""Containers of one image share results only where their system files are the same."""

import re

import pytest
from engine import BORROWED, bazel_mounts, counts
from harness import Bazel, run
from system_workspace import BUILD, OUTPUT, add_package, blamed, expected, install

pytestmark = pytest.mark.bazel


@pytest.fixture
def bazel(tmp_path):
    bazel = Bazel("7.7.1", tmp_path / "home", tmp_path / "ws")
    add_package(bazel)
    return bazel


def explain(host, bazel):
    """Both the history and the cache must give the same answer."""
    recorded = blamed(host.bzwhy("--format=json", cwd=bazel.workspace).stdout)
    assert recorded == blamed(host.bzwhy("cache", "misses", "--format=json").stdout)
    return recorded


def test_removed_containers_that_install_or_mount_files(host, bazel, tmp_path):
    def build(script, *mounts, image="skeleton", **versions):
        done = host.bzwhy("docker", "run", "--rm", "--network=none", *BORROWED,
                          *(mounts or ["--tmpfs=/usr/local:exec"]), *bazel_mounts(bazel),
                          image, "sh", "-c",
                          f"{script}\nbazel --batch {' '.join(BUILD)} && cat {OUTPUT}")
        assert done.stdout == expected(**versions)
        return counts(done.stderr)[0]

    assert build(install()) == 5
    assert build(install(header=2), header=2) == 4
    assert explain(host, bazel) == ["changed: /usr/local/include/libfoo.h"]
    assert build(install() + "echo > /usr/local/include/unrelated.h") == 2  # the genrules

    # The same files again, but mounted, and in an image that differs only in its Id.
    (tmp_path / "local").mkdir()
    run(["sh", "-c", install(prefix=tmp_path / "local")], bazel.env)
    host.docker("import", "--change=ENV PATH=/opt/bin:/usr/bin:/bin", "--change=LABEL built=later",
                host.engine.folder / "images/skeleton.tar", "again")
    first, again = host.docker("inspect", "--format={{.Id}}", "skeleton", "again").stdout.split()
    assert first != again
    assert build("", f"--volume={tmp_path}/local:/usr/local", image="again") == 0

    # A library that only the link's parameter file leads to.
    run(["sh", "-c", install(library=2, prefix=tmp_path / "local")], bazel.env)
    assert build(install(), "--tmpfs=/usr/local:exec", f"--volume={tmp_path}/local/lib:/mnt/sdk",
                 library=2) == 3


def test_files_that_change_in_an_attached_container(host, bazel):
    def build(script, **versions):
        host.sh("box", script + "bazel clean")
        ran, _ = counts(host.docker("exec", "box", "bazel", *BUILD).stderr)
        assert host.sh("box", f"cat {OUTPUT}") == expected(**versions)
        return ran

    host.start("box", "--tmpfs=/usr/local:exec", *bazel_mounts(bazel))
    host.bzwhy("docker", "attach", "box")
    assert build(install()) == 5
    assert build(install(library=2), library=2) == 3
    assert explain(host, bazel) == ["changed: /usr/local/lib/libfoo.a"]
    assert build(install(program=2), program=2) == 3
    assert build(install()) == 0
    assert build("cp /usr/bin/true /usr/local/bin/clang;") == 3  # the compiles run gcc
    assert explain(host, bazel) == ["added: /usr/local/bin/clang"]


def test_results_under_the_prefix_of_the_first_release_still_hit(host, bazel):
    def build():
        host.sh("box", "bazel clean")
        return host.docker("exec", "box", "bazel", "build", "--announce_rc", "//app").stderr

    host.start("box", *bazel_mounts(bazel))
    host.bzwhy("docker", "attach", "--prefix=elsewhere", "box")
    tools = re.search(r"--remote_cache=\S+/(\w+)", build())[1]
    image = host.docker("inspect", "--format={{slice .Id 7 39}}-{{.Architecture}}", "skeleton")
    host.bzwhy("docker", "attach", f"--prefix=docker/{image.stdout.strip()}/{tools}", "box")
    assert counts(build()) == (13, 0)
    host.bzwhy("docker", "attach", "box")
    assert counts(build()) == (0, 13)
