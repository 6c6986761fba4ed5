"""Publishing, --against and fleet, on made-up logs and real servers."""

import functools
import hashlib
import json
import re
import socket
import subprocess
import time

import pytest
from harness import DATA, git, wait_until
from sample_logs import field, spawn
from serving import basic, noise, result, sha
from stand_in import write_script
from team import Team, cached, key_of
from upstreams import await_sent


@pytest.fixture(name="server")
def server_fixture(serve):
    return serve()


@pytest.fixture(name="team")
def team_fixture(bzwhy, server, tmp_path):
    return Team(bzwhy, tmp_path / "logs", server.url() + "/team")


def ask(team, *args, **options):
    return json.loads(team.run(*args, "--format=json", **options).stdout)


def listed(server, prefix="/team"):
    return [json.loads(line) for line in server.client.get(prefix + "/builds").splitlines()]


def test_a_drifting_runner_leads_the_fleet_and_edits_are_no_waste(team, server):
    team.drift()
    fleet = ask(team, "fleet")
    (cause,) = fleet["causes"]
    assert (cause["kind"], cause["subject"], cause["builds"]) == ("env", "PATH", 4)
    assert [machine["name"] for machine in cause["machines"]] == ["runner-2"]
    assert cause["spawns"] == 9 + 3 * 2 and cause["first"]["time"] < cause["last"]["time"]
    assert fleet["summary"]["builds"] == 8 and fleet["summary"]["reran"] == 2 * cause["spawns"]
    assert "/opt/drift/bin" in team.run("fleet", "--format=markdown").stdout
    assert "--fail-on env" in team.run("fleet", "--fail-on=env", status=1).stderr
    team.run("fleet", "--fail-on=flag,source")
    assert ask(team, "fleet", "--since=1h")["summary"]["builds"] == 0
    for commit in range(8):
        team.edit(commit)
        team.publish()
    assert ask(team, "fleet")["causes"][0]["trend"] == "stopped"
    assert server.status()["result_hits"] == 0, "reading builds is no lookup"


def test_a_folder_of_logs_gives_the_same_causes(team, bzwhy, tmp_path):
    for commit in range(3):
        team.edit(commit)
        team.log(folder=team.folder / "one")
        team.log(path="/opt/drift/bin:/bin", folder=team.folder / "two")
    (team.folder / "README").write_text("These are logs.\n")
    done = bzwhy.run("fleet", team.folder, "--format=json")
    (cause,) = json.loads(done.stdout)["causes"]
    assert (cause["subject"], cause["builds"], cause["machines"][0]["name"]) == ("PATH", 3, "two")
    assert "skipped" in done.stderr and "README" in done.stderr
    (tmp_path / "empty").mkdir()
    assert "no execution log" in bzwhy.error("fleet", tmp_path / "empty")


def test_against_names_the_side(team):
    strict = "/bin:/usr/bin:/usr/local/bin"
    team.publish(name="loose", path="/ci/bin:/bin")
    team.publish(name="strict", path=strict)
    for name, mine, side in [("loose", "/home/bin:/bin", "both"), ("loose", strict, "there"),
                             ("strict", "/home/bin:/bin", "here")]:
        team.held.clear()
        (cause,) = ask(team, "--against", name, team.log(path=mine))["causes"]
        assert (cause["side"], cause["hits"]) == (side, 9)
    team.edit(0)
    report = ask(team, "--against", "strict", team.log(path="/other:/bin"))
    hits = {cause["kind"]: (cause["side"], cause["hits"]) for cause in report["causes"]}
    assert hits == {"env": ("here", 7), "source": ("neither", 0)}
    assert "it has: loose strict" in team.run("--against=ci", team.log(), status=2).stderr


def test_every_build_of_a_long_chain_reads_back_as_it_was(team):
    logs = []
    for commit in range(20):
        team.edit(commit)
        team.sources[f"lib/new{commit}.c"] = "new"
        team.sources.pop(f"lib/new{commit - 2}.c", None)
        logs.append(team.log(flags=[f"-DSTEP={commit // 3}"] * (commit % 3)))
        team.run("publish", "--as", f"step{commit}", logs[-1])
    probe = team.log(flags=["-DPROBE"], upload=False)
    for commit, log in enumerate(logs):
        direct, published = ask(team, log, probe), ask(team, "--against", f"step{commit}", probe)
        assert ([(c["title"], c["spawns"]) for c in published["causes"]]
                == [(c["title"], c["spawns"]) for c in direct["causes"]])


