load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//scripts/bazel:internal.bzl", "COMPILER_COPTS", "sources")

sources()

cc_binary(
    name = "irc",
    srcs = glob([
        "**/*.c",
        "**/*.h",
    ]),
    copts = COMPILER_COPTS,
    visibility = ["//visibility:public"],
    deps = [
        "//compiler/driver",
        "//compiler/emit",
    ],
)
