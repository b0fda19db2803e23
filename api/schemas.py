"""The bodies of HTTP requests and responses. Results are the library's own frozen values."""

import json
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field, create_model, field_validator, model_validator

from sikwu.scoring import Score
from sikwu.scoring.facts import Facts, described_facts
from sikwu.vision import Reading

_MOST_LAYOUTS = 16
_Notation = Annotated[
    str, Field(description="The hand in notation.", examples=["234m55z [777z] [123m] [999m]"])
]


class _Strict(BaseModel):
    # A misspelt fact would otherwise be dropped, and the total quietly lowered.
    model_config = ConfigDict(extra="forbid")


class Ruled(_Strict):
    rules: Annotated[str | None, Field(description="The rule system: hong-kong, guangdong or classical.")] = (
        None
    )
    house_rules: Annotated[
        dict[str, Any] | None,
        Field(description="Options, and `values` by pattern id. In a form, as JSON text."),
    ] = None

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: Any) -> Any:
        """An empty form field, or a null, is a fact that was not given."""
        if not isinstance(given, dict):
            return given
        stripped = {key: value.strip() if isinstance(value, str) else value for key, value in given.items()}
        return {key: value for key, value in stripped.items() if value not in (None, "") or key == "hand"}

    @field_validator("house_rules", mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        try:
            return json.loads(given) if isinstance(given, str) else given
        except (ValueError, RecursionError):
            return given  # and is refused as no object

    def facts(self) -> Any:
        return {name: value for name, value in vars(self).items() if name in Facts.__annotations__}


if TYPE_CHECKING:
    _WithFacts = Ruled
else:
    _WithFacts = create_model(
        "Facts",
        __base__=Ruled,
        **{name: (kind, Field(default, description=text)) for name, kind, default, text in described_facts()},
    )


class HandRequest(_WithFacts):
    hand: _Notation
    layouts: Annotated[
        list[str] | None,
        Field(
            max_length=_MOST_LAYOUTS,
            description="Marks the hand as read from a photo, and lists the other ways its sets may lie.",
        ),
    ] = None


class PhotoRequest(_WithFacts):
    photo: UploadFile


class ReadRequest(Ruled):
    model_config = ConfigDict(extra="ignore")

    photo: UploadFile
    joker_indicator: str | None = None


class GroupsRequest(_Strict):
    hand: _Notation


class ScoredPhoto(BaseModel):
    reading: Reading
    score: Score


class Health(BaseModel):
    status: str = "ok"


class Problem(BaseModel):
    """Every error has this shape."""

    code: str
    message: str
