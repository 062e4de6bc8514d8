load("@rules_cc//cc:defs.bzl", "cc_library")
load("//scripts/bazel:internal.bzl", "COMPILER_COPTS", "sources")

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
)

cc_library(
    name = "api",
    srcs = glob([
        "*.c",
        "*.h",
    ]) + ["include/irc/builders.c"],
    hdrs = ["include/irc/irc.h"],
    copts = COMPILER_COPTS,
    includes = ["include"],
    linkstatic = True,
    visibility = ["//visibility:public"],
    deps = ["//compiler/driver"],
)

sources()
