"""A CI with two runners, and a laptop that may only read, on real Bazel."""

import json
import re

import pytest
from harness import append
from recording import Recorded

pytestmark = pytest.mark.bazel

RANDOM = """
genrule(name = "random", outs = ["random.txt"], cmd = "date +%N > $@", tags = ["no-cache"])
genrule(name = "slow", srcs = ["random.txt"], outs = ["slow.txt"], cmd = "sleep 1; cp $< $@")
"""


class Machine(Recorded):
    """Machines may share one Bazel, since each build follows a clean."""

    def __init__(self, bazel, name, url, path, **env):
        super().__init__(bazel)
        self.rc = [f"build --remote_cache={url}/team"]
        self.env.update(BZWHY_MACHINE=name, XDG_STATE_HOME=str(self.state / name), **env)
        self.env["PATH"] += path

    def build(self, *args):
        """Returns how many actions missed the cache."""
        (self.workspace / "machine.rc").write_text("\n".join([*self.rc, ""]))
        self.unrecorded("clean")
        self.said = self("build", *(args or ["//app"])).stderr
        return self.runs()[0]["reran"]

    def commit(self):
        self.git("add", "--all", "--", ":!machine.rc", ":!bazel-*")
        self.git("commit", "-qm", "A change")


@pytest.mark.parametrize("version", ["7.7.1"])
def test_a_team_finds_out_why_it_misses(bazel, serve, version):
    server = serve()
    writer = server.url(server.create_token("ci"))
    reader = server.url(server.create_token("laptops", "--read-only"))
    ci, own = bazel(version, "ci"), bazel(version, "laptop")
    one = Machine(ci, "runner-1", writer, "", BZWHY_PUBLISH="ci")
    two = Machine(ci, "runner-2", writer, ":/opt/drift/bin", BZWHY_PUBLISH="ci")
    laptop = Machine(own, "laptop", reader, ":/home/dev/bin")
    laptop.rc.append("build --noremote_upload_local_results --action_env=COLOUR=blue")
    append(ci.workspace / ".bazelrc", "import %workspace%/machine.rc")
    append(ci.workspace / "BUILD", RANDOM)
    one.git("init", "-q", "-b", "main")
    one.commit()
    laptop.git("init", "-q", "-b", "main")

    def pull():
        laptop.git("fetch", "-q", ci.workspace, "main")
        laptop.git("reset", "-q", "--hard", "FETCH_HEAD")

    job = ["--copt=-DCI", "--build_metadata=JOB=nightly", "//app", "//:slow"]
    for commit in range(2):
        for runner in (one, two):
            runner.build(*job)
            assert re.search(r"published as ci: http://127.0.0.1:\d+/team/builds/", runner.said)
        if not commit:
            append(ci.workspace / "math/sum.c", "int one_more;")
            one.commit()
    fleet = laptop.json("fleet", env={"BZWHY_SERVER": reader + "/team"})
    leading = {cause["kind"]: cause for cause in fleet["causes"][:2]}
    assert leading.keys() == {"env", "nondeterministic"}, json.dumps(fleet["causes"], indent=1)
    assert leading["env"]["machines"][0]["name"] == "runner-2"
    assert "random" in leading["nondeterministic"]["title"]
    assert b"JOB=nightly" in server.client.get("/team/builds")

    pull()
    missed = laptop.build()
    report = laptop.json()
    assert report["causes"] == laptop.json("--against=ci")["causes"]
    assert f"gain {missed} hits" in report["verdict"] and "same commit" in report["verdict"]
    print(laptop.bzwhy().stdout, laptop.bzwhy("fleet").stdout)
    for cause in report["causes"]:
        lines = cause["fix"]["bazelrc"]
        if cause["side"] == "both":
            append(ci.workspace / ".bazelrc", *lines)
        else:
            assert cause["side"] == "here"
            laptop.rc += lines
        for option in re.findall(r"On this machine, remove (\S+)", cause["fix"]["text"]):
            laptop.rc = [line.replace(option, "") for line in laptop.rc]
    one.commit()
    one.build(*job)
    pull()
    assert laptop.build() == 0 and laptop.runs()[0]["cache_hits"] == missed

    append(own.workspace / "text/words.c", "int mine;")
    laptop.commit()
    laptop.build()
    report = laptop.json("--against=ci")
    assert "nearest ancestor" in report["verdict"]
    assert [(cause["kind"], cause["side"]) for cause in report["causes"]] == [("source", "neither")]

    assert "may write" in laptop("build", "//app", env={"BZWHY_PUBLISH": "mine"}).stderr
    server.stop()
    assert "was not published" in one("build", "//app", "--remote_retries=0").stderr
