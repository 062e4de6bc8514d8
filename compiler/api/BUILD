load("@rules_cc//cc:defs.bzl", "cc_library")
load("//scripts/bazel:internal.bzl", "COMPILER_COPTS", "sources", "unit_tests")

genrule(
    name = "generate",
    srcs = [
        "interface.h",
        "//compiler/dialect:rows",
    ],
    outs = [
        "include/irc/builders.c",
        "include/irc/irc.h",
    ],
    cmd = "$(location //compiler/opgen) api $(RULEDIR)/include/irc $(location interface.h) " +
          "$(locations //compiler/dialect:rows)",
    tools = ["//compiler/opgen"],
    visibility = ["//testdata:__pkg__"],
)

cc_library(
    name = "api",
    srcs = glob(
        [
            "**/*.c",
            "**/*.h",
        ],
        exclude = ["testing.h"],
    ) + ["include/irc/builders.c"],
    hdrs = ["include/irc/irc.h"],
    copts = COMPILER_COPTS,
    includes = ["include"],
    linkstatic = True,
    visibility = ["//visibility:public"],
    deps = ["//compiler/driver"],
)

filegroup(
    name = "without_builders",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = ["testing.h"],
    ),
    visibility = ["//compiler/python:__pkg__"],
)

exports_files(["interface.h"])

cc_library(
    name = "testing",
    testonly = True,
    hdrs = ["testing.h"],
    deps = [":api"],
)

unit_tests(
    name = "api_test",
    size = "medium",
    deps = [":testing"],
)

sources()
