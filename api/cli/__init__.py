"""The command line."""

from sikwu.api.cli.commands import main

__all__ = ["main"]
