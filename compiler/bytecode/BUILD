load("//scripts/bazel:internal.bzl", "compiler_layer")

compiler_layer(
    name = "bytecode",
    deps = [
        "//compiler/text",
    ],
)
