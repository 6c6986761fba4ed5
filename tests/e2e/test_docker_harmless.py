"""Commands that pass in a plain container pass under the relay, and leak nothing."""

import json

import pytest
from engine import BORROWED, bazel_mounts
from harness import Bazel, wait_until
from hazards import BUILD, add_package, upload_options, uploaded_log_bytes

pytestmark = pytest.mark.bazel


def inside(host, *args, **options):
    return host.docker("exec", "box", "bazel", *args, **options).stderr


def latest(host, bazel, count):
    """Waits until the host has that many builds."""
    def runs():
        done = host.bzwhy("history", "--format=json", cwd=bazel.workspace, status=None)
        return json.loads(done.stdout)["runs"] if done.returncode == 0 else []

    wait_until(lambda: len(runs()) == count, "the host has the build")
    return runs()[0]


def hide_folder_from_search(bazel):
    (bazel.workspace / "hazard/BUILD").write_text(BUILD.replace('["folder"]', '["fol" + "der"]'))


def test_hazards_in_an_attached_container(host, tmp_path):
    bazel = Bazel("7.7.1", tmp_path / "home", tmp_path / "ws")
    lock = add_package(bazel.workspace)
    (bazel.workspace / "base/.#log.cc").symlink_to("harmless@host")
    (bazel.workspace / "lib/include").mkdir(parents=True)
    (bazel.workspace / "lib/include/.#lib.h").symlink_to("harmless@host")
    (bazel.workspace / "lib/BUILD").write_text('cc_library(name = "x", includes = [\n"include"])')
    host.start("box", *bazel_mounts(bazel))
    host.bzwhy("docker", "attach", "box")

    lock.symlink_to("dev@host.1234")
    assert "dangling link /src/hazard/folder/.#file" in inside(host, "build", "//hazard:all")
    assert "bzwhy:" not in inside(host, "build", "//hazard:all")
    assert "dangling link" in latest(host, bazel, 2)["gap"]
    lock.unlink()

    events = bazel.workspace / "events.json"
    with upload_options("/src/events.json") as options:
        inside(host, "build", *options, "--action_env=NEW=1", "//hazard:plain")
    assert latest(host, bazel, 3)["reran"] == 1 and uploaded_log_bytes(events) == 0

    host.sh("box", "cd hazard; bazel build --execution_log_json_file=own --action_env=NEW=2 :plain")
    assert latest(host, bazel, 4)["reran"] == 1

    hide_folder_from_search(bazel)
    lock.with_name("other").symlink_to("nowhere")
    inside(host, "build", "--action_env=NEW=3", "//hazard:all", status=36)
    assert "folder/other" in inside(host, "build", "--action_env=NEW=3", "//hazard:all")


@pytest.mark.parametrize("version, options", [("9.0.0", []), ("7.7.1", ["--no-cache"])])
def test_run_repeats_a_bazel_that_it_made_fail(host, tmp_path, version, options):
    bazel = Bazel(version, tmp_path / "home", tmp_path / "ws")
    add_package(bazel.workspace).symlink_to("dev@host.1234")
    hide_folder_from_search(bazel)
    done = host.bzwhy("docker", "run", *options, "--rm", "--network=none", *BORROWED,
                      *bazel_mounts(bazel), "skeleton", "bazel", "run", "//hazard:reads_folder",
                      "--", "36", status=36)
    assert done.stdout == "started\n" and done.stderr.count("again, unrecorded") == 1


def test_a_log_gives_way_when_the_disk_fills(host, tmp_path):
    bazel = Bazel("6.5.0", tmp_path / "home", tmp_path / "ws")
    (bazel.workspace / "fills").mkdir()
    (bazel.workspace / "fills/BUILD").write_text(
        'genrule(name = "fills", outs = ["o"], local = True,'
        ' cmd = "fallocate -l 200M /.bzwhy/logs/filler; sleep 0.5; touch $@")')
    host.start("box", "--cap-add=SYS_ADMIN", *bazel_mounts(bazel))
    host.bzwhy("docker", "attach", "box")
    host.sh("box", "mount -t tmpfs -o size=300m none /.bzwhy/logs")
    inside(host, "build", "//fills")
    assert "nearly full" in latest(host, bazel, 1)["gap"]
