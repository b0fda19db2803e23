"""The bodies of HTTP requests and responses. Results are the library's own frozen values."""

import json
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import UploadFile
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationInfo,
    WithJsonSchema,
    create_model,
    field_validator,
    model_validator,
)

from sikwu.api.http.once import parse_json
from sikwu.api.service.request import RulesAndFacts
from sikwu.scoring import InputError
from sikwu.scoring.core.arguments import wrong_type
from sikwu.scoring.given import ALL_FACTS, described_facts, is_blank
from sikwu.scoring.rulebook.facts import Kind
from sikwu.scoring.scorer import MOST_LAYOUTS, CorrectedHand
from sikwu.vision import Reading
from sikwu.vision.corrections import corrected
from sikwu.vision.perceive.memory import MOST_BYTES

_COUNTS = [fact.id for fact, _, _ in described_facts() if fact.kind is Kind.COUNT]
_MOST_READING_VALUES = 20_000  # 200 tiles, each with its alternatives and a doubt
_Notation = Annotated[
    str, Field(description="The hand in notation.", examples=["234m55z [777z] [123m] [999m]"])
]


class _Strict(BaseModel):
    # A misspelt fact would otherwise be dropped, and the total quietly lowered.
    model_config = ConfigDict(extra="forbid")


class _WithRules(_Strict):
    rules: Annotated[str | None, Field(description="The rule system.")] = None
    house_rules: Annotated[
        dict[str, Any] | None,
        Field(description="Options, and `values` by pattern id. In a form, as JSON text."),
    ] = None

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()} - {"hand"}
        return {
            name: value.strip() if isinstance(value, str) else value
            for name, value in given.items()
            if not (name in optional and is_blank(value))
        }

    @field_validator(*_COUNTS, mode="before", check_fields=False)
    @classmethod
    def _no_boolean(cls, given: Any, info: ValidationInfo) -> Any:
        if isinstance(given, bool):  # Pydantic would take it for 0 or 1
            raise wrong_type(given, str(info.field_name), "a whole number", "bad_fact")
        return given

    @field_validator("house_rules", mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        try:
            return parse_json(given) if isinstance(given, str) else given
        except (ValueError, RecursionError):
            return given  # Pydantic then refuses it, as it is not an object

    def given(self) -> RulesAndFacts:
        facts = {name: value for name, value in vars(self).items() if name in ALL_FACTS}
        return RulesAndFacts(self.rules, self.house_rules, facts)


if TYPE_CHECKING:
    _WithFacts = _WithRules
else:
    _WithFacts = create_model(
        "Facts",
        __base__=_WithRules,
        **{
            fact.id: (kind, Field(None, description=fact.description + (systems and f" Only {systems}.")))
            for fact, kind, systems in described_facts()
        },
    )


class HandRequest(_WithFacts):
    hand: _Notation | None = None
    reading: Annotated[
        Reading | None,
        WithJsonSchema({}),  # `openapi` gives it the answer's schema, so that clients have one type for both
        Field(description="In place of `hand`: a photo's reading, just as it was returned."),
    ] = None
    corrections: Annotated[
        dict[str, str | None] | None,
        Field(description="By place in the reading's `tiles`: the right tile, or null to leave it out."),
    ] = None
    layouts: Annotated[
        list[str] | None,
        Field(
            max_length=MOST_LAYOUTS - 1,
            description="Marks the hand as read from a photo, and lists the other ways its sets may lie.",
        ),
    ] = None

    @field_validator("reading", mode="before")
    @classmethod
    def _check_size_first(cls, given: Any) -> Any:
        """Pydantic would spend a kilobyte on describing each fault of a huge one."""
        if json.dumps(given).count(",") > _MOST_READING_VALUES:
            raise InputError("bad_reading", "The reading is larger than any that a photo gives.")
        return given

    def scored(self) -> str | CorrectedHand:
        if self.reading and not self.hand and self.layouts is None:
            return corrected(self.reading, self.corrections or {})
        if self.hand is not None and not self.reading and self.corrections is None:
            return self.hand
        message = "Give either `hand`, or a `reading` with any `corrections`. `layouts` goes with `hand`."
        raise InputError("bad_request", message)


class _WithPhoto(BaseModel):
    photo: Annotated[UploadFile, Field(description="A JPEG, PNG, WebP, HEIC or AVIF file.")]
    memory: Annotated[
        UploadFile | None, Field(description="A tile memory from `sikwu teach`, for this request alone.")
    ] = None

    def memory_bytes(self) -> bytes | None:
        """A form whose file input was left empty sends a part with no name and no bytes."""
        sent = self.memory
        return sent.file.read(MOST_BYTES + 1) if sent and (sent.filename or sent.size) else None


class PhotoRequest(_WithFacts, _WithPhoto):
    pictures: Annotated[
        bool | None, Field(description="Also return the marked photo, and a crop for each doubt.")
    ] = None


class ReadRequest(_WithRules, _WithPhoto):
    joker_indicator: Annotated[
        str | None, Field(description="The revealed tile. Alone, it means the rules that have jokers.")
    ] = None


class GroupsRequest(_Strict):
    hand: _Notation


class NoFields(_Strict):
    pass


class Health(BaseModel):
    status: Literal["ok"]
    version: str
    models: Annotated[
        dict[str, str], Field(description="The SHA-256 of each model file in use, by its name.")
    ]


class Problem(BaseModel):
    """Every error has this shape."""

    code: Annotated[str, Field(description="Stable, for programs.", examples=["bad_notation"])]
    message: Annotated[str, Field(description="Names the cause, for people.")]
