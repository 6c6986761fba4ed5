"""The set-up that `bzwhy serve` prints."""

import json
import shutil
import socket

import pytest
from harness import run
from serving import noise, on_tmpfs


def ask_helper(server, uri):
    helper = [server.store / "credential-helper", "get"]
    return json.loads(run(helper, {}, input=json.dumps({"uri": uri})).stdout)


def test_the_helper_gives_the_token_to_this_cache_alone(serve):
    server = serve()
    ours = f"http://127.0.0.1:{server.port}"
    assert server.token not in server.printed + server.bazelrc + server.log.read_text()
    for uri in (ours, ours + "/ci/arm"):
        assert ask_helper(server, uri) == {"headers": {"Authorization": [f"Bearer {server.token}"]}}
    for uri in (ours + "0", ours[:-1], f"http://127.0.0.1:1/?{ours}", ours + "@127.0.0.1:1"):
        assert ask_helper(server, uri) == {}


def test_an_address_that_no_helper_can_serve_gets_the_token_in_its_url(serve):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("needs IPv6")
    server = serve("--listen=[::1]:0")
    assert server.printed.startswith(f"build --remote_cache=http://bzwhy:{server.token}@[::1]:")
    assert "keep it private" in server.log.read_text()


@pytest.mark.linux
def test_a_store_that_cannot_run_a_helper_gets_the_token_in_its_url(serve, tmp_path):
    server = serve(store="disk/store", launcher=on_tmpfs(tmp_path / "disk", "noexec"))
    assert server.printed == f"build --remote_cache={server.url()}\n"


def build(builder, *flags):
    builder.run("clean")
    return builder.run("build", "//gen:manual", *flags).stderr


@pytest.mark.bazel
@pytest.mark.parametrize("version", ["6.5.0", "7.7.1", "9.0.0"])
def test_the_printed_line_leaks_no_token_and_breaks_no_build(bazel, serve, tmp_path, version):
    builder, server, other = bazel(version), serve(store="a 'store' #=1"), serve(store="other")
    (tmp_path / "home/.bazelrc").write_text(server.printed)
    events = tmp_path / "events"
    told = build(builder, "--announce_rc", f"--build_event_json_file={events}")
    assert "--remote_cache=" in told and "remote cache hit" in build(builder)
    log = builder.run("info", "server_log").stdout.strip()
    with open(log, errors="replace") as file:
        assert server.token not in told + events.read_text() + file.read()

    # Another cache replaces it, with its token in the URL or in ~/.netrc.
    assert "remote cache hit" not in build(builder, f"--remote_cache={other.url()}")
    (tmp_path / "home/.netrc").write_text(f"machine localhost login bzwhy password {other.token}\n")
    assert "remote cache hit" in build(builder, f"--remote_cache=http://localhost:{other.port}")

    # A new store has a new token, while Bazel remembers the old one.
    build(builder)
    server.lose_store()
    server.wait(2)
    server.start()
    assert "Unauthorized" not in builder.run("build", "//gen:manual", "--action_env=NEW=1").stderr
    assert server.status()["results"] > 0

    server.stop()
    build(builder, "--remote_retries=0")
    shutil.rmtree(server.store)
    assert "Remote Cache" not in build(builder)


@pytest.mark.bazel
def test_a_recorded_build_knows_the_cache_behind_the_printed_line(bazel, bzwhy, serve, tmp_path):
    builder, server = bazel("7.7.1"), serve("--max-size=2M", store="home/.cache/bzwhy/store")
    (tmp_path / "home/.bazelrc").write_text(server.printed)
    path = f"{builder.launcher.parent}:/usr/bin:/bin"
    options = {"cwd": builder.workspace, "env": {"PATH": path}}
    bzwhy.run("bazel", "build", "//gen:manual", **options)
    for seed in range(100):
        server.connect("/others").put_blob(noise(50_000, seed))
    bzwhy.run("bazel", "clean", **options)
    bzwhy.run("bazel", "build", "//gen:manual", **options)
    assert "evicted" in [cause["kind"] for cause in bzwhy.json(**options)["causes"]]
