load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "testing",
    testonly = True,
    hdrs = ["compile.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = ["//compiler/driver"],
)
