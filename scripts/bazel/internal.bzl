"""Macros for irc's own packages."""

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

# .bazelrc makes them errors here, but not in projects that use irc, whose compilers may know more of them.
WARNINGS = ["-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Wmissing-prototypes"]
COMPILER_COPTS = ["-std=c11"] + WARNINGS

# Each package of the compiler may use only those before it.
_LAYERS = ["support", "opgen", "ir", "text", "bytecode", "rewrite", "dialect", "analysis", "transform", "lower", "emit", "driver", "api", "python", "tools", "testing"]

def visible_above(layer):
    """The visibility that lets only later layers depend on `layer`."""
    return ["//compiler/%s:__pkg__" % later for later in _LAYERS[_LAYERS.index(layer) + 1:]]

def sources(name = "sources"):
    """All the files of a package, for the source archive."""
    native.filegroup(name = name, srcs = native.glob(["**"]), visibility = ["//:__pkg__"])

def source_archive(name, srcs, out):
    """A folder irc/ with `srcs` and the `sources` of every package. The same files give the same bytes."""
    packages = ["compiler/" + layer for layer in _LAYERS] + ["docs", "runtime", "scripts/bazel", "testdata"]
    native.genrule(
        name = name,
        srcs = srcs + ["//%s:sources" % package for package in packages],
        outs = [out],
        cmd = "printf '%s\\n' $(SRCS) | LC_ALL=C sort | tar --create --files-from=- --dereference --hard-dereference " +
              "--transform='s|^\\(external/[^/]*/\\)\\?|irc/|' --mtime=2000-01-01Z --owner=0 --group=0 --numeric-owner --mode=u=rwX,go=rX " +
              "| gzip --no-name >$@",
    )

def unit_tests(name, deps, size = "small"):
    """One GoogleTest binary from the package's *_test.cc files, if it has any."""
    files = native.glob(["**/*_test.cc"], allow_empty = True)
    if files:
        cc_test(
            name = name,
            size = size,
            srcs = files,
            copts = ["-Wall", "-Wextra", "-Werror"],
            linkstatic = True,
            deps = deps + ["@googletest//:gtest_main"],
        )

def compiler_layer(name, deps, generated = [], test_deps = []):
    """The library of all the C files in a package of the compiler, and its tests.

    Args:
      name: the package's name in _LAYERS.
      deps: the layers that it uses.
      generated: its generated sources and headers.
      test_deps: what its tests use besides.
    """
    cc_library(
        name = name,
        srcs = native.glob(["**/*.c"]) + [file for file in generated if file.endswith(".c")],
        hdrs = native.glob(["**/*.h"]) + [file for file in generated if file.endswith(".h")],
        copts = COMPILER_COPTS,
        linkopts = ["-lm"],
        linkstatic = True,
        visibility = visible_above(name),
        deps = deps,
    )
    unit_tests(name + "_test", [name] + test_deps)
    sources()
