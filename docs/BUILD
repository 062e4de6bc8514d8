load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//scripts/bazel:internal.bzl", "sources")
load("//scripts/bazel:tests.bzl", "program_tests")

sources()

program_tests(
    name = "examples",
    pattern = "examples/*.mlir",
)

sh_test(
    name = "reference_test",
    size = "small",
    srcs = ["reference_test.sh"],
    args = [
        "$(location //compiler/opgen)",
        "$(locations //compiler/dialect:rows)",
    ],
    data = glob(["ops/*.md"]) + [
        "//compiler/dialect:rows",
        "//compiler/opgen",
    ],
)
