load("//scripts/bazel:internal.bzl", "compiler_layer")

compiler_layer(
    name = "analysis",
    test_deps = ["//compiler/testing"],
    deps = [
        "//compiler/dialect",
    ],
)
