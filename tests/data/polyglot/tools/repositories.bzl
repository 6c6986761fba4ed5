"""Makes the tools of the Java and protobuf rules from what this machine has."""

def _run(ctx, *command):
    done = ctx.execute(command)
    if done.return_code:
        fail(done.stderr)

def _java_tools(ctx):
    jdk = ctx.os.environ["JAVA_HOME"]
    for name in ["ijar", "singlejar"]:
        ctx.symlink(jdk + "/../../bin/" + name, name)
    _run(ctx, jdk + "/bin/javac", "-d", "classes", ctx.path(Label("//tools:Builder.java")))
    _run(ctx, jdk + "/bin/jar", "--create", "--file=builder.jar", "--main-class=Builder", "--date=2010-01-01T00:00:00Z", "-C", "classes", ".")
    ctx.file("BUILD", """
exports_files(["ijar", "singlejar", "builder.jar"])
java_library(name = "Runner", visibility = ["//visibility:public"])
""")

java_tools = repository_rule(_java_tools, environ = ["JAVA_HOME"])

def _protobuf(ctx):
    ctx.symlink("/usr/bin/protoc", "protoc")
    ctx.symlink("/usr/share/java/protobuf.jar", "protobuf.jar")
    ctx.file("BUILD", """
package(default_visibility = ["//visibility:public"])
exports_files(["protoc"])
java_import(name = "protobuf_java", jars = ["protobuf.jar"])
proto_lang_toolchain(name = "java_toolchain", command_line = "--java_out=$(OUT)", runtime = ":protobuf_java")
""")

protobuf = repository_rule(_protobuf)