def test_publishing_takes_a_write_token_and_prefixes_stay_apart(team, server):
    reader = server.create_token("reader", "--read-only")
    other = server.create_token("b", "--prefix", "b")
    log = team.log()
    for secret, words in [(reader, "may write"), (other, "only for URLs under /b"), ("0", "wrong")]:
        refused = team.run("publish", "--as=ci", log, url=server.url(secret) + "/team", status=2)
        assert words in refused.stderr and (len(secret) < 9 or secret not in refused.stderr)
    link = team.run("publish", "--as=ci", log).stdout
    assert team.run("publish", "--as=ci", log).stdout == link and len(listed(server)) == 1
    assert server.token not in link
    assert ask(team, "fleet", url=server.url(reader) + "/team")["summary"]["builds"] == 1
    assert ask(team, "fleet", url=server.url(other) + "/b")["summary"]["builds"] == 0
    outsider = server.connect(headers=basic(other))
    assert outsider.ask("GET", "/team/builds").status == 403
    assert outsider.ask("GET", "/b/builds/" + link.strip()[-64:]).status == 404


@pytest.mark.parametrize("way", ["netrc", "header", "helper", "proxy"])
def test_it_signs_in_as_bazel_does(bzwhy, team, server, way):
    address, bearer = f"http://127.0.0.1:{server.port}", f"Bearer {server.token}"
    (team.folder / "MODULE.bazel").touch()
    rc = team.folder / ".bazelrc"
    rc.write_text(f"build --remote_cache={address}/team\n")
    command = ["publish", "--as=ci", team.log()]
    assert "token" in bzwhy.run(*command, cwd=team.folder, status=2).stderr

    headers = json.dumps({"headers": {"Authorization": [bearer]}})
    write_script(team.folder / "helper", f"grep -q '{address}' && echo '{headers}'")
    if way == "netrc":
        (bzwhy.home / ".netrc").write_text(f"machine 127.0.0.1 login me password {server.token}\n")
    header = f"--remote_header='Authorization={bearer}'"
    options = {"netrc": "", "header": header,
               "helper": "--credential_helper=127.0.0.1=%workspace%/helper",
               "proxy": f"{header} --remote_cache=http://localhost/team"
                        f" --remote_proxy=unix:{server.store}/socket"}
    rc.write_text(f"{rc.read_text()}build {options[way]}\n")
    bzwhy.run(*command, cwd=team.folder)
    assert len(listed(server)) == 1


def test_anonymous_readers_see_no_build(serve):
    reader = serve("--anonymous-read").connect(headers={})
    for path in ("/builds", "/usage", "/.builds/ac/" + sha(b"bzwhy catalog 1")):
        assert reader.ask("GET", path).status == 401
    assert b"token=" not in reader.get("/metrics")


def sent_bytes(server):
    (build,) = listed(server)
    parts = b"".join(server.client.get("/team/.builds/cas/" + part) for part in build["parts"])
    plain = subprocess.run(["zstd", "-d"], input=parts, capture_output=True, check=True).stdout
    return plain + json.dumps(build).encode()


def test_nothing_that_is_sent_depends_on_a_secret(team, server):
    def publish(secret):
        signed = ("bazel-out/k8-opt/bin/signed", "signed with " + secret)
        params = ("bazel-out/k8-opt/bin/signed.params", "--key=" + secret)
        log = team.folder / "secret.log"
        records = [
            spawn("//:sign", signed[0], ["sign", "--password", secret], [("API_TOKEN", secret)],
                  [("key.in", "text"), params], signed[1]),
            spawn("//:pack", "bazel-out/k8-opt/bin/pack", ["tar"], [], [signed], "tar " + secret),
        ]
        log.write_bytes(b"".join(cached(r, key_of(secret, r), False) for r in records))
        server.cache("purge", "--all")
        team.run("publish", "--as=ci", log)
        return sent_bytes(server)

    sent = publish("hunter2-first-value")
    assert sent == publish("quite-another-and-longer-value-9")
    assert hashlib.sha256(b"text").hexdigest()[:16].encode() in sent


