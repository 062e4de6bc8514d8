load("//scripts/bazel:internal.bzl", "program_tests", "sources")

sources()

exports_files(["run_program.sh"])

program_tests(
    name = "programs",
    pattern = "**/*.mlir",
)
