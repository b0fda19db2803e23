"""The bodies of HTTP requests and responses. Results are the library's own frozen values."""

from typing import Annotated, Any

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field, model_validator

from sikwu.api import wording
from sikwu.scoring import Score
from sikwu.scoring.scorer import DEFAULT_RULES
from sikwu.vision import Reading


class Facts(BaseModel):
    """The arguments of `sikwu.scoring.score`."""

    # A misspelt fact would otherwise be dropped, and the total quietly lowered.
    model_config = ConfigDict(extra="forbid")

    rules: Annotated[str, Field(description=wording.RULES)] = DEFAULT_RULES
    seat: Annotated[str | None, Field(description=wording.SEAT)] = None
    round: Annotated[str | None, Field(description=wording.ROUND)] = None
    self_draw: Annotated[bool | None, Field(description=wording.SELF_DRAW)] = None
    winning_tile: Annotated[str | None, Field(description=wording.WINNING_TILE)] = None
    flowers: Annotated[bool | None, Field(description=wording.FLOWERS)] = None
    melds: Annotated[str | None, Field(description=wording.MELDS)] = None
    last_tile: Annotated[bool, Field(description=wording.LAST_TILE)] = False
    robbing_kong: Annotated[bool, Field(description=wording.ROBBING_KONG)] = False
    kong_replacement: Annotated[bool, Field(description=wording.KONG_REPLACEMENT)] = False
    heavenly: Annotated[bool, Field(description=wording.HEAVENLY)] = False
    earthly: Annotated[bool, Field(description=wording.EARTHLY)] = False

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: Any) -> Any:
        """An empty form field, or a null, is a fact that was not given."""
        if not isinstance(given, dict):
            return given
        stripped = {key: value.strip() if isinstance(value, str) else value for key, value in given.items()}
        return {key: value for key, value in stripped.items() if value not in (None, "") or key == "hand"}

    def as_arguments(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Facts.model_fields}


class HandRequest(Facts):
    hand: Annotated[
        str, Field(description="The hand in notation.", examples=["234m55z [777z] [123m] [999m]"])
    ]


class PhotoRequest(Facts):
    photo: UploadFile


class ScoredPhoto(BaseModel):
    reading: Reading
    score: Score


class Health(BaseModel):
    status: str = "ok"


class Problem(BaseModel):
    """Every error has this shape."""

    code: str
    message: str
