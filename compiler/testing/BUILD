load("@rules_cc//cc:defs.bzl", "cc_library")
load("//scripts/bazel:internal.bzl", "sources")

sources()

cc_library(
    name = "testing",
    testonly = True,
    hdrs = ["compile.h"],
    visibility = ["//compiler:__subpackages__"],
    deps = ["//compiler/driver"],
)
