"""Real Bazel on the workspace of Java, protobuf and Python, offline."""

import shutil
from pathlib import Path

from harness import DATA, Bazel, require

# Later releases download these rules.
VERSION = "7.7.1"
DEPLOY_JAR = "//java/com/acme/app:app_deploy.jar"


class Polyglot(Bazel):
    def __init__(self, home: Path, workspace: Path) -> None:
        require(Path("/usr/bin/protoc").exists(), "protobuf-compiler")
        require(Path("/usr/share/java/protobuf.jar").exists(), "libprotobuf-java")
        super().__init__(VERSION, home, workspace)
        shutil.rmtree(workspace)
        shutil.copytree(DATA / "polyglot", workspace)
        for stub in ("rules_cc_native", "coverage"):
            shutil.copytree(DATA / "workspace/stubs" / stub, workspace / "stubs" / stub)
        (workspace / ".bazelignore").write_text("stubs\n")
        self.rc = workspace / "languages.rc"
        (workspace / ".bazelrc").write_text(
            f"import %workspace%/languages.rc\ncommon --repo_env=JAVA_HOME={self.prefix}/lib/jvm\n"
        )
