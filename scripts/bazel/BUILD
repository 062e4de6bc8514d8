load(":internal.bzl", "sources")

sources()
