"""Tests of whole programs. A project that only uses irc loads nothing of this, so needs no rules_shell."""

load("@rules_shell//shell:sh_test.bzl", "sh_test")

def program_tests(name, pattern = "*.mlir"):
    """A test for each NAME.mlir that has a NAME.expected. NAME.c, if there is one, is its host.

    Args:
      name: of the suite of them all.
      pattern: which files of the package to take.
    """
    tests = []
    for source in native.glob([pattern]):
        stem = source[:-len(".mlir")]
        if native.glob([stem + ".expected"], allow_empty = True):
            tests.append(stem + "_test")
            sh_test(
                name = stem + "_test",
                size = "medium",
                srcs = ["//testdata:run_program.sh"],
                args = ["$(location //:irc)", "$(location %s)" % source],
                data = ["//:irc"] + native.glob([stem + ".*"]),
            )
    native.test_suite(name = name, tests = tests)
