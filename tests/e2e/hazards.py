"""Set-ups in which real Bazel builds well, unless it is asked for an execution log."""

import json
import socket
from contextlib import contextmanager

BUILD = """
[genrule(name = name, srcs = srcs, outs = [name + ".sh"], executable = True,
         cmd = "(echo '#!/bin/sh'; echo 'echo started; exit $${1-0}') > $@")
 for name, srcs in [("reads_folder", ["folder"]), ("plain", [])]]
"""


def add_package(workspace):
    """Returns the path for an editor's lock, which is a dangling link."""
    (workspace / "hazard/folder").mkdir(parents=True)
    (workspace / "hazard/folder/file").touch()
    (workspace / "hazard/BUILD").write_text(BUILD)
    return workspace / "hazard/folder/.#file"


@contextmanager
def upload_options(events):
    """A gRPC cache that refuses connections. Build events still say what Bazel tried to send."""
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        yield [f"--remote_cache=grpc://127.0.0.1:{port.getsockname()[1]}", "--remote_retries=0",
               "--modify_execution_info=.*=+no-remote-cache",
               "--remote_bytestream_uri_prefix=cache", f"--build_event_json_file={events}"]


def uploaded_log_bytes(events):
    logs = [log for line in events.read_text().splitlines()
            for log in json.loads(line).get("buildToolLogs", {}).get("log", [])]
    sizes = {log["name"]: int(log["uri"].split("/")[-1]) for log in logs if "uri" in log}
    assert sizes.pop("command.profile.gz") > 0
    return sum(sizes.values())
