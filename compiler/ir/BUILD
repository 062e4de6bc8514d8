load("//scripts/bazel:internal.bzl", "compiler_layer")

compiler_layer(
    name = "ir",
    test_deps = ["//compiler/testing"],
    deps = [
        "//compiler/support",
    ],
)
