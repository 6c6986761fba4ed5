package(default_visibility = ["//visibility:public"])

java_library(name = "util", srcs = glob(["*.java"]))
