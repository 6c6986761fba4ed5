package(default_visibility = ["//visibility:public"])

java_library(name = "log", srcs = glob(["*.java"]))
