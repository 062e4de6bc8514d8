load("//scripts/bazel:internal.bzl", "compiler_layer")

compiler_layer(
    name = "support",
    deps = [
        "//runtime:headers",
    ],
)
