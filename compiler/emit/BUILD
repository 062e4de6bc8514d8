load("//scripts/bazel:internal.bzl", "compiler_layer")

genrule(
    name = "embed_runtime",
    srcs = ["//runtime:text"],
    outs = ["runtime_text.c"],
    cmd = "$(location //compiler/opgen:embed) $@ $(SRCS)",
    tools = ["//compiler/opgen:embed"],
)

compiler_layer(
    name = "emit",
    generated = ["runtime_text.c"],
    test_deps = ["//compiler/testing"],
    deps = [
        "//compiler/dialect",
        "//runtime:headers",
    ],
)
