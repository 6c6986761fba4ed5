"""One of each thing that marker_fuzz.c reads."""

from typing import Iterator


def seeds() -> Iterator[bytes]:
    yield (b"e39be231697a21be1fafbc5cf04abeca\nENV:A a\\sb\\n\xc3\x83\xc2\xa9\nENV:B \\0\n"
           b"ARCH: x86_64\nFILE://a:b 1\nFILE:@@z+//a\\sb ENOENT\nDIRTREE:@@// 2\n"
           b"DIRENTS:/usr 3\nREPO_MAPPING:a+,b b+\n")
    yield b'''module(name = "m", version = """1""")  # it's
bazel_dep(name = 'a', version = "1\\"")
b = use_extension("@a//:MODULE.bazel", "b")
b.tag(files = ["//:MODULE.bazel", ":x"], name = "c")
single_version_override(module_name = "a", version = "2")
'''
    yield b"require a.io/b v1.0\nrequire (\n\ta.b.io/c v2 // indirect\n)\nsix[a]==1.16 \\\n"
    yield b"bazel-out/k8-opt/bin/external/maven/org/a/1.0/header_a-1.0.jar"
    yield b"external/a~1.0~b~crates__c-1.2_3/site-packages/d-1.0.dist-info/e-1.2-ijar.jar"
    yield b"bazel-out/k8-opt/bin/node_modules/.aspect_rules_js/a@1.2.3/b"
    yield b"all\nvariable\tseen\t=a\t=B\t\t=1\nversion\tinferred\t=a+\t\t=1\t=2\n"
