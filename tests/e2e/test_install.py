"""What `cmake --install` leaves works away from the checkout."""

import os
import pty
import re
import select
import shutil

import pytest
from harness import BZWHY, DATA, clean_env, require, run


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run(["cmake", "--install", BZWHY.parent, "--prefix", folder], os.environ)
    return folder


@pytest.fixture
def env(prefix, tmp_path):
    (tmp_path / "before.log").touch()
    return {**clean_env(tmp_path / "home"), "PATH": f"{prefix}/bin:/usr/bin:/bin"}


def test_the_installed_program_explains_a_pair(env, tmp_path):
    logs = shutil.copytree(DATA / "logs/copt_march", tmp_path / "logs")
    report = run(["bzwhy", "before.compact.zst", "after.compact.zst"], env, cwd=logs).stdout
    assert "-march" in report


def test_the_changelog_starts_with_this_version(prefix, env):
    version = run(["bzwhy", "--version"], env).stdout.split()[1]
    changelog = (prefix / "share/doc/bzwhy/CHANGELOG.md").read_text()
    assert re.search(r"^## (\S+)", changelog, re.M)[1] == version
    assert "MIT License" in (prefix / "share/doc/bzwhy/copyright").read_text()


def test_the_man_page_has_every_command_and_option(prefix, env):
    require(shutil.which("man"), "man")
    page = run(["man", "--warnings", "-l", prefix / "share/man/man1/bzwhy.1"], env)
    assert page.stderr == ""
    options, commands = run(["bzwhy", "--help"], env).stdout.split("Options:")[1].split("Commands:")
    for option in re.findall(r"--[a-z-]+", options.replace("--disk_cache", "")):
        assert option in page.stdout
    for command in re.findall(r"^  ([a-z]+) ", commands, re.M):
        assert f"bzwhy {command}" in page.stdout


def setup_line(shell, prefix):
    if shell == "bash":
        return f". {prefix}/share/bash-completion/completions/bzwhy"
    return f"fpath=({prefix}/share/zsh/site-functions $fpath); autoload compinit; compinit -uD"


def typed(shell, keys, env, folder):
    """Types into an interactive shell, and returns what its terminal showed."""
    pid, terminal = pty.fork()
    if pid == 0:
        os.chdir(folder)
        os.execvpe(shell, [shell, "--norc" if shell == "bash" else "-f"], env)
    os.write(terminal, keys.encode())
    shown = b""
    try:
        while select.select([terminal], [], [], 120)[0]:
            shown += os.read(terminal, 4096)
    except OSError:
        pass  # the shell has ended
    os.close(terminal)
    os.waitpid(pid, 0)
    return shown.decode()


COMPLETIONS = {
    "his": "history",
    "bef": "before.log",
    "--show": "--show-secrets",
    "--format mar": "--format markdown",
    "--format=tr": "--format=trace",
    "before.log bef": "before.log before.log",
    "serve --max": "serve --max-size",
    "cache pur": "cache purge",
    "cache purge --old": "cache purge --older-than",
    "cache token rev": "cache token revoke",
    "docker att": "docker attach",
}


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_tab_completes(shell, prefix, env, tmp_path):
    require(shutil.which(shell), shell)
    # Ctrl-A goes to the start of the completed line, to have it echoed instead of run.
    lines = [f"bzwhy {start}\t\x01echo got: " for start in COMPLETIONS]
    keys = "\n".join([setup_line(shell, prefix), *lines, "exit\n"])
    shown = typed(shell, keys, {**env, "TERM": "xterm"}, tmp_path)
    assert re.findall(r"[\r\n]got: bzwhy (.*?)\r", shown) == list(COMPLETIONS.values())
