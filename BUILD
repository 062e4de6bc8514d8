alias(
    name = "irc",
    actual = "//compiler/tools:irc",
    visibility = ["//visibility:public"],
)
