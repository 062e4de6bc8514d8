load("@rules_shell//shell:sh_test.bzl", "sh_test")

SANITIZED = "cc -std=c99 -O0 -fsanitize=address,undefined -fno-sanitize-recover=all"

# The kernels' tiles depend on the target's vectors, so each way of compiling them has its own seeds.
RUNS = {
    "folds": ("folds", "0:40", "cc -std=c99 -O0"),
    "scalars": ("scalars", "0:100", SANITIZED),
    "vectors": ("vectors", "0:50", SANITIZED),
    "tuples": ("tuples", "0:50", SANITIZED),
    "tensors": ("tensors", "0:100", SANITIZED),
    "borrows": ("borrows", "0:50", SANITIZED),
    "barriers": ("barriers", "0:50", SANITIZED),
    "loops": ("loops", "0:100", SANITIZED),
    "solvers": ("solvers", "0:50", SANITIZED),
    "kernels": ("kernels", "0:75", SANITIZED),
    "networks": ("networks", "0:50", SANITIZED),
    "rows": ("rows", "0:50", SANITIZED),
    "images": ("images", "0:25", SANITIZED),
    "weights": ("weights", "0:50", SANITIZED),
    "winograd": ("winograd", "0:6", "cc -std=c99 -O1 -fsanitize=address"),
    "sparse": ("sparse", "0:15", SANITIZED),
    "widened": ("widened", "0:25", SANITIZED),
    "deep": ("deep", "0:4", SANITIZED),
    "quantized": ("quantized", "0:50", SANITIZED),
    "quantized_native": ("quantized", "50:100", "cc -std=c99 -O1 -march=native"),
    "quantized_portable": ("quantized", "100:150", "cc -std=c99 -O0 -DIRC_PORTABLE"),
    "streamed": ("streamed", "0:15", SANITIZED),
    "kernels_native": ("kernels", "75:125", "cc -std=c99 -O1 -march=native"),
    "kernels_portable": ("kernels", "125:175", "cc -std=c99 -O0 -DIRC_PORTABLE"),
    "kernels_threads": ("kernels", "175:225", "cc -std=c99 -O0 -fopenmp"),
    "rows_threads": ("rows", "50:75", "cc -std=c99 -O0 -fopenmp"),
    "loops_threads": ("loops", "100:150", "cc -std=c99 -O0 -fopenmp"),
    "solvers_threads": ("solvers", "50:75", "cc -std=c99 -O0 -fopenmp"),
}

[
    sh_test(
        name = name + "_test",
        size = "medium",
        srcs = ["compare"],
        args = [
            kind,
            seeds,
            "--irc=$(location //:irc)",
            "'--cc=%s'" % cc,
        ],
        data = ["//:irc"] + glob([
            "*.c",
            "*.py",
        ]),
    )
    for name, (kind, seeds, cc) in RUNS.items()
]
