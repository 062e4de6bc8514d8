load("@rules_cc//cc:defs.bzl", "cc_binary")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//scripts/bazel:internal.bzl", "COMPILER_COPTS", "sources")

# These two libraries are for the test. pip builds the package through build_backend.py.
cc_binary(
    name = "libirc.so",
    testonly = True,
    srcs = ["//compiler/api:without_builders"],
    copts = COMPILER_COPTS,
    linkshared = True,
    deps = ["//compiler/driver"],
)

cc_binary(
    name = "libirc_python.so",
    testonly = True,
    srcs = glob(["native/*"]),
    copts = COMPILER_COPTS,
    linkopts = ["-pthread"],
    linkshared = True,
)

NATIVE_FILES = [
    ":libirc.so",
    ":libirc_python.so",
    "//compiler/api:interface.h",
]

sh_test(
    name = "python_test",
    size = "medium",
    srcs = ["tests/run.sh"],
    args = ["$(location %s)" % file for file in NATIVE_FILES],
    data = NATIVE_FILES + glob([
        "irc_mlir/**/*.py",
        "tests/**/*.mlir",
        "tests/**/*.py",
    ]),
)

sources()
