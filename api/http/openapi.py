"""Adds to FastAPI's OpenAPI what it cannot see: the values that text may take, and how a photo is sent."""

from copy import deepcopy
from typing import Any

from fastapi import FastAPI

from sikwu.api.http.schemas import PhotoRequest, ReadRequest
from sikwu.scoring.catalogue import Catalogue
from sikwu.scoring.core.seats import SEATS
from sikwu.scoring.core.tiles import TILES
from sikwu.scoring.given import ALL_FACTS
from sikwu.scoring.rulebook.facts import Kind
from sikwu.vision.reading import FACE_DOWN

Schema = dict[str, Any]

_FILES = ("photo", "memory")
_HAND = "234m55z [777z] [123m] [999m]"
_EXAMPLES: dict[str, dict[str, Schema]] = {
    "/v1/score-hand": {
        "A self-drawn win": {
            "hand": _HAND,
            "seat": "east",
            "round": "east",
            "self_draw": True,
            "flowers": True,
        },
        "Facts left open": {"hand": _HAND},
        "House rules": {"hand": "1133m4499p77s2266z", "house_rules": {"seven_pairs": True, "stake": 0.5}},
    },
    "/v1/groups": {"A hand with melds": {"hand": _HAND}},
    "/v1/table": {
        "A win and a draw": {
            "players": ["A", "B", "C", "D"],
            "results": [
                {"winner": "B", "payments": [{"payer": "west", "payee": "south", "amount": 8}]},
                {"winner": None},
            ],
        }
    },
}
# A white picture of 2 by 2 pixels.
_PHOTO = "iVBORw0KGgoAAAANSUhEUgAAAAIAAAACAQAAAABazTCJAAAADElEQVR4nGM4wMQAAAJIAMOA19R5AAAAAElFTkSuQmCC"
_REQUEST_ENUMS = {
    **{name: "Wind" for name, fact in ALL_FACTS.items() if fact.kind in (Kind.WIND, Kind.PLAYER)},
    **{name: "Tile" for name, fact in ALL_FACTS.items() if fact.kind is Kind.TILE},
    "rules": "RuleSystem",
}
_RESPONSE_ENUMS = {
    ("ReadTile", "tile"): "Face",
    ("Alternative", "tile"): "Face",
    ("Reading", "winning_tile"): "Tile",
    ("Question", "id"): "Fact",
}
_OTHER_SPELLING = {
    "type": "string",
    "description": "Another spelling, such as `East` or `東`; or empty, for not given.",
}
_OTHER_BOOLEAN = {
    "type": ["integer", "string"],
    "minimum": 0,
    "maximum": 1,
    "description": "Also 1, 0, `yes`, `no`.",
}


def install(app: FastAPI, rules: Catalogue) -> None:
    """Call it once every route is in."""
    plain = app.openapi

    def described() -> Schema:
        if not app.openapi_schema:
            app.openapi_schema = _described(deepcopy(plain()), rules)
        return app.openapi_schema

    app.openapi = described  # type: ignore[method-assign]


def _described(spec: Schema, rules: Catalogue) -> Schema:
    schemas, tiles = spec["components"]["schemas"], [*map(str, TILES), "0m", "0p", "0s"]
    enums = {
        "Wind": list(SEATS),
        "Tile": tiles,
        "Face": [*tiles, FACE_DOWN],
        "RuleSystem": [system.id for system in rules.systems],
        "Fact": list(ALL_FACTS),
    }
    for name, values in enums.items():
        schemas.setdefault(name, {"type": "string", "title": name, "enum": values})
    schemas |= {model.__name__: model.model_json_schema() for model in (PhotoRequest, ReadRequest)}
    for name, schema in schemas.items():  # generators name classes by title, and a payment has two schemas
        schema["title"] = name.replace("-", "")
    for (name, field), enum in _RESPONSE_ENUMS.items():
        fields = schemas[name]["properties"]
        fields[field] = {"anyOf": [_ref(enum), {"type": "null"}]} if "anyOf" in fields[field] else _ref(enum)
    schemas["HandRequest"]["properties"]["reading"]["anyOf"] = [_ref("Reading"), {"type": "null"}]
    for name in ("PhotoRequest", "ReadRequest", "HandRequest", "Game"):
        for field, schema in schemas[name]["properties"].items():
            if field in _REQUEST_ENUMS:
                schema["anyOf"] = [_ref(_REQUEST_ENUMS[field]), _OTHER_SPELLING, {"type": "null"}]
    for path, name in (("/v1/score", "PhotoRequest"), ("/v1/read", "ReadRequest")):
        _add_bodies(spec["paths"][path]["post"], name, schemas)
    for name in ("JsonPhotoRequest", "HandRequest", "Result"):
        for schema in schemas[name]["properties"].values():
            if {"type": "boolean"} in schema.get("anyOf", [{"type": schema.get("type")}]):
                schema.pop("type", None)
                schema["anyOf"] = [{"type": "boolean"}, _OTHER_BOOLEAN, {"type": "null"}]
            if name != "Result" and {"type": "integer"} in schema.get("anyOf", ()):
                schema["anyOf"].append({"type": "string", "description": "Its digits, or empty."})
    for path, examples in _EXAMPLES.items():
        body = spec["paths"][path]["post"]["requestBody"]["content"]["application/json"]
        body["examples"] = {
            str(place): {"summary": text, "value": one}
            for place, (text, one) in enumerate(examples.items(), 1)
        }
    return spec


def _add_bodies(operation: Schema, name: str, schemas: Schema) -> None:
    fields, binary = schemas[name]["properties"], {"type": "string", "format": "binary"}
    # With no defaults: a client would send them, and a fact in both the query and the body is refused.
    facts = {
        field: {key: value for key, value in schema.items() if key != "default"}
        for field, schema in fields.items()
        if field not in _FILES
    }
    texts = {field: _as_text(schema) for field, schema in facts.items()}
    in_base64 = {
        "photo": {"type": "string", "description": "The photo's file in base64, or as a `data:` address."},
        "memory": {
            "type": ["string", "object", "null"],
            "description": "A tile memory, in base64 or as it is.",
        },
    }
    uploads = {field: binary | {"description": fields[field]["description"]} for field in _FILES}
    schemas[f"Json{name}"] = schemas[name] | {"title": f"Json{name}", "properties": in_base64 | facts}
    schemas[name]["properties"] = uploads | texts
    operation["parameters"] = [
        {"name": field, "in": "query", "description": schema["description"], "schema": schema}
        for field, schema in texts.items()
    ]
    example = {"summary": "A blank picture", "value": {"photo": _PHOTO}}
    bodies = {
        "multipart/form-data": {"schema": _ref(name)},
        "application/json": {"schema": _ref(f"Json{name}"), "examples": {"1": example}},
        "application/octet-stream": {"schema": binary},
    }
    operation["requestBody"] = {"content": bodies, "required": True}


def _as_text(schema: Schema) -> Schema:
    """A form or a query has no null, and holds an object as JSON text."""
    kinds = [{"type": "string"} if kind.get("type") == "object" else kind for kind in schema.get("anyOf", ())]
    kinds = [kind for kind in kinds if kind.get("type") != "null"]
    rest = {key: value for key, value in schema.items() if key != "anyOf"}
    return rest | ({"anyOf": kinds} if kinds[1:] else kinds[0] if kinds else {})


def _ref(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}
