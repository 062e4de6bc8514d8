load("@rules_cc//cc:defs.bzl", "cc_binary")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//scripts/bazel:internal.bzl", "COMPILER_COPTS", "sources")

sources()

cc_binary(
    name = "irc",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    copts = COMPILER_COPTS,
    visibility = ["//visibility:public"],
    deps = [
        "//compiler/driver",
        "//compiler/emit",
    ],
)

sh_test(
    name = "command_test",
    size = "small",
    srcs = ["command_test.sh"],
    args = ["$(location :irc)"],
    data = [":irc"],
)

sh_test(
    name = "shipping_test",
    size = "medium",
    srcs = ["shipping_test.sh"],
    args = ["$(location :irc)"],
    data = [":irc"],
)
