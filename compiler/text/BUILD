load("//scripts/bazel:internal.bzl", "compiler_layer")

compiler_layer(
    name = "text",
    test_deps = ["//compiler/testing"],
    deps = [
        "//compiler/ir",
    ],
)
