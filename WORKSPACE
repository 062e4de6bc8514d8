# Dependencies are in MODULE.bazel. Without a network, scripts/bazel/offline supplies them instead.
workspace(name = "irc")
