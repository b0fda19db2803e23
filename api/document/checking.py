"""Checks JSON against a type annotation."""

import re
from collections.abc import Callable
from functools import cache
from types import UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

Check = Callable[[Any], bool]


@cache
def fits(kind: Any) -> Check:
    """`Annotated` may add a regular expression to text, or a range to a number or to a list's length."""
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any:
        return lambda value: True
    if origin is NotRequired:
        return fits(arguments[0])
    if is_typeddict(kind):
        return fits_fields(get_type_hints(kind, include_extras=True), kind.__required_keys__)
    if origin is Literal:
        return lambda value: type(value) is type(arguments[0]) and value in arguments
    if origin in (Union, UnionType):
        first, rest = fits(arguments[0]), fits(Union[arguments[1:]])  # noqa: UP007
        return lambda value: first(value) or rest(value)
    if origin is Annotated:
        return _limited(*arguments)
    if origin is list:
        item = fits(arguments[0])
        return lambda value: type(value) is list and all(map(item, value))
    if origin is dict:
        key, entry = map(fits, arguments)
        return lambda value: type(value) is dict and all(map(key, value)) and all(map(entry, value.values()))
    if kind is float:
        return lambda value: type(value) in (int, float) and abs(value) < 1e18
    return lambda value: type(value) is kind


def fits_fields(kinds: dict[str, Any], required: frozenset[str]) -> Check:
    checks = {name: fits(kind) for name, kind in kinds.items()}

    def check(value: Any) -> bool:
        if type(value) is not dict or not required <= value.keys() <= checks.keys():
            return False
        for name, field in value.items():  # noqa: SIM110 - `all` takes twice as long
            if not checks[name](field):
                return False
        return True

    return check


def _limited(kind: Any, limit: str | range) -> Check:
    if isinstance(limit, str):
        matches = re.compile(limit, re.DOTALL).fullmatch
        return lambda value: type(value) is str and matches(value) is not None
    if kind is int:
        return lambda value: type(value) is int and value in limit
    check = fits(kind)
    return lambda value: check(value) and len(value) in limit
