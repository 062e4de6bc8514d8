load("//scripts/bazel:internal.bzl", "compiler_layer")

compiler_layer(
    name = "driver",
    test_deps = ["//compiler/testing"],
    deps = [
        "//compiler/bytecode",
        "//compiler/emit",
        "//compiler/lower",
        "//compiler/text",
        "//compiler/transform",
    ],
)
