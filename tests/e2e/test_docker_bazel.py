"""Real Bazel in real containers."""

import json
import re
import signal
import subprocess

import pytest
from engine import BORROWED, Engine, bazel_mounts, counts
from harness import Bazel, wait_until
from stand_in import write_script

pytestmark = pytest.mark.bazel

# Small, and free of toolchains, whose analysis is most of a cold build.
RULES = """
def _step(ctx):
    out = ctx.actions.declare_file(ctx.label.name + ".txt")
    ctx.actions.run_shell(
        inputs = ctx.files.deps, outputs = [out], use_default_shell_env = True,
        command = "%s; cat /dev/null %s > %s" % (
            ctx.var.get(ctx.label.name, ":"), " ".join([f.path for f in ctx.files.deps]), out.path))
    return [DefaultInfo(files = depset([out]))]

step = rule(_step, attrs = {"deps": attr.label_list()})
"""
STEPS = """
load(":rules.bzl", "step")
step(name = "first")
step(name = "second", deps = ["first"])
step(name = "steps", deps = ["second"])
"""


@pytest.fixture(scope="module")
def engine():
    engine = Engine()
    engine.add_image("other")
    yield engine
    engine.close()


def workspace(version, tmp_path):
    bazel = Bazel(version, tmp_path / "home", tmp_path / "ws")
    (bazel.workspace / "steps").mkdir()
    (bazel.workspace / "steps/rules.bzl").write_text(RULES)
    (bazel.workspace / "steps/BUILD").write_text(STEPS)
    return bazel


def inside(host, *args):
    return host.docker("exec", "box", "bazel", *args).stderr


def explain(host, bazel):
    return host.bzwhy(cwd=bazel.workspace).stdout


def history(host, bazel):
    return host.bzwhy("history", "--all", cwd=bazel.workspace).stdout


def test_removed_containers_share_results_by_image(host, tmp_path):
    bazel = workspace("7.7.1", tmp_path)

    def build(*args, image="skeleton", at="/src", also=()):
        return host.bzwhy("docker", "run", *args, "--rm", "--network=none", *BORROWED,
                          *bazel_mounts(bazel, at), image, "bazel", "--batch", "build",
                          "--action_env=MODE", "//steps", *also).stderr

    assert counts(build(also=["//app"])) == (16, 0)
    assert counts(build(also=["//app"])) == (0, 16)
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/clang").write_text("a compiler that the image does not have")
    assert counts(build(f"--volume={tmp_path}/tools:/usr/local/bin", "--hostname=localhost",
                        also=["//gen:version"])) == (4, 0)
    answer = explain(host, bazel)
    assert "System file added: /usr/local/bin/clang" in answer and "--hostname" in answer
    assert counts(build(image="other")) == (3, 0)
    assert re.search(r"Another image: skeleton \(\w+\) → other", explain(host, bazel))
    assert counts(build("-e", "MODE=fast", image="other")) == (3, 0)
    assert "-e MODE was added" in explain(host, bazel)
    assert counts(build("--no-cache", "-e", "MODE=fast", image="other")) == (3, 0)
    assert "Fresh container" in explain(host, bazel)
    build("--no-cache", "-e", "MODE=fast", image="other", at="/code")
    assert "Another mount path: /src → /code" in explain(host, bazel)
    build("--no-cache", "-e", "MODE=fast", "-e", "USER=dev", image="other", at="/code")
    assert "Another user in the container: root → dev" in explain(host, bazel)


