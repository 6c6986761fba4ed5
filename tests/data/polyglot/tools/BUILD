load("@bazel_tools//tools/python:toolchain.bzl", "py_runtime_pair")
load(":image.bzl", "flavor")

flavor(name = "flavor", build_setting_default = "plain", visibility = ["//visibility:public"])

[java_toolchain(
    name = "java" + version,
    genclass = ["@remote_java_tools//:builder.jar"],
    ijar = ["@remote_java_tools//:ijar"],
    java_runtime = "@local_jdk//:jdk",
    javabuilder = ["@remote_java_tools//:builder.jar"],
    javac_supports_multiplex_workers = False,
    javac_supports_workers = False,
    jvm_opts = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"],
    singlejar = ["@remote_java_tools//:singlejar"],
    source_version = version,
    target_version = version,
) for version in ["11", "17"]]

config_setting(name = "wants_java17", values = {"java_language_version": "17"})

toolchain(
    name = "java17_toolchain",
    target_settings = [":wants_java17"],
    toolchain = ":java17",
    toolchain_type = "@bazel_tools//tools/jdk:toolchain_type",
)

toolchain(name = "java_toolchain", toolchain = ":java11", toolchain_type = "@bazel_tools//tools/jdk:toolchain_type")

py_runtime(name = "python3", interpreter_path = "/usr/bin/python3", python_version = "PY3")

py_runtime_pair(name = "python", py3_runtime = ":python3")

toolchain(name = "python_toolchain", toolchain = ":python", toolchain_type = "@bazel_tools//tools/python:toolchain_type")
