load("@irc//scripts/bazel:defs.bzl", "irc_binary", "irc_library", "irc_test")

irc_library(
    name = "kernels",
    srcs = [
        "report.mlir",
        "scale.mlir",
    ],
    options = [
        "--split=2",
        "--weights=weights.c",
    ],
)

irc_binary(
    name = "app",
    srcs = ["main.c"],
    deps = [":kernels"],
)

irc_test(
    name = "scale_test",
    size = "small",
    srcs = ["scale_test.mlir"],
    deps = [":kernels"],
)
