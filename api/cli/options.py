"""Refuses an option that is given twice, where Typer would keep only the last."""

from collections import Counter
from typing import Any

from typer.core import TyperCommand, TyperOption

from sikwu.scoring import InputError


class OnceOnly(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        *_, given = self.make_parser(ctx).parse_args([*args])
        for option, count in Counter(given).items():
            if count > 1 and isinstance(option, TyperOption) and not option.multiple:
                message = (
                    f"{option.opts[0]} is given {count} times. Give it once, with all that it should say."
                )
                raise InputError("bad_request", message)
        return super().parse_args(ctx, args)
