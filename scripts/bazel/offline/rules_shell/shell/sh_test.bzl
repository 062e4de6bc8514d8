"""Forwards to the rule that is built into Bazel 4."""

def sh_test(name, **kwargs):
    native.sh_test(name = name, **kwargs)
