"""Who gets in: tokens, htpasswd files and TLS."""

import socket
import ssl
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import wait_until
from serving import EMPTY, basic, make_certificate, noise, read_reply, result, sha

BLOB = "/cas/" + EMPTY
# The password is "??>>~~", which differs between the two base64 alphabets.
ALICE = "$2y$08$abcdefghijklmnopqrstuuXl91u5jjlnTU45gxqoM3MNMOZjNqK26"


def statuses(client):
    return client.ask("GET", BLOB).status, client.ask("PUT", BLOB, b"").status


def test_the_token_guards_everything_and_lasts(serve):
    server = serve()
    path, first = server.client.put_action(b"private"), server.token
    for headers in ({}, basic("0" * 64), basic(""), {"Authorization": "Basic !"}):
        stranger = server.connect(headers=headers)
        for each in (path, BLOB, "/", "/status", "/metrics"):
            reply = stranger.ask("GET", each)
            assert reply.status == 401 and "Basic" in reply.headers["WWW-Authenticate"]
        stranger.put(path, result(), 401)
    assert server.client.ask("GET", path, headers={"Authorization": ""}).status == 401
    assert not [path for path in server.store.rglob("*") if path.stat().st_mode & 0o077]
    server.stop()
    server.start()
    assert server.token == first and server.client.get(path) == result(b"private")


def test_an_open_cache_still_refuses_web_pages_and_management(serve):
    server = serve("--no-auth")
    assert server.token is None and statuses(server.client) == (200, 200)
    assert statuses(server.connect(headers=basic("meant for another server"))) == (200, 200)
    server.client.put(BLOB, b"", 403, {"Origin": "http://site.example"})
    assert server.client.ask("POST", "/manage", b'{"do": "purge"}').status in (400, 404)


def test_anonymous_read(serve):
    server = serve("--anonymous-read")
    assert statuses(server.connect(headers={})) == (200, 401)
    assert statuses(server.connect(headers=basic("wrong"))) == (401, 401)
    assert statuses(server.client) == (200, 200)


def test_tokens_are_made_and_revoked_while_it_runs(serve, bzwhy):
    server = serve()
    secrets = server.create_token("ci"), server.create_token("laptop", "--read-only")
    writer, reader = (server.connect(headers=basic(secret)) for secret in secrets)
    assert (statuses(writer), statuses(reader)) == ((200, 200), (200, 403))
    rows = [line.split()[:2] for line in server.cache("token", "list").splitlines()[1:]]
    assert rows == [["ci", "read-write"], ["laptop", "read-only"]]
    assert not any(secrets[0] in f"{p}{p.read_bytes()}" for p in server.store.glob("tokens/*"))
    server.cache("token", "revoke", "ci")
    assert (statuses(writer), statuses(reader)) == ((401, 401), (200, 403))
    for args, reason in [
        (["create", "laptop"], "already"),
        (["create", "a/b"], "name"),
        (["create", "x", "--prefix="], "empty"),
        (["create", "x", "--prefix=a/../b"], "cache URL"),
        (["revoke", "ci"], "no token called ci"),
    ]:
        assert reason in bzwhy.error("cache", "token", *args, "--dir", server.store)


def test_a_token_for_one_prefix_learns_nothing_of_another(serve):
    server, command = serve(), b"gcc DEPLOY_KEY=secret"
    path = server.connect("/other").put_action(command)
    headers = basic(server.create_token("team", "--prefix=/team/"))
    for prefix in ("", "/other", "/teammate"):
        assert server.connect(prefix, headers).ask("GET", path).status == 403
    for page in ("/builds", "/other/overview", "/status", "/metrics"):
        assert server.connect("", headers).ask("GET", page).status == 403
    inside = server.connect("/team/arm", headers)
    assert not inside.has_blob(command) and inside.get(path) is None
    inside.put(path, result(command))
    inside.put("/cas/" + sha(command), b"guess", 400)
    assert inside.get(path) is None and not inside.has_blob(command)


