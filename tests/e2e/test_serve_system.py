"""Which system files stand behind a result. A client that speaks as Bazel does names the test's."""

import shutil
import time

import pytest
from serving import basic
from system_actions import BAZEL, Action, connect
from upstreams import await_sent


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


@pytest.fixture
def sdk(tmp_path):
    """A gcc with headers and a library, under a name that a glob or a .d file must escape."""
    sdk = tmp_path / "s[d]k"
    for name in ("bin/gcc", "bin/as", "libexec/gcc/arch/12/cc1", "include/a b.h", "include/b.h",
                 "lib/libfoo.a", "lib/python3.11/site-packages/foo/__init__.py", "extra/libbar.a"):
        write(sdk / name, "first")
    write(sdk / "wrapper", f'#!/bin/sh\nexec {sdk}/bin/gcc "$@"\n')
    return sdk


def test_each_kind_of_action_depends_on_its_own_files(serve, sdk):
    server = serve()
    gcc, path = sdk / "bin/gcc", f"{sdk}/bin:/usr/bin"
    read = [sdk / "include/a b.h"]
    actions = {
        "compile": Action(gcc, "-c", "a.c", f"-I{sdk}/early", reads=read, PATH=path),
        "wrapped": Action(sdk / "wrapper", "-c", "a.c", reads=read),
        "link": Action(gcc, "@out/a-2.params", LIBRARY_PATH=sdk / "extra"),
        "script": Action("/bin/bash", "-c", f"cc -I {sdk}/include x.c", PATH=path),
    }
    for name, action in actions.items():
        action.upload(server, name.encode())
    for file, missed in {
        "bin/gcc": "compile wrapped link script",
        "libexec/gcc/arch/12/cc1": "compile wrapped link script",
        "bin/as": "compile link script",
        "bin/clang": "link script",
        "include/a b.h": "compile wrapped script",
        "include/b.h": "script",
        "early/a b.h": "compile",
        "early/b.h": "",
        "lib/libfoo.a": "link script",
        "extra/libbar.a": "link",
        "lib/python3.11/site-packages/foo/__init__.py": "link script",
        "lib/python3.11/site-packages/foo/__pycache__/x.pyc": "",
        "bin/bazel": "",
    }.items():
        existed = (sdk / file).exists()
        write(sdk / file, "other")
        client = connect(server, None)
        misses = [name for name, action in actions.items() if not client.get(action.path)]
        assert misses == missed.split(), file
        client.http.close()
        write(sdk / file, "first") if existed else (sdk / file).unlink()


def test_systems_in_turn_keep_their_results(serve, sdk):
    server = serve()
    header = sdk / "include/b.h"
    action = Action(sdk / "bin/gcc", reads=[header])
    for version in "123":
        write(header, version)
        assert not action.gives(server, b"")
        action.upload(server, version.encode())
    server.kill()
    shutil.rmtree(server.store / "system")
    server.start()
    for version in "1321":
        write(header, version)
        assert action.gives(server, version.encode())
    assert server.status()["results"] == 1


def test_a_result_without_a_footprint_holds_until_its_files_change(serve, sdk):
    server = serve()
    action = Action(sdk / "bin/gcc", reads=[sdk / "include/b.h"])
    action.upload(server, b"old", headers=basic(server.token))
    write(sdk / "include/a b.h", "other")
    assert action.gives(server, b"old")
    write(sdk / "include/b.h", "other")
    assert not action.gives(server, b"old")
    (sdk / "include/b.h").unlink()
    assert not action.gives(server, b"old")


def test_a_result_is_not_kept_if_its_files_changed_while_it_ran(serve, sdk):
    server = serve()
    action = Action(sdk / "bin/gcc", reads=[sdk / "include/b.h"])
    action.upload(server, b"unsure", began=time.time() - 60)
    assert not action.gives(server, b"")
    action.upload(server, b"sure", began=time.time())
    assert action.gives(server, b"sure")


def test_a_build_with_another_token_may_be_another_machines(serve, sdk):
    server = serve()
    action = Action(sdk / "bin/gcc", reads=[sdk / "include/b.h"])
    action.upload(server, b"first")
    write(sdk / "include/b.h", "other")
    token = server.create_token("ci")
    assert action.gives(server, b"first", {**basic(token), **BAZEL})


def test_a_footprint_comes_back_from_the_upstream(serve, sdk):
    team = serve(store="team")
    first, second = (serve(f"--upstream={team.url()}", store=name) for name in ("first", "second"))
    action = Action(sdk / "bin/gcc", reads=[sdk / "include/b.h"])
    action.upload(first, b"first")
    await_sent(first)
    write(sdk / "include/b.h", "other")
    assert not action.gives(second, b"")
    write(sdk / "include/b.h", "first")
    assert action.gives(second, b"first")
