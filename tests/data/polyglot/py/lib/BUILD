package(default_visibility = ["//visibility:public"])

py_library(name = "text", srcs = ["text.py"])

py_library(name = "numbers", srcs = ["numbers.py"])
