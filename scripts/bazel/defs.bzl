"""Rules that compile MLIR with irc. docs/build-systems.md describes them."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

_IRC = attr.label(default = Label("//:irc"), allow_single_file = True, executable = True, cfg = "exec")

# Without this, gcc fuses the float ops that irc keeps apart.
_COPTS = ["-ffp-contract=off"]

_MLIR_EXTENSIONS = ["mlir", "mlirbc"]

# What a macro's own targets must share with the one that was asked for.
_INHERITED = ["compatible_with", "restricted_to", "testonly"]

def _values_of(option, options):
    return [given[len(option):] for given in options if given.startswith(option)]

def _without_extension(path):
    return path.rpartition(".")[0]

def _stem(ctx, module, modules):
    """`a` for x/a.mlir, but `x/a` if another source has that name too."""
    name = _without_extension(module.basename)
    if len([other for other in modules if _without_extension(other.basename) == name]) == 1:
        return name

    # The short path of a file in another repository starts with ../ and that repository's name.
    path = module.short_path
    if module.owner.workspace_name == ctx.label.workspace_name:
        path = path.split("/", 2)[2] if path.startswith("../") else path
        package = ctx.label.package + "/"
        path = path[len(package):] if path.startswith(package) else path
    return _without_extension(path).replace("../", "__/")

def _translate_module(ctx, module, stem):
    """Declares one run of irc. Gives its C files, its header, and its raw weights if it has any."""
    base = "%s/%s" % (ctx.attr.folder, stem)
    part_count = int((["1"] + _values_of("--split=", ctx.attr.options))[-1])
    endings = [".c"] + [".%d.c" % part for part in range(1, part_count)]
    compiled = [ctx.actions.declare_file(base + ending) for ending in endings]
    header = ctx.actions.declare_file(base + ".h")

    arguments = ctx.actions.args()
    arguments.add_all([option for option in ctx.attr.options if not option.startswith("--weights=")])
    arguments.add(module)
    arguments.add("-o", compiled[0])
    arguments.add("--header", header)
    raw = []
    weights = _values_of("--weights=", ctx.attr.options)
    if weights and weights[-1].endswith(".bin"):
        raw.append(ctx.actions.declare_file(base + ".weights.bin"))
        arguments.add(raw[0], format = "--weights=%s")
    elif weights:
        compiled.append(ctx.actions.declare_file(base + ".weights.c"))
        arguments.add(compiled[-1], format = "--weights=%s")

    ctx.actions.run(
        executable = ctx.executable._irc,
        arguments = [arguments],
        inputs = [module],
        outputs = compiled + raw + [header],
        mnemonic = "Irc",
        progress_message = "Translating " + module.short_path,
    )
    return compiled, header, raw

def _translate_sources(ctx):
    sources = depset(ctx.files.srcs).to_list()
    modules = [source for source in sources if source.extension in _MLIR_EXTENSIONS]
    compiled = [source for source in sources if source.extension not in _MLIR_EXTENSIONS]

    headers = {}
    weights = []
    for module in modules:
        stem = _stem(ctx, module, modules)
        if stem in headers:
            fail("%s and another source would both give %s.h" % (module.short_path, stem))
        files, headers[stem], raw = _translate_module(ctx, module, stem)
        compiled += files
        weights += raw

    return [
        DefaultInfo(files = depset(compiled + headers.values())),
        OutputGroupInfo(headers = depset(headers.values()), weights = depset(weights)),
    ]

# A rule, since a macro can see neither the files behind a label nor the choice of a select(). Its default outputs are
# the `srcs` of the C rule.
_translation = rule(
    implementation = _translate_sources,
    attrs = {
        "folder": attr.string(),
        "options": attr.string_list(),
        "srcs": attr.label_list(allow_files = True),
        "_irc": _IRC,
    },
)

def _helper_attributes(kwargs):
    """For a target that is built only for the sake of the one that has `kwargs`."""
    inherited = {key: kwargs[key] for key in _INHERITED if key in kwargs}
    tags = [tag for tag in kwargs.get("tags") or [] if tag != "manual"]
    return dict(inherited, tags = tags + ["manual"], visibility = ["//visibility:private"])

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
    _runtime_text(name = name + ".text", outs = [folder + "/irc_rt.h", folder + "/irc_rt.c"], **_helper_attributes(kwargs))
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

def _folder(name):
    return "%s.irc/%s" % (name, name)

def _translate(name, srcs, options, kwargs):
    """Declares the translation of the MLIR sources. Gives the `srcs` of the C rule."""
    compiled = [name + ".sources"] if srcs else []
    if srcs:
        _translation(name = compiled[0], srcs = srcs, options = options, folder = _folder(name), **_helper_attributes(kwargs))

    # Whoever may use the target may also name its weights, to package them or to find them in its runfiles.
    attributes = dict(_helper_attributes(kwargs), visibility = kwargs.get("visibility"))
    native.filegroup(name = name + ".irc_weights", srcs = compiled, output_group = "weights", **attributes)
    return compiled

def _common(name, options, deps, runtime, kwargs):
    """The attributes that a library and a program get alike."""

    # Under a select(), the runtime is compiled regardless. It is an archive, so it is linked only if it is needed.
    is_single_file = type(options) == "list" and "--single-file" in options
    return dict(
        kwargs,
        name = name,
        copts = _COPTS + kwargs.get("copts", []),
        data = [name + ".irc_weights"] + kwargs.get("data", []),
        includes = [name + ".irc", _folder(name)] + kwargs.get("includes", []),
        linkopts = ["-lm"] + kwargs.get("linkopts", []),
        deps = deps + ([] if is_single_file else [runtime or Label("//:runtime")]),
    )

def irc_library(name, srcs, deps = [], options = [], runtime = None, **kwargs):
    """A cc_library with a header for each MLIR source: a.mlir gives "a.h", "NAME/a.h" and "PACKAGE/a.h".

    Args:
      name: of the library.
      srcs: .mlir files or the rules that make them, and any C or C++ to compile with them.
      deps: libraries that define what the modules declare.
      options: for irc.
      runtime: an irc_runtime to use in place of @irc//:runtime.
      **kwargs: go to the cc_library.
    """
    compiled = _translate(name, srcs, ["--no-main"] + options, kwargs)
    headers = [name + ".generated_headers"]
    native.filegroup(name = headers[0], srcs = compiled, output_group = "headers", **_helper_attributes(kwargs))
    cc_library(
        name = name + ".headers",
        hdrs = headers,
        include_prefix = native.package_name() or None,
        strip_include_prefix = _folder(name),
        **_helper_attributes(kwargs)
    )
    hdrs = headers + kwargs.pop("hdrs", [])
    cc_library(srcs = compiled, hdrs = hdrs, **_common(name, options, deps + [name + ".headers"], runtime, kwargs))

def irc_binary(name, srcs, deps = [], options = [], runtime = None, **kwargs):
    """A cc_binary that starts at a module's @main, or at the main of a C source. The arguments are irc_library's."""
    compiled = _translate(name, srcs, options, kwargs)
    cc_binary(srcs = compiled, **_common(name, options, deps, runtime, kwargs))

def irc_test(name, srcs, deps = [], options = [], runtime = None, **kwargs):
    """The same as a cc_test, which fails if a cf.assert does, or if @main returns anything but 0."""
    compiled = _translate(name, srcs, options, dict(kwargs, testonly = True))
    cc_test(srcs = compiled, **_common(name, options, deps, runtime, kwargs))