def test_a_confined_connection_reaches_one_prefix_whatever_it_sends(serve):
    server = serve()
    server.client.put_blob(b"outside")
    server.connect("/box").put_blob(b"inside")
    confine = server.head("POST", "/confine", "Content-Length: 3") + b"box"
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(server.store / "socket"))
        replies = connection.makefile("rb")
        for request, status in [
            (confine.replace(server.token.encode(), server.create_token("ci").encode()), 403),
            (confine, 200),
            (f"GET /secret/cas/{sha(b'inside')} HTTP/1.1\r\n\r\n".encode(), 200),
            (server.head("GET", "/cas/" + sha(b"outside")), 404),
            (server.head("GET", "/status"), 403),
            (server.head("POST", "/manage"), 403),
            (server.head("POST", "/confine"), 403),
        ]:
            connection.sendall(request)
            assert read_reply(replies)[0] == status, request


def test_htpasswd(serve, bzwhy, tmp_path):
    users = tmp_path / "users"
    users.write_bytes(b"\xef\xbb\xbf# the team\r\n\r\nalice:" + ALICE.encode() + b"\r\n")
    server = serve("--htpasswd", users)
    clients = [server.connect(headers=basic("??>>~~", "alice")) for _ in range(20)]
    with ThreadPoolExecutor(20) as pool:
        assert set(pool.map(statuses, clients)) == {(200, 200)}
    standard_alphabet = {"Authorization": "Basic YWxpY2U6Pz8+Pn5+"}
    assert statuses(server.connect(headers=standard_alphabet)) == (200, 200)
    for user, password in (("alice", "wrong"), ("bob", "??>>~~"), ("alice", ALICE)):
        assert statuses(server.connect(headers=basic(password, user))) == (401, 401)
    users.write_text(f"bob:{ALICE}\n")
    wait_until(lambda: statuses(clients[0]) == (401, 401))
    users.write_text("alice:$apr1$salt$hash\n")
    assert "line 1" in bzwhy.error("serve", "--htpasswd", users, "--listen=127.0.0.1:0")


@pytest.mark.parametrize("options", [[], ["--compress"]])
def test_tls(serve, tmp_path, options):
    certificate, key = make_certificate(tmp_path)
    server = serve("--tls-cert", certificate, "--tls-key", key, *options)
    trust = ssl.create_default_context(cafile=certificate)
    client = server.connect(tls=trust)
    assert server.bazelrc.startswith("build --remote_cache=https://")
    for size in (1, 16_384, 200_000, 20_000_000):
        assert client.get(client.put_action(noise(size))) and client.has_blob(noise(size))
    with trust.wrap_socket(server.socket(), server_hostname="localhost") as connection:
        connection.sendall(server.head("GET", "/cas/" + sha(noise(1))) * 500)
        replies = connection.makefile("rb")
        assert {read_reply(replies) for _ in range(500)} == {(200, noise(1))}
    with pytest.raises(OSError):
        server.client.get(BLOB)
    assert "4 blobs" in server.cache("verify") and client.get(BLOB) == b""


def test_unsafe_settings_are_refused_before_anything_listens(bzwhy, tmp_path):
    certificate, key = make_certificate(tmp_path)
    tls = ["--tls-cert", certificate, "--tls-key", key]
    for args, reason in [
        (["--listen=0.0.0.0:0"], "clear text"),
        (["--listen=127.0.0.1:0", "--listen=:0"], "clear text"),
        (["--listen=0.0.0.0:0", "--no-auth", *tls], "--allow-insecure"),
        (tls[:2], "go together"),
        (["--tls-cert", key, "--tls-key", key], "PEM certificate"),
        (["--tls-cert", certificate, "--tls-key", tmp_path / "absent"], "No such file"),
        (["--no-auth", "--htpasswd", key], "defeats"),
    ]:
        assert reason in bzwhy.error("serve", *args)
    assert not list(bzwhy.home.iterdir())
