# Every test rule depends on these, though only `bazel coverage` runs them.
[
    filegroup(
        name = name,
        srcs = ["unavailable"],
        visibility = ["//visibility:public"],
    )
    for name in [
        "coverage_report_generator",
        "lcov_merger",
    ]
]
