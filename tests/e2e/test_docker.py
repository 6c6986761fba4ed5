"""`bzwhy docker` against a real engine. test_docker_bazel.py has Bazel inside."""

import hashlib
import json
import os
import pty
import re
import signal
import subprocess

import pytest
from engine import BORROWED, Engine
from harness import BZWHY, run, wait_until

# Sends requests of the form METHOD:PATH[:SIZE] where Bazel would, over one connection.
CLIENT = r"""
import hashlib, http.client, re, sys
port, secret = re.search(r"127.0.0.1:(\d+)/(\w+)", open("/.bzwhy/bazelrc").read()).groups()
connection = http.client.HTTPConnection("127.0.0.1", int(port))
for request in sys.argv[1:]:
    method, path, size = (request + ":0").split(":")[:3]
    blob = hashlib.shake_128(b"blob").digest(int(size))
    path = path.replace("SECRET", secret + "/" + "0" * 16)
    path = path.replace("HASH", hashlib.sha256(blob).hexdigest())
    try:
        connection.request(method, path, blob if method == "PUT" else None)
        reply = connection.getresponse()
        body = reply.read()
        print("wrong" if method == "GET" and reply.status == 200 and body != blob else reply.status)
    except OSError:
        connection.close()
        print("refused")
"""
DOCKERFILE = """FROM shell
COPY ask /
RUN --mount=type=secret,id=bazelrc,target=/etc/bazel.bazelrc,mode=0444 ["bash", "/ask"]
"""
# Asks for the empty blob with the rc file's token, under its prefix and under another.
BUILD_CLIENT = rf"""
[[ $(</etc/bazel.bazelrc) =~ bzwhy:([0-9a-f]+)@([0-9.]+):([0-9]+)/([a-z]+) ]] || exit
read -r _ token address port own <<<"${{BASH_REMATCH[*]}}"
for prefix in $own other; do
  exec 3<>/dev/tcp/$address/$port
  printf 'GET /%s/cas/%s HTTP/1.1\r\nHost: cache\r\nAuthorization: Bearer %s\r\n\r\n' \
    $prefix {hashlib.sha256().hexdigest()} $token >&3
  read -r _ status _ <&3 && echo $status >>/answers
done
"""
RUN = ["docker", "run", "--rm", "--network=none", *BORROWED]


@pytest.fixture(scope="module")
def engine():
    engine = Engine()
    engine.add_image("greeter", 'ENTRYPOINT ["echo", "it\'s a", ""]', 'CMD ["default word"]',
                     files={"etc/bazel.bazelrc": "build --copt=-DIMAGE"})
    yield engine
    engine.close()


def ask(host, container, *requests):
    return host.docker("exec", container, "python3", "-c", CLIENT, *requests).stdout.split()


def start_greeter(host, name, *args):
    host.docker("run", "-d", "--name", name, "--network=none", *BORROWED, *args,
                "--entrypoint=sleep", "greeter", "infinity")


def test_run_passes_on_input_output_and_status(host):
    done = host.bzwhy(*RUN, "-iu", "1000", "skeleton", "sh", "-c",
                      "cat; cat /etc/bazel.bazelrc; env >&2; exit 7", input="typed\n", status=7)
    assert done.stdout.startswith("typed\n") and "try-import /.bzwhy/bazelrc" in done.stdout
    assert "PATH=" in done.stderr and "bzwhy" not in done.stderr.lower()
    assert "nowhere" in host.bzwhy(*RUN, "skeleton", "nowhere", status=127).stderr
    assert host.docker("ps", "-aq").stdout == ""


def test_run_keeps_the_entry_point_and_command(host):
    assert host.bzwhy(*RUN, "greeter").stdout == "it's a  default word\n"
    assert host.bzwhy(*RUN, "greeter", "--yes").stdout == "it's a  --yes\n"
    assert host.bzwhy(*RUN, "--entrypoint", "echo", "greeter").stdout == "\n"


