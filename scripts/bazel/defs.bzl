"""Rules that compile MLIR with irc. docs/build-systems.md describes them."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

_IRC = attr.label(default = Label("//:irc"), allow_single_file = True, executable = True, cfg = "exec")

# Without this, gcc fuses the float ops that irc keeps apart.
_COPTS = ["-ffp-contract=off"]

def _run_irc(ctx):
    arguments = ctx.actions.args()
    arguments.add_all(ctx.attr.options)
    arguments.add_all(ctx.files.src)
    arguments.add("-o", ctx.outputs.parts[0])
    arguments.add("--header", ctx.outputs.header)
    arguments.add_all(ctx.outputs.weights, format_each = "--weights=%s")
    ctx.actions.run(
        executable = ctx.executable._irc,
        arguments = [arguments],
        inputs = ctx.files.src,
        outputs = ctx.outputs.parts + ctx.outputs.weights + [ctx.outputs.header],
        mnemonic = "Irc",
        progress_message = "Translating " + ctx.file.src.short_path,
    )

_translation = rule(
    implementation = _run_irc,
    attrs = {
        "header": attr.output(),
        "options": attr.string_list(),
        "parts": attr.output_list(),
        "src": attr.label(allow_single_file = True),
        "weights": attr.output_list(),
        "_irc": _IRC,
    },
)

def _write_runtime(ctx):
    ctx.actions.run(
        executable = ctx.executable._irc,
        arguments = ["--runtime", ctx.outputs.outs[0].dirname],
        outputs = ctx.outputs.outs,
        mnemonic = "IrcRuntime",
    )

_runtime_text = rule(implementation = _write_runtime, attrs = {"outs": attr.output_list(), "_irc": _IRC})

def irc_runtime(name, **kwargs):
    """The runtime, as a cc_library for the target platform. Most projects need only @irc//:runtime.

    Args:
      name: of the library.
      **kwargs: go to it.
    """
    folder = name + ".irc"
    _runtime_text(name = name + ".text", outs = [folder + "/irc_rt.h", folder + "/irc_rt.c"])
    cc_library(
        name = name,
        srcs = [folder + "/irc_rt.c"],
        hdrs = [folder + "/irc_rt.h"],
        copts = _COPTS + kwargs.pop("copts", []),
        includes = [folder],
        linkopts = ["-lm"] + kwargs.pop("linkopts", []),
        linkstatic = True,
        **kwargs
    )

def _values_of(option, options):
    return [given[len(option):] for given in options if given.startswith(option)]

def _translate(name, srcs, options, testonly):
    """Declares a translation of each MLIR source. Gives what to compile, and the headers."""
    part_count = int((["1"] + _values_of("--split=", options))[-1])
    compiled, headers = [], []
    for src in srcs:
        if not src.endswith(".mlir"):
            compiled.append(src)
            continue
        stem = "%s.irc/%s/%s" % (name, name, src.replace(":", "/").split("/")[-1][:-len(".mlir")])
        parts = [stem + ".c"] + ["%s.%d.c" % (stem, part) for part in range(1, part_count)]
        weights = [stem + ".weights.c"] if _values_of("--weights=", options) else []
        _translation(
            name = stem,
            src = src,
            header = stem + ".h",
            options = [option for option in options if not option.startswith("--weights=")],
            parts = parts,
            weights = weights,
            testonly = testonly,
            visibility = ["//visibility:private"],
        )
        compiled += parts + weights
        headers.append(stem + ".h")
    return compiled, headers

def _common(name, options, deps, runtime, kwargs):
    """The attributes that a library and a program get alike."""
    return dict(
        kwargs,
        name = name,
        copts = _COPTS + kwargs.get("copts", []),
        includes = [name + ".irc", "%s.irc/%s" % (name, name)] + kwargs.get("includes", []),
        linkopts = ["-lm"] + kwargs.get("linkopts", []),
        deps = deps + ([] if "--single-file" in options else [runtime or Label("//:runtime")]),
    )

def irc_library(name, srcs, deps = [], options = [], runtime = None, **kwargs):
    """A cc_library with a header for each MLIR source: a.mlir gives "a.h", "NAME/a.h" and "PACKAGE/a.h".

    Args:
      name: of the library.
      srcs: .mlir files, and any C or C++ to compile with them.
      deps: libraries that define what the modules declare.
      options: for irc.
      runtime: an irc_runtime to use in place of @irc//:runtime.
      **kwargs: go to the cc_library.
    """
    compiled, headers = _translate(name, srcs, ["--no-main"] + options, kwargs.get("testonly"))
    cc_library(
        name = name + ".headers",
        hdrs = headers,
        include_prefix = native.package_name() or None,
        strip_include_prefix = "%s.irc/%s" % (name, name),
        testonly = kwargs.get("testonly"),
        visibility = ["//visibility:private"],
    )
    headers += kwargs.pop("hdrs", [])
    cc_library(srcs = compiled, hdrs = headers, **_common(name, options, deps + [name + ".headers"], runtime, kwargs))

def irc_binary(name, srcs, deps = [], options = [], runtime = None, **kwargs):
    """A cc_binary that starts at a module's @main, or at the main of a C source. The arguments are irc_library's."""
    compiled, headers = _translate(name, srcs, options, kwargs.get("testonly"))
    cc_binary(srcs = compiled + headers, **_common(name, options, deps, runtime, kwargs))

def irc_test(name, srcs, deps = [], options = [], runtime = None, **kwargs):
    """The same as a cc_test, which fails if a cf.assert does, or if @main returns anything but 0."""
    compiled, headers = _translate(name, srcs, options, True)
    cc_test(srcs = compiled + headers, **_common(name, options, deps, runtime, kwargs))
