"""A package whose actions read a header, a library and a program from /usr/local."""

import json

FILES = {
    "BUILD": """
cc_binary(name = "app", srcs = ["main.c", "plain.c"],
          linkopts = ["-L/mnt/sdk", "-L/usr/local/lib", "-lfoo"])
genrule(name = "greeting", outs = ["greeting.txt"], cmd = "greet > $@")
genrule(name = "output", outs = ["output.txt"], srcs = ["app", "greeting"],
        cmd = "($(location app); cat $(location greeting)) > $@")
sh_test(name = "check", srcs = ["check.sh"])
""",
    "main.c": """
#include <libfoo.h>
#include <stdio.h>
#include <sysexits.h>
int foo(void);
int main(void) { printf("header %d, library %d, usage %d\\n", FOO, foo(), EX_USAGE); }
""",
    "check.sh": "#!/bin/sh\ngreet | grep 1\n",
    "plain.c": "#include <stddef.h>\nsize_t plain;\n",
}
BUILD = ["build", "--action_env=PATH=/usr/local/bin:/usr/bin:/bin", "//local:output"]
OUTPUT = "bazel-bin/local/output.txt"


def add_package(bazel):
    (bazel.workspace / "local").mkdir()
    for name, text in FILES.items():
        (bazel.workspace / "local" / name).write_text(text)
    (bazel.workspace / "local/check.sh").chmod(0o755)


def install(header=1, library=1, program=1, prefix="/usr/local"):
    """A script that writes every file anew. Versions differ in neither size nor time."""
    return f"""set -e; cd {prefix}; mkdir -p include lib bin
        echo '#define FOO {header}' > include/libfoo.h
        echo 'int foo(void) {{ return {library}; }}' | gcc -c -xc - -o foo.o
        ar rcsD lib/libfoo.a foo.o
        printf '#!/bin/sh\\necho program {program}\\n' > bin/greet; chmod +x bin/greet
        touch -d 2020-01-01 include/libfoo.h lib/libfoo.a bin/greet; cd - >/dev/null
        """


def blamed(report):
    """The titles in a JSON report, all of whose causes must be system files."""
    causes = json.loads(report)["causes"]
    assert {(cause["kind"], cause["confidence"]) for cause in causes} == {("toolchain", "certain")}
    return [cause["title"].removeprefix("System file ") for cause in causes]


def expected(header=1, library=1, program=1, usage=64):
    return f"header {header}, library {library}, usage {usage}\nprogram {program}\n"