def test_run_passes_on_signals(host):
    script = "trap 'exit 9' TERM; echo up; sleep 600 & wait"
    with subprocess.Popen(host.command(*RUN, "skeleton", "sh", "-c", script), env=host.env,
                          stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"up\n"
        process.terminate()
        assert process.wait(60) == 9


def test_run_passes_on_the_terminal(host):
    ours, theirs = pty.openpty()
    script = "trap 'exit 5' INT; test -t 0 && echo terminal; sleep 600 & wait"
    with subprocess.Popen(host.command(*RUN, "-it", "skeleton", "sh", "-c", script), env=host.env,
                          stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"terminal" not in shown:
            shown += os.read(ours, 100)
        os.write(ours, b"\x03")
        assert process.wait(60) == 5
    os.close(ours)


def test_relay_needs_nothing_from_the_image(host):
    # Without the borrowed /usr there is no libc, and the relay is the only program to run.
    done = host.bzwhy("docker", "run", "--rm", "--network=none", "skeleton", "/.bzwhy-start/relay",
                      status=1)
    assert done.stderr == "This program is started by `bzwhy docker` on the host.\n"


def test_read_only_container_runs_without_bzwhy(host):
    done = host.bzwhy(*RUN, "--read-only", "greeter", "x")
    assert done.stdout == "it's a  x\n" and "read-only" in done.stderr


def test_args_serve_a_script_and_survive_a_restart(host):
    arguments = host.bzwhy("docker", "args", "skeleton").stdout
    assert re.fullmatch(r"[-\w=./: ]+\n", arguments)
    host.start("box", *arguments.split())
    for _ in range(2):
        wait_until(lambda: "sleep" in host.sh("box", "cat /proc/[0-9]*/comm"), "it has started")
        assert ask(host, "box", "PUT:/SECRET/cas/HASH:5") == ["200"]
        host.docker("restart", "--time=10", "box")
    host.bzwhy("docker", "watch", "--stop")
    assert not host.processes("watch")


def test_args_serve_an_image_build(host, tmp_path):
    host.engine.add_image("shell", programs=["/bin/bash"])
    (tmp_path / "context").mkdir()
    (tmp_path / "context/Dockerfile").write_text(DOCKERFILE)
    (tmp_path / "context/ask").write_text(BUILD_CLIENT)
    arguments = host.bzwhy("docker", "args", "--build", "--prefix=app").stdout
    assert host.bzwhy("docker", "args", "--build", "--prefix=app").stdout == arguments
    run(["docker", "build", *arguments.split(), "-t", "built", tmp_path / "context"],
        {**host.engine.env, "DOCKER_BUILDKIT": "1"})
    look = 'echo $(</answers); test ! -s /etc/bazel.bazelrc'
    assert host.docker("run", "--rm", "built", "bash", "-c", look).stdout == "200 403\n"


def test_detach_leaves_no_file_or_process(host):
    host.start("box", "--user=1000")
    look = "find / -xdev | sort; cat /proc/[0-9]*/comm | grep -c relay || :"
    before = host.docker("exec", "-u0", "box", "sh", "-c", look).stdout
    for _ in range(2):
        assert "Attached to box" in host.bzwhy("docker", "attach", "box").stdout
    wait_until(lambda: len(host.processes("attach")) == 1, "the first session has ended")
    assert host.sh("box", "grep -c try-import /etc/bazel.bazelrc") == "1\n"
    assert host.bzwhy("docker", "detach", "box").stdout == "Detached from box.\n"
    assert host.docker("exec", "-u0", "box", "sh", "-c", look).stdout == before
    wait_until(lambda: not host.processes("attach"), "the session has ended")
    assert host.bzwhy("docker", "detach", "box").stdout == "box was not attached.\n"


def test_existing_rc_file_comes_after_ours_and_is_restored(host):
    start_greeter(host, "box")
    look = "cat /etc/bazel.bazelrc; stat -c ' %a %u %Y' /etc/bazel.bazelrc"
    before = host.sh("box", look)
    host.bzwhy("docker", "attach", "box")
    assert host.sh("box", look).endswith("try-import /.bzwhy/bazelrc\n" + before)
    host.docker("restart", "-t0", "box")
    host.bzwhy("docker", "detach", "box")
    assert host.sh("box", look) == before


def test_mounted_rc_file_is_left_alone(host, tmp_path):
    rc = tmp_path / "system.rc"
    rc.write_text("build --jobs=3\n")
    host.start("box", f"--volume={rc}:/etc/bazel.bazelrc")
    assert ".bazelrc files in /root" in host.bzwhy("docker", "attach", "box").stderr
    assert rc.read_text() == "build --jobs=3\n"
    assert host.sh("box", "grep -l try-import /root/.bazelrc /home/dev/.bazelrc").count("\n") == 2
    host.bzwhy("docker", "detach", "box")
    assert host.sh("box", "find /root /home/dev -mindepth 1") == ""


def test_results_are_kept_apart_by_image_unless_shared(host):
    host.start("one")
    host.start("twin")
    start_greeter(host, "other")
    for name in "one", "twin", "other":
        attached = host.bzwhy("docker", "attach", name).stdout
    put, get = (f"{method}:/SECRET/cas/HASH:{20 << 20}" for method in ("PUT", "GET"))
    assert ask(host, "one", get, put, get) == ["404", "200", "200"]
    assert ask(host, "twin", get) == ["200"]
    assert ask(host, "other", get, "PUT:/SECRET/cas/HASH:9") == ["404", "200"]

    others = re.search(r"under (\S+)\.", attached)[1]
    assert ask(host, "one", f"GET:/SECRET/{others}/cas/HASH:9", f"GET:/{others}/cas/HASH:9",
               f"GET:/SECRET/../../{others}/cas/HASH:9").count("200") == 0
    assert "200" not in ask(host, "one", "GET:/SECRET/cas/HASH:9", "GET:/status", "GET:/metrics")

    for name in "one", "other":
        host.bzwhy("docker", "attach", "--prefix=team/gcc12", name)
    assert ask(host, "one", "PUT:/SECRET/cas/HASH:3") == ["200"]
    assert ask(host, "other", "GET:/SECRET/cas/HASH:3") == ["200"]


def test_host_network_opens_nothing_without_the_secret(host):
    host.start("box", network="host")
    host.bzwhy("docker", "attach", "box")
    guesses = ["GET:/cas/HASH", f"GET:/{'0' * 32}/cas/HASH", "GET:/SECRET/cas/HASH"]
    assert ask(host, "box", *guesses) == ["refused", "refused", "200"]


def test_relay_leaves_when_the_host_dies(host):
    host.start("box")
    host.bzwhy("docker", "attach", "box")
    host.kill("serve", signal.SIGTERM)
    assert ask(host, "box", "GET:/SECRET/cas/HASH") == ["403"]
    host.kill("attach", signal.SIGKILL)
    wait_until(lambda: "relay" not in host.sh("box", "cat /proc/[0-9]*/comm"), "the relay has left")
    assert "build" not in host.sh("box", "cat /.bzwhy/bazelrc")


def test_each_failure_names_its_remedy(host, tmp_path):
    def refusal(*args, **options):
        done = host.bzwhy("docker", *args, status=2, **options)
        assert done.stdout == "" and len(done.stderr.splitlines()) == 1
        return done.stderr

    assert "docker ps" in refusal("attach", "ghost")
    assert "pull or build" in refusal("args", "ghost")
    assert "start it" in refusal("attach", "box", env={"DOCKER_HOST": f"unix://{tmp_path}/none"})
    assert "set DOCKER_HOST" in refusal("attach", "box", env={"DOCKER_HOST": "npipe://builder"})
    assert "--prefix" in refusal("args", "--build")
    assert "a prefix is" in refusal("attach", "--prefix=a/../b", "box")
    assert "needs an image" in refusal("run", "--rm", "-e", "A=1")

    host.start("box")
    foreign = tmp_path / "relay"
    foreign.write_bytes(b"\x7fELF\x02\x02".ljust(18, b"\0") + b"\x00\x16")
    assert re.search("s390x.*BZWHY_RELAY", refusal("attach", "box", env={"BZWHY_RELAY": foreign}))
    host.docker("pause", "box")
    assert "docker unpause box" in refusal("attach", "box")
    host.docker("stop", "box")
    assert "docker start box" in refusal("attach", "box")

    # Root without its privileges cannot enter a folder of another user's.
    (tmp_path / "private").mkdir(0o700)
    (tmp_path / "private/socket").symlink_to(host.engine.folder / "socket")
    os.chown(tmp_path / "private", 1000, 1000)
    denied = run(["setpriv", "--bounding-set=-all", BZWHY, "docker", "attach", "box"],
                 {**host.env, "DOCKER_HOST": f"unix://{tmp_path}/private/socket"}, status=2)
    assert "usermod" in denied.stderr


def test_engine_is_found_by_its_context(host):
    meta = host.home / ".docker/contexts/meta" / hashlib.sha256(b"private").hexdigest()
    meta.mkdir(parents=True)
    (meta / "meta.json").write_text(
        json.dumps({"Endpoints": {"docker": {"Host": host.engine.address}}}))
    host.start("box")
    env = {"DOCKER_HOST": "", "DOCKER_CONTEXT": "private"}
    assert "Attached" in host.bzwhy("docker", "attach", "--no-cache", "box", env=env).stdout
    assert not host.processes("serve")


def test_engine_is_reached_over_tls(host):
    host.start("box")
    host.bzwhy("docker", "attach", "box", env=host.engine.over_tls)
    put, get = (f"{method}:/SECRET/cas/HASH:{3 << 20}" for method in ("PUT", "GET"))
    assert ask(host, "box", put, get) == ["200", "200"]
    host.bzwhy("docker", "detach", "box", env=host.engine.over_tls)


def test_engine_is_reached_over_ssh(host, tmp_path):
    ssh = tmp_path / "ssh"
    ssh.write_text(f"""#!/bin/sh
        while [ "$1" != ssh://dev@builder:2222 ]; do shift || exit; done
        shift && DOCKER_HOST={host.engine.address} exec sh -c "$*"\n""")
    ssh.chmod(0o755)
    env = {"PATH": f"{tmp_path}:/usr/bin:/bin", "DOCKER_HOST": "ssh://dev@builder:2222"}
    host.start("box")
    host.bzwhy("docker", "attach", "box", env=env)
    assert ask(host, "box", "PUT:/SECRET/cas/HASH:5") == ["200"]
    host.bzwhy("docker", "detach", "box", env=env)
    env["DOCKER_HOST"] = "ssh://stranger"
    assert "ssh must log in" in host.bzwhy("docker", "attach", "box", env=env, status=2).stderr
