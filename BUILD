load("//scripts/bazel:defs.bzl", "irc_runtime")
load("//scripts/bazel:internal.bzl", "source_archive")

alias(
    name = "irc",
    actual = "//compiler/tools:irc",
    visibility = ["//visibility:public"],
)

alias(
    name = "libirc",
    actual = "//compiler/api",
    visibility = ["//visibility:public"],
)

irc_runtime(
    name = "runtime",
    visibility = ["//visibility:public"],
)

source_archive(
    name = "dist",
    srcs = glob(["scripts/**"]) + [
        "BUILD",
        "MODULE.bazel",
        "README.md",
        "WORKSPACE",
        "pyproject.toml",
    ],
    out = "irc.tar.gz",
)
