"""Forwards to the rules that are built into Bazel 4."""

def cc_binary(name, **kwargs):
    native.cc_binary(name = name, **kwargs)

def cc_library(name, **kwargs):
    native.cc_library(name = name, **kwargs)

def cc_test(name, **kwargs):
    native.cc_test(name = name, **kwargs)

def cc_toolchain(name, **kwargs):
    native.cc_toolchain(name = name, **kwargs)

def cc_toolchain_suite(name, **kwargs):
    native.cc_toolchain_suite(name = name, **kwargs)
