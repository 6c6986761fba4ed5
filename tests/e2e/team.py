"""Publishes made-up logs as a team's machines would."""

import hashlib
import itertools
import time

from sample_logs import EPOCH_MILLIS, field, spawn, varint

HOUR = 3600 * 1000
START = int(time.time() * 1000) - EPOCH_MILLIS - 48 * HOUR


def key_of(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def cached(record, key, hit):
    """A spawn of a build that used a remote cache."""
    size = next(i for i, byte in enumerate(record) if byte < 0x80) + 1
    body = record[size:] + field(19, field(1, key) + field(2, 1)) + (field(13, 1) if hit else b"")
    return varint(len(body)) + body


class Team:
    """Builds eight objects and a program. `held` stands in for the cache's results."""

    def __init__(self, bzwhy, folder, url):
        self.bzwhy, self.folder, self.url = bzwhy, folder, url
        self.held, self.count = set(), itertools.count()
        self.sources = {f"lib/{i}.c": "first" for i in range(8)}
        folder.mkdir(exist_ok=True)

    def log(self, path="/bin", flags=(), env=(), upload=True, folder=None):
        number = next(self.count)
        env, start = [("PATH", path), *env], START + number * 60_000
        records, objects = [], []

        def add(label, output, args, inputs, contents):
            key = key_of(args, env, inputs)
            record = spawn(label, output, args, env, inputs, contents, start,
                           10 if key in self.held else 1000)
            records.append(cached(record, key, key in self.held))
            self.held.update([key] if upload else [])

        for source, text in self.sources.items():
            objects.append((f"bazel-out/k8-fastbuild/bin/{source}.o", repr((source, text, flags))))
            add("//lib", objects[-1][0], ["cc", *flags, "-c", source], [(source, text)],
                objects[-1][1])
        add("//app", "bazel-out/k8-fastbuild/bin/app/app", ["ld"], objects, repr(objects))
        file = (folder or self.folder) / f"{number}.log"
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(b"".join(records))
        return file

    def run(self, *args, machine="runner-1", url=None, **options):
        env = {"BZWHY_SERVER": url or self.url, "BZWHY_MACHINE": machine}
        return self.bzwhy.run(*args, env=env, cwd=self.folder, **options)

    def publish(self, machine="runner-1", name="ci", url=None, **build):
        """Returns the build's id."""
        done = self.run("publish", "--as", name, self.log(**build), machine=machine, url=url)
        return done.stdout.strip().rpartition("/")[2]

    def edit(self, index):
        self.sources[f"lib/{index % 8}.c"] += " and more"

    def drift(self, commits=4):
        """Both runners build each commit, and the second has another PATH."""
        for commit in range(commits):
            self.edit(commit)
            self.publish("runner-1")
            self.publish("runner-2", path="/opt/drift/bin:/bin")
