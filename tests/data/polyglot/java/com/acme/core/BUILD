package(default_visibility = ["//visibility:public"])

java_library(
    name = "core",
    srcs = glob(["*.java"]),
    resources = ["greeting.txt"],
    deps = ["//java/com/acme/util", "//proto:user_java_proto"],
)
