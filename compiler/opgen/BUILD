load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//scripts/bazel:internal.bzl", "COMPILER_COPTS", "sources", "visible_above")

sources()

cc_binary(
    name = "opgen",
    srcs = glob(
        [
            "**/*.c",
            "**/*.h",
        ],
        exclude = ["embed.c"],
    ),
    copts = COMPILER_COPTS,
    visibility = visible_above("opgen") + [
        "//docs:__pkg__",
        "//testdata:__pkg__",
    ],
    deps = ["//compiler/support"],
)

cc_binary(
    name = "embed",
    srcs = ["embed.c"],
    copts = COMPILER_COPTS,
    visibility = visible_above("opgen"),
    deps = ["//compiler/support"],
)
