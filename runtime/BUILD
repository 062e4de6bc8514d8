load("@rules_cc//cc:defs.bzl", "cc_library")
load("//scripts/bazel:internal.bzl", "WARNINGS", "sources", "unit_tests")

sources()

# What irc embeds, and writes out as irc_rt.h and irc_rt.c.
filegroup(
    name = "text",
    srcs = glob([
        "**/*.c",
        "**/*.h",
    ]),
    visibility = ["//compiler/emit:__pkg__"],
)

# The compiler folds constants with the runtime's own inline arithmetic.
cc_library(
    name = "headers",
    hdrs = glob(["**/*.h"]),
    visibility = ["//compiler:__subpackages__"],
)

cc_library(
    name = "runtime",
    srcs = glob(["**/*.c"]),
    hdrs = glob(["**/*.h"]),
    copts = ["-std=c99"] + WARNINGS,
    linkopts = ["-lm"],
    visibility = ["//testdata:__subpackages__"],
)

unit_tests(
    name = "runtime_test",
    deps = [":runtime"],
)
