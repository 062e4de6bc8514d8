load("@rules_cc//cc:defs.bzl", "cc_library")

# Debian's libgtest-dev and libgmock-dev.
cc_library(
    name = "gtest_main",
    linkopts = [
        "-lgmock",
        "-lgtest_main",
        "-lgtest",
        "-pthread",
    ],
    visibility = ["//visibility:public"],
)