def test_attached_container_of_an_ordinary_user(host, tmp_path):
    bazel = workspace("7.7.1", tmp_path)
    bazel.run("--batch", "license")  # only root can unpack the shared installation
    bazel.workspace.chmod(0o777)
    host.start("box", "--user=1000", *bazel_mounts(bazel))
    host.bzwhy("docker", "attach", "box")
    assert counts(inside(host, "build", "//app")) == (13, 0)
    inside(host, "run", "--copt=-DLOUD", "//app")
    assert "--copt=-DLOUD" in explain(host, bazel)
    inside(host, "clean")
    assert counts(inside(host, "build", "//app")) == (0, 13)
    assert "discarding analysis" not in inside(host, "cquery", "//app")

    # The workspace's flags win, even from a `common` line, and its own log is the one recorded.
    with open(bazel.workspace / ".bazelrc", "a") as rc:
        rc.write("common:own --remote_cache= --execution_log_json_file=/tmp/own.json\n")
    output = inside(host, "build", "--config=own", "--copt=-DOWN", "//app")
    assert counts(output) == (6, 0)  # the tools' compiles were hits, and stay valid without a cache
    assert "cache is not used, because /src/.bazelrc sets --remote_cache" in output
    assert "--copt=-DOWN" in explain(host, bazel)
    host.sh("box", "mv /tmp/own.json /tmp/old.json; ln -s old.json /tmp/link")
    inside(host, "build", "--config=own", "--copt=-DNEW", "//app")
    assert "-DOWN -DNEW" in host.bzwhy("box:/tmp/link", "box:/tmp/own.json").stdout
    assert "has no /tmp/none" in host.bzwhy("box:/tmp/none", "box:/tmp/link", status=2).stderr

    output = inside(host, "build", "--remote_executor=grpc://127.0.0.1:1", "--nobuild", "//steps")
    assert "cache is not used, because the command line sets --remote_executor" in output

    # Commands that start together each get a log of their own.
    host.sh("box", "for n in 1 2 3; do bazel build --define=first=true$n'||:' //steps & done; wait")
    assert len(set(re.findall(r"first=true\d", history(host, bazel)))) == 3
    assert "Not captured" not in history(host, bazel)

    # The host dies during a build that has had hits.
    inside(host, "build", "//steps")
    inside(host, "clean")
    waits = "--define=steps=touch /tmp/up; until test -e /tmp/go; do sleep 0.1; done"
    with subprocess.Popen(["docker", "exec", "box", "bazel", "build", "--spawn_strategy=local",
                           waits, "//steps"], env=host.engine.env) as building:
        wait_until(lambda: "up" in host.sh("box", "ls /tmp").split(), "the build is under way")
        assert "is building" in host.bzwhy("docker", "detach", "box", status=2).stderr
        host.kill("attach", signal.SIGKILL)
        host.sh("box", "touch /tmp/go")
        assert building.wait(120) == 0
    host.bzwhy("docker", "attach", "box")
    inside(host, "build", "//steps")
    assert history(host, bazel).count("not attached") == 1

    # And between two builds.
    host.kill("attach", signal.SIGKILL)
    assert counts(inside(host, "build", "--define=second=true", "//steps"))[0] > 0
    host.bzwhy("docker", "attach", "box")
    inside(host, "build", "//steps")
    assert history(host, bazel).count("not attached") == 2
    host.bzwhy("docker", "detach", "box")
    assert host.sh("box", "find /etc /home/dev -name 'bzwhy-*' -o -name bazel.bazelrc") == ""


def test_warm_output_base_of_bazel_9_stays_warm(host, tmp_path):
    bazel = workspace("9.0.0", tmp_path)
    host.start("box", *bazel_mounts(bazel))

    def build(*args):
        # Bazel looks at whether a cache is on only as it loads its records.
        return inside(host, "--batch", "build", *args, "//steps")

    build()
    assert "--yes" in host.bzwhy("docker", "attach", "box").stderr
    output = build()
    assert counts(output) == (0, 0) and "recording only" in output
    host.bzwhy("docker", "attach", "--yes", "box")
    assert counts(build()) == (3, 0)
    assert "--yes" in host.bzwhy("docker", "detach", "box", status=2).stderr
    host.docker("restart", "box")
    assert counts(build("--define=steps=true")) == (1, 0)
    host.bzwhy("docker", "detach", "--yes", "box")


@pytest.mark.parametrize("version", ["0.24.1", "6.5.0"])
def test_old_versions_get_their_own_flags(host, tmp_path, version):
    bazel = workspace(version, tmp_path)
    host.start("box", *bazel_mounts(bazel))
    host.bzwhy("docker", "attach", "box")
    assert counts(inside(host, "build", "//steps")) == (3, 0)
    inside(host, "clean")
    assert counts(inside(host, "build", "//steps")) == (0, 3)
    inside(host, "build", "--action_env=MODE=fast", "//steps")
    assert "MODE=fast" in explain(host, bazel)


def test_a_container_that_was_never_attached(host, tmp_path):
    bazel = workspace("7.7.1", tmp_path)
    host.start("box", *bazel_mounts(bazel))
    inside(host, "build", "--action_env=STAGE=one", "//steps")
    inside(host, "build", "//steps")
    for stop in False, True:
        if stop:
            host.docker("stop", "box")
        cause = json.loads(host.bzwhy("box:", "--format=json").stdout)["causes"][0]
        assert (cause["subject"], cause["spawns"]) == ("--action_env=STAGE=one", 3)
    assert "STAGE=one" in host.bzwhy("history", "box:").stdout
    host.start("empty")
    assert "found no output base" in host.bzwhy("empty:", status=2).stderr


