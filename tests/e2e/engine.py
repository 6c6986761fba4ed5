"""A private Docker engine in a network namespace of its own, with images that need no registry."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import BZWHY, clean_env, require, run, wait_until
from serving import make_certificate

# The images are empty but for links into /usr, so containers borrow this machine's programs.
BORROWED = ["-v", "/usr:/usr:ro", "-v", "/etc/alternatives:/etc/alternatives:ro"]


class Engine:
    def __init__(self):
        path = "/usr/sbin:/usr/bin:/sbin:/bin"
        require(os.geteuid() == 0, "root, to start a Docker engine")
        require(shutil.which("dockerd", path=path) and shutil.which("ip", path=path),
                "docker.io and iproute2")
        # Not under pytest's folder, which is too deep for the path of a socket.
        self.folder = Path(tempfile.mkdtemp(prefix="engine-"))
        self.address = f"unix://{self.folder}/socket"
        self.env = {"PATH": path, "HOME": str(self.folder), "DOCKER_HOST": self.address}
        # One certificate is the authority's, the engine's and the client's.
        certificate, key = make_certificate(self.folder)
        shutil.copy(certificate, self.folder / "ca.pem")
        self.over_tls = {"DOCKER_HOST": "tcp://localhost", "DOCKER_TLS_VERIFY": "1",
                         "DOCKER_CERT_PATH": str(self.folder)}
        (self.folder / "daemon.json").write_text("{}")
        with open(self.folder / "log", "w") as log:
            self.daemon = subprocess.Popen(
                ["unshare", "--net", "--mount", "sh", "-c", 'ip link set lo up && exec "$@"', "sh",
                 "dockerd", "--host", self.address, "--config-file", self.folder / "daemon.json",
                 "--data-root", self.folder / "data", "--exec-root", self.folder / "exec",
                 "--pidfile", self.folder / "pid", "--iptables=false", "--ip6tables=false",
                 "--ip-masq=false", "--bridge=none", "--host=tcp://127.0.0.1:2376", "--tlsverify",
                 "--tlscacert", certificate, "--tlscert", certificate, "--tlskey", key],
                env=self.env, stdout=log, stderr=log,
                start_new_session=True)  # so that it outlasts a Ctrl-C, for the cleaning up
        try:
            wait_until(self.answers, "the engine answers")
        except BaseException:
            self.daemon.terminate()
            raise
        # A command after these words shares the engine's network, as on a real host.
        self.on_host = ["nsenter", f"--net=/proc/{self.daemon.pid}/ns/net"]
        self.add_image("skeleton")

    def answers(self):
        assert self.daemon.poll() is None, (self.folder / "log").read_text()
        return self.docker("version", status=None).returncode == 0

    def docker(self, *args, **options):
        return run(["docker", *args], self.env, **options)

    def add_image(self, name, *changes, files=None, programs=()):
        root = self.folder / "images" / name
        for folder in "usr", "etc", "root", "home/dev", "tmp":
            (root / folder).mkdir(parents=True)
        (root / "tmp").chmod(0o1777)
        os.chown(root / "home/dev", 1000, 1000)
        for link in "bin", "sbin", "lib", "lib64":
            (root / link).symlink_to(f"usr/{link}")
        accounts = "root:x:0:0::/root:/bin/sh\ndev:x:1000:1000::/home/dev:/bin/sh\n"
        for path, text in {"etc/passwd": accounts, "etc/image": name, **(files or {})}.items():
            (root / path).write_text(text)
        for program in programs:
            for path in program, *re.findall(r"/\S+", run(["ldd", program], self.env).stdout):
                (root / path[1:]).resolve().parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, root / path[1:])
        run(["tar", "-C", root, "-cf", f"{root}.tar", "."], self.env)
        changes = ["ENV PATH=/opt/bin:/usr/bin:/bin", *changes]
        self.docker("import", *(f"--change={change}" for change in changes), f"{root}.tar", name)

    def remove_containers(self):
        containers = self.docker("ps", "-aq").stdout.split()
        if containers:
            self.docker("rm", "-f", *containers, status=None)

    def close(self):
        self.remove_containers()
        self.daemon.terminate()
        self.daemon.wait()
        shutil.rmtree(self.folder, ignore_errors=True)


class Host:
    """A user of the engine, with a cache and a history of their own."""

    def __init__(self, engine, home):
        self.engine = engine
        self.docker = engine.docker
        self.home = home
        self.env = {**clean_env(home), "DOCKER_HOST": engine.address}

    def command(self, *args):
        return [*self.engine.on_host, BZWHY, *args]

    def bzwhy(self, *args, env=None, **options):
        options.setdefault("cwd", self.home)
        return run(self.command(*args), {**self.env, **(env or {})}, **options)

    def start(self, name, *args, image="skeleton", network="none"):
        """Starts an idle container. Its shell reaps Bazel's servers, which `sleep` would not."""
        self.docker("run", "-d", "--name", name, "--stop-timeout=0", f"--network={network}",
                    *BORROWED, *args, image, "sh", "-c", "sleep infinity; :")

    def sh(self, container, script, **options):
        return self.docker("exec", container, "sh", "-c", script, **options).stdout

    def processes(self, word):
        """The ids of this user's bzwhy processes that have `word` among their arguments."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                if (word.encode() in (process / "cmdline").read_bytes().split(b"\0")
                        and (process / "exe").resolve() == BZWHY
                        and f"HOME={self.home}\0".encode() in (process / "environ").read_bytes()):
                    found.append(int(process.name))
            except OSError:
                pass
        return found

    def kill(self, word, signal):
        for process in self.processes(word):
            os.kill(process, signal)
        wait_until(lambda: not self.processes(word), f"bzwhy {word} has ended")

    def close(self):
        self.engine.remove_containers()
        self.bzwhy("docker", "watch", "--stop")
        wait_until(lambda: not self.processes("docker"), "every session has ended")
        self.kill("serve", 15)
        log = self.home / ".local/state/bzwhy/docker/log"
        said = log.read_text() if log.exists() else ""
        assert "Sanitizer" not in said and "runtime error" not in said, said


def bazel_mounts(bazel, workspace="/src"):
    """The arguments that put a harness.Bazel on a container's PATH, in its workspace."""
    mounts = [f"{bazel.prefix}:{bazel.prefix}", f"{bazel.launcher.parent}:/opt/bin:ro",
              f"{bazel.workspace}:{workspace}"]
    if Path("/home/conda").exists():
        mounts.append("/home/conda:/home/conda:ro")
    return [*(f"--volume={mount}" for mount in mounts), f"--workdir={workspace}"]


def counts(output):
    """How many spawns Bazel says it ran, and how many it took from the cache."""
    summary = re.search(r"INFO: \d+ process.*", output)[0]
    return tuple(sum(map(int, re.findall(rf"(\d+) {runner}", summary)))
                 for runner in (r"(?:\S+-sandbox|local)", "remote cache hit"))