def test_a_secret_that_differs_is_named(team):
    team.publish(env=[("API_TOKEN", "first-value-1")])
    (cause,) = ask(team, "--against=ci", team.log(env=[("API_TOKEN", "other-value-2")]))["causes"]
    assert "secret" in cause["title"] and (cause["side"], cause["spawns"]) == ("both", 9)


def test_builds_survive_a_kill_and_a_cache_that_turns_over(serve, bzwhy, tmp_path):
    server = serve("--max-size=20M", "--lease=0s")
    team = Team(bzwhy, tmp_path / "logs", server.url())
    first = team.publish()
    server.kill()
    server.start()
    evicted = server.client.put_action(b"early")
    for seed in range(60):
        server.client.put_action(noise(500_000, seed))
        if seed % 20 == 0:
            server.stop()
            server.start()
    assert server.client.get(evicted) is None
    assert server.client.get("/builds/" + first)
    assert ask(team, "--against=ci", team.log(path="/x"))["causes"][0]["subject"] == "PATH"
    eviction = ask(team, "fleet")["eviction"]
    assert eviction["misses"] == 1 and 30_000_000 < eviction["needed_size"] < 45_000_000
    assert re.search(r"--max-size \d+M would have avoided", eviction["text"])
    server.cache("purge", "--all")
    assert listed(server, "") == []


def test_the_server_counts_by_token_and_sees_outputs_that_differ(team, server):
    ci = server.connect("/team", basic(server.create_token("ci")))
    path = ci.put_action(b"at noon")
    ci.put(path, result(b"at noon"))
    assert ci.get(path) and ci.get(path) and not ci.get("/ac/" + "0" * 64)
    assert ask(team, "fleet")["conflicts"] == []
    ci.put_blob(b"at night")
    ci.put(path, result(b"at night"))
    team.publish('a "quoted" name')
    server.stop()
    server.start()
    fleet = ask(team, "fleet", "--fail-on=nondeterministic", status=1)
    assert [(each["output"], each["times"]) for each in fleet["conflicts"]] == [("out/0", 1)]
    assert [(rate["name"], rate["hits"], rate["misses"]) for rate in fleet["tokens"]] == [
        ("ci", 2, 1)]
    metrics = server.client.get("/metrics").decode()
    assert 'bzwhy_lookups_total{prefix="team",token="ci",outcome="hit"} 2' in metrics
    assert fleet["prefixes"][0]["name"] == "team" and fleet["machines"][0]["misses"] == 9


def test_what_the_server_saw_before_the_period_is_left_out(team, server):
    def seen(since):
        fleet = ask(team, "fleet", since)
        return ([(rate["hits"], rate["misses"]) for rate in fleet["tokens"]],
                len(fleet["conflicts"]), fleet["eviction"]["misses"])

    token = server.create_token("ci")
    server.stop()
    then = int(time.time() - 10 * 86400) * 1000
    (server.store / "usage").write_text(json.dumps({
        "format": 1, "conflicts": [["team", "out/0", 1, then]],
        "rows": [["ci", "team", 5, 4, 3, 1 << 40, 0, 0, [[then, 5, 4, 3]]]]}))
    server.start()
    assert not server.connect("/team", basic(token)).get("/ac/" + "0" * 64)
    server.stop()
    server.start()
    assert seen("--since=30d") == ([(5, 5)], 1, 3)
    assert seen("--since=7d") == ([(0, 1)], 0, 0)
    assert json.loads(server.client.get("/team/overview?days=7"))["fleet"]["conflicts"] == []


def test_lookups_that_were_stored_undated_still_count(team, server):
    server.stop()
    (server.store / "usage").write_text('{"format": 1, "rows": [["ci","team",5,4,0,0,0,0]]}')
    server.start()
    assert [(rate["hits"], rate["misses"]) for rate in ask(team, "fleet")["tokens"]] == [(5, 4)]


def test_what_is_no_build_is_refused(team, server):
    def publish(abstract, status):
        line = json.dumps(abstract).encode()
        body = field(2, field(1, b"part") + field(2, field(1, sha(b"junk")) + field(2, 4)))
        server.client.put("/team/.builds/ac/" + sha(line), body + field(5, line), status)
        return sha(line)

    server.client.put("/team/.builds/cas/" + sha(b"junk"), b"junk")
    sound = {"format": 1, "name": "ci", "parts": [sha(b"junk")], "ran": 9, "uploads": True}
    for flaw in ({"format": 2}, {"name": "<b>"}, {"parts": ["../x"]}, {"branch": "x" * 40_000}):
        publish({**sound, **flaw}, 400)
    assert server.client.ask("GET", "/team/builds/" + publish(sound, 200)).status == 404
    assert "no published build" in team.run("--against=ci", team.log(), status=2).stderr
    team.publish()


