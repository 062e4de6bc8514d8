load("//scripts/bazel:internal.bzl", "compiler_layer")

compiler_layer(
    name = "rewrite",
    deps = [
        "//compiler/ir",
    ],
)
