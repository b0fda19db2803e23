"""Answers requests, with no framework. HTTP and the command line are thin callers of this.

`photos` is a module of its own, so that a typed hand loads no vision library.
"""