def test_a_silent_server_is_given_up_on(team, bzwhy):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        env = {"BZWHY_SERVER": f"http://127.0.0.1:{silent.getsockname()[1]}",
               "BZWHY_PUBLISH_TIMEOUT": "200ms"}
        assert "Timeout" in bzwhy.error("publish", "--as=ci", team.log(), env=env)


def test_servers_that_share_a_bucket_share_their_builds(serve, s3, bzwhy, tmp_path):
    options, env = s3.bucket("builds")
    one, two = serve(*options, env=env, store="one"), serve(*options, env=env, store="two")
    team = Team(bzwhy, tmp_path / "logs", one.url() + "/team")
    first = team.publish("runner-1")
    await_sent(one)
    team.publish("runner-2", path="/opt/drift/bin:/bin", url=two.url() + "/team")
    await_sent(two)
    assert ask(team, "fleet")["causes"][0]["machines"][0]["name"] == "runner-2"
    laptop = serve(*options, "--upstream-read-only", env=env, store="laptop")
    assert laptop.client.get("/team/builds/" + first)
    report = ask(team, "--against=ci", team.log(path="/x"), url=laptop.url() + "/team")
    assert report["causes"][0]["side"] == "both"


def test_builds_pass_through_another_bzwhy_both_ways(team, server, serve):
    edge = serve("--upstream", server.url(), store="edge")
    team.publish("runner-1")
    team.publish("runner-2", path="/opt/drift/bin:/bin", url=edge.url() + "/team")
    wait_until(lambda: len(listed(server)) == 2)
    assert ask(team, "fleet")["causes"] == ask(team, "fleet", url=edge.url() + "/team")["causes"]
    assert ask(team, "fleet")["causes"][0]["subject"] == "PATH"


def test_a_pull_request_is_priced_with_what_the_cache_holds(team, server):
    in_git = functools.partial(git, team.folder, team.bzwhy.env)

    def price(*args):
        return ask(team, "predict", "--against=ci", *args, "build", "//...")

    (team.folder / "lib").mkdir()
    for name, text in {"MODULE.bazel": "", **team.sources}.items():
        (team.folder / name).write_text(text)
    in_git("init", "-q")
    in_git("add", "--all")
    in_git("commit", "-qm", "First")
    team.publish()
    assert (price()["actions"], price()["rerun"]) == (9, 9)
    for key in team.held:
        server.client.put(f"/team/ac/{key}", result())
    assert price()["rerun"] == 0
    (team.folder / "lib/1.c").write_text("edited")
    in_git("commit", "-qam", "Second")
    (team.folder / "lib/2.c").write_text("not committed")
    assert (price()["rerun"], price("--rev=HEAD")["rerun"]) == (3, 2)
    assert [file["path"] for file in price("--rev=HEAD")["files"]] == ["lib/1.c"]
    (team.folder / ".bazelrc").write_text("build --copt=-DNEW\n")
    in_git("add", ".bazelrc")
    assert any("may run" in note["title"] for note in price()["unpriced"])


@pytest.mark.parametrize("sample", sorted((DATA / "published").iterdir()), ids=lambda s: s.name)
def test_builds_of_every_format_still_open(team, server, sample):
    for line in (sample / "builds.jsonl").read_bytes().splitlines():
        parts = [(sample / name).read_bytes() for name in json.loads(line)["parts"]]
        for part in parts:
            server.client.put("/team/.builds/cas/" + sha(part), part)
        server.client.put("/team/.builds/ac/" + sha(line), result(*parts) + field(5, line))
    logs = DATA / "logs/run_after_opt_build"
    direct = ask(team, logs / "after.compact.zst", logs / "before.compact.zst")
    stored = ask(team, "--against=after", logs / "before.compact.zst")
    assert [c["title"] for c in stored["causes"]] == [c["title"] for c in direct["causes"]]
