"""Answers the page's actions."""

import json
from pathlib import Path

from sikwu.api import document
from sikwu.scoring import InputError, house_rules

Reply = tuple[bool, str]  # whether it is a refusal, and its JSON

_HOST_FILE = Path(__file__).with_name("host.json")  # written by `sikwu site --house-rules`
_HOST = house_rules(json.loads(_HOST_FILE.read_bytes())) if _HOST_FILE.exists() else None


def answer(request: str) -> Reply:
    try:
        return False, document.answer(request, _HOST)
    except InputError as error:
        return refusal(error)


def refusal(error: InputError) -> Reply:
    return True, json.dumps({"code": error.code, "message": error.message})
