"""Uploads and looks up an action as Bazel does, with its Command and its .d file."""

import time

from sample_logs import field
from serving import basic, digest, sha

BAZEL = {"User-Agent": "bazel/7.7.1"}


class Action:
    def __init__(self, *arguments, reads=None, **variables):
        """`reads` are the headers in its .d file, if it writes one."""
        self.dependencies = None
        if reads is not None:
            arguments += ("-MD", "-MF", "out/a.d")
            paths = (str(path).replace(" ", "\\ ") for path in reads)
            self.dependencies = ("out/a.o: a.c \\\n " + " \\\n ".join(paths) + "\n").encode()
        self.command = b"".join(field(1, str(argument)) for argument in arguments)
        for name, value in variables.items():
            self.command += field(2, field(1, name) + field(2, str(value)))
        self.action = field(1, digest(self.command))
        self.path = "/ac/" + sha(self.action)

    def upload(self, server, output, began=None, headers=None):
        files = {"out/a": output, **({"out/a.d": self.dependencies} if self.dependencies else {})}
        client = connect(server, headers)
        for blob in self.command, self.action, *files.values():
            client.put_blob(blob)
        result = b"".join(field(2, field(1, name) + field(2, digest(data)))
                          for name, data in files.items())
        if began:
            result += field(9, field(3, field(1, int(began)) + field(2, int(began % 1 * 1e9))))
        client.put(self.path, result)
        client.http.close()

    def gives(self, server, output, headers=None):
        """Whether a new build gets that output. Any other would be a wrong hit."""
        client = connect(server, headers)
        result = client.get(self.path)
        client.http.close()
        assert result is None or sha(output).encode() in result
        return result is not None


def connect(server, headers):
    time.sleep(0.15)  # the pause by which the server tells one build from the next
    return server.connect(headers=headers or {**basic(server.token), **BAZEL})
