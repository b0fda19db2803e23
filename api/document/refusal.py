"""Why an action was refused, and the numbers that players type."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

from sikwu.api.document.format import Json
from sikwu.scoring.core.result import as_number

_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?")
_NUMBER = re.compile(r"[-+]?([0-9]{1,15}\.?[0-9]{0,12}|\.[0-9]{1,12})")


class RefusedError(Exception):
    """The page has words for `code` in each language. `field` is the input to show them beside."""

    def __init__(self, code: str, *values: Any, field: str | None = None) -> None:
        super().__init__(code)
        self.problem: Json = {"code": code, "values": values, "field": field}


def typed_number(text: str, least: int | Decimal, most: int, field: str | None = None) -> Decimal:
    """A whole number, unless `least` has decimal places."""
    text = "".join(unicodedata.normalize("NFKC", text).split()).replace("−", "-").replace("。", ".")
    text = text.replace(",", "" if _THOUSANDS.fullmatch(text) else ".")
    if _NUMBER.fullmatch(text) and least <= (number := Decimal(text)) <= most:
        if number == number.quantize(Decimal(least)):
            return number
        if isinstance(least, Decimal):
            raise RefusedError("decimals", field=field)
    code = "whole_number" if isinstance(least, int) else "number"
    raise RefusedError(code, as_number(Decimal(least)), most, field=field)
