package(default_visibility = ["//visibility:public"])

proto_library(name = "user_proto", srcs = ["user.proto"])

java_proto_library(name = "user_java_proto", deps = [":user_proto"])
