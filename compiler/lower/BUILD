load("//scripts/bazel:internal.bzl", "compiler_layer")

compiler_layer(
    name = "lower",
    test_deps = ["//compiler/testing"],
    deps = [
        "//compiler/analysis",
        "//compiler/dialect",
        "//compiler/rewrite",
        "//compiler/transform",
        "//runtime:headers",
    ],
)
