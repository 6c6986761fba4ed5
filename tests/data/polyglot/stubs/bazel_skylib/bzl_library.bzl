"""Only documentation tools use it."""

def bzl_library(name, **_attributes):
    native.filegroup(name = name)
