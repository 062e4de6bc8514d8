load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//scripts/bazel:internal.bzl", "sources")
load("//scripts/bazel:tests.bzl", "program_tests")

sources()

exports_files(["run_program.sh"])

program_tests(
    name = "programs",
    pattern = "**/*.mlir",
)

[
    sh_test(
        name = name,
        size = "medium",
        srcs = [name + ".sh"],
        args = ["$(location //:irc)"],
        data = ["//:irc"],
    )
    for name in [
        "command_test",
        "compiler_flags_test",
        "memory_test",
        "model_test",
        "observe_test",
        "run_on_data_test",
        "shipping_test",
        "sparse_input_test",
    ]
]

sh_test(
    name = "bytecode_test",
    size = "medium",
    srcs = ["bytecode_test.sh"],
    args = ["$(location //:irc)"],
    data = ["//:irc"] + glob(["bytecode/*"]),
)

sh_test(
    name = "passes_test",
    size = "small",
    srcs = ["passes/check.sh"],
    args = ["$(location //:irc)"],
    data = [
        "py/stack.mlir",
        "//:irc",
    ] + glob([
        "bench/**/*.mlir",
        "passes/*",
    ]),
)

sh_test(
    name = "passes_alone_test",
    size = "large",
    srcs = ["passes_alone_test.sh"],
    args = ["$(location //:irc)"],
    data = ["//:irc"] + glob(["**/*.mlir"]),
)

sh_test(
    name = "released_api_test",
    size = "small",
    srcs = ["api/released_test.sh"],
    args = ["$(location //compiler/api:include/irc/irc.h)"],
    data = [
        "api/released.txt",
        "api/signatures.sh",
        "//compiler/api:include/irc/irc.h",
    ],
)

sh_test(
    name = "builder_evolution_test",
    size = "small",
    srcs = ["api/evolution_test.sh"],
    args = ["$(location //compiler/opgen)"],
    data = ["//compiler/opgen"],
)
