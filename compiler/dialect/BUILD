load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//scripts/bazel:internal.bzl", "compiler_layer")

ROWS = glob(["*/*.ops"])

GENERATED = [
    "op_ids.h",
    "op_tables.c",
] + {rows.split("/")[0] + "_ops.h": None for rows in ROWS}.keys()

filegroup(
    name = "rows",
    srcs = ROWS,
    visibility = [
        "//compiler/api:__pkg__",
        "//docs:__pkg__",
    ],
)

genrule(
    name = "generate",
    srcs = ROWS,
    outs = GENERATED,
    cmd = "$(location //compiler/opgen) code $(RULEDIR) $(SRCS)",
    tools = ["//compiler/opgen"],
)

compiler_layer(
    name = "dialect",
    generated = GENERATED,
    test_deps = ["//compiler/testing"],
    deps = [
        "//compiler/ir",
        "//compiler/text",
        "//runtime:headers",
    ],
)

FOLDERS = glob([
    "*/*.c",
    "*/*.h",
])

sh_test(
    name = "layers_test",
    size = "small",
    srcs = ["layers_test.sh"],
    args = ["$(location %s)" % file for file in FOLDERS],
    data = FOLDERS,
)
