load("//scripts/bazel:internal.bzl", "compiler_layer")

compiler_layer(
    name = "ir",
    deps = [
        "//compiler/support",
    ],
)
