"""Checks the shape of other people's data, so that a fault in a file is never confused with one in sikwu."""

from pydantic import BaseModel, ConfigDict, ValidationError


class Schema(BaseModel):
    """A class or a photo may be named by a number, and a number may be written as text."""

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


def cause_of(error: Exception) -> str:
    """The first thing that is wrong, as part of a sentence."""
    if not isinstance(error, ValidationError):
        return f"{error!s:.200}"
    first = error.errors()[0]
    place = f"{'.'.join(map(str, first['loc'])):.100}"
    if first["type"] == "missing":
        return f"it lacks {place}"
    fault = "should be an object" if first["type"] == "model_type" else first["msg"].removeprefix("Input ")
    return f"{place or 'it'} {fault[0].lower()}{fault[1:]}"