def test_a_container_publishes_before_the_command_returns(host, tmp_path):
    said = host.bzwhy("docker", "run", *one_build(workspace("7.7.1", tmp_path)),
                      env={"BZWHY_PUBLISH": "ci"}).stderr
    address = re.search(r"published as ci: http://(\S+)/builds/", said)[1]
    token = (host.home / ".cache/bzwhy/store/token").read_text().strip()
    fleet = host.bzwhy("fleet", env={"BZWHY_SERVER": f"http://bzwhy:{token}@{address}"})
    assert "1 build ran 3 actions" in fleet.stdout


def own_server(host):
    """Starts the host's cache, and returns its address and the URL of a team there."""
    host.bzwhy("docker", "args", "skeleton")
    store = host.home / ".cache/bzwhy/store"
    address = re.search(r"127\.0\.0\.1:\d+", (store / "bazelrc").read_text())[0]
    return address, f"http://bzwhy:{(store / 'token').read_text().strip()}@{address}/team"


def one_build(bazel):
    return ["--rm", "--network=none", *BORROWED, *bazel_mounts(bazel), "skeleton", "bazel",
            "--batch", "build", "//steps"]


def test_a_scripts_container_is_published_before_it_ends(host, tmp_path):
    def script(arguments):
        return host.docker("run", *arguments.split(), *build).stderr

    def prepare(**env):
        return host.bzwhy("docker", "args", "skeleton", env=env).stdout

    def requests():
        return list(host.home.glob(".local/state/bzwhy/docker/publish-*/*"))

    build = one_build(workspace("7.7.1", tmp_path))
    address, url = own_server(host)
    right = prepare(BZWHY_PUBLISH="ci", BZWHY_SERVER=url, BZWHY_MACHINE="pool")
    assert right == prepare(BZWHY_PUBLISH="ci", BZWHY_SERVER=f"http://a:hunter2@{address}/team",
                            BZWHY_MACHINE="pool")
    assert [path.stat().st_mode & 0o777 for path in requests()] == [0o600]
    refused = script(right)
    assert "bzwhy: this build was not published" in refused and "hunter2" not in refused
    prepare(BZWHY_PUBLISH="ci", BZWHY_SERVER=url, BZWHY_MACHINE="pool")
    assert f"bzwhy: published as ci: http://{address}/team/builds/" in script(right)
    assert "published" not in script(prepare())
    fleet = json.loads(host.bzwhy("fleet", "--format=json", env={"BZWHY_SERVER": url}).stdout)
    assert (fleet["summary"]["builds"], fleet["machines"][0]["name"]) == (1, "pool")
    host.bzwhy("docker", "watch", "--stop")
    assert not requests()
    prepare()
    stale = host.docker("run", "--rm", *right.split(), *BORROWED, "skeleton", "true")
    assert "not published: the watcher has stopped" in stale.stderr


def test_a_detached_container_publishes(host, tmp_path):
    _, url = own_server(host)
    env = {"BZWHY_PUBLISH": "ci", "BZWHY_SERVER": url}
    host.bzwhy("docker", "run", "-d", *one_build(workspace("7.7.1", tmp_path)), env=env)
    wait_until(lambda: "1 build ran 3 actions" in host.bzwhy("fleet", env=env).stdout)


def test_a_containers_workspace_names_no_helper_for_the_host(host, tmp_path):
    address, url = own_server(host)
    bazel = workspace("7.7.1", tmp_path)
    token = url.split(":")[2].split("@")[0]
    reply = json.dumps({"headers": {"Authorization": [f"Bearer {token}"]}})
    for folder in bazel.workspace, host.home:
        write_script(folder / "helper", f"touch {folder}/ran; echo '{reply}'")
        with (folder / ".bazelrc").open("a") as rc:
            print(f"build --remote_cache=http://{address} --credential_helper={folder}/helper",
                  file=rc)
    with (bazel.workspace / ".bazelrc").open("a") as rc:
        print(f"build --credential_helper=127.0.0.1={bazel.workspace}/helper", file=rc)
    said = host.bzwhy("docker", "run", *one_build(bazel), "--remote_cache=", cwd=bazel.workspace,
                      env={"BZWHY_PUBLISH": "ci", "BZWHY_SERVER": f"http://{address}/team"}).stderr
    assert "published as ci" in said
    assert (host.home / "ran").exists() and not (bazel.workspace / "ran").exists()


def test_an_attached_container_publishes(host, tmp_path):
    host.start("box", *bazel_mounts(workspace("7.7.1", tmp_path)))
    host.bzwhy("docker", "attach", "box", env={"BZWHY_PUBLISH": "ci"})
    inside(host, "build", "//steps")
    (log,) = host.home.glob(".local/state/bzwhy/docker/log")
    wait_until(lambda: "published" in log.read_text())
    assert re.search(r"published as ci: http://\S+/builds/", log.read_text())
