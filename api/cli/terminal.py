"""Prints text that may hold other people's names and file names, so that a terminal only shows it."""

import re
from typing import Any

import rich.console
from rich.text import Text

# Control characters, line breaks, marks that reverse a line, and what is left of half an emoji or a bad byte.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Console(rich.console.Console):
    """Shows each string as it is, in a table too. A line break is escaped, so print each line apart."""

    def __init__(self, *, stderr: bool = False) -> None:
        super().__init__(stderr=stderr, markup=False, highlight=False, emoji=False)  # melds look like markup

    def render_str(self, text: str, **options: Any) -> Text:
        return super().render_str(_UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text), **options)


def say(line: str, *, stderr: bool = False) -> None:
    """Unwrapped, for scripts to search and for people to copy."""
    Console(stderr=stderr).print(line, soft_wrap=True)
