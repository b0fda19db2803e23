"""The page's words, read from their files."""

import json
import re
from pathlib import Path
from typing import get_args

from sikwu.api.document.actions import ACTIONS
from sikwu.api.document.format import Language
from sikwu.scoring.core.seats import SEATS
from sikwu.scoring.core.tile_names import tile_names
from sikwu.scoring.core.tiles import TILES
from sikwu.scoring.rulebook.terms import Terms

ROOT = Path(__file__).parents[2]
API = ROOT / "api"
LANGUAGES = get_args(Language)
WORD_FILES = [*API.glob("page/words/*.js"), *API.glob("*/*/words.js")]


def words():
    """Each key with its texts, once for each file that has it."""
    for path in WORD_FILES:
        entries = re.findall(
            r'^  "?([\w.]+)"?: \[(.*?)\],$', path.read_text("utf-8"), re.MULTILINE | re.DOTALL
        )
        yield from ((key, json.loads(f"[{texts.rstrip().rstrip(',')}]")) for key, texts in entries)


def sources(pattern, *folders):
    paths = (path for folder in folders for path in (ROOT / folder).rglob(pattern))
    return "".join(path.read_text("utf-8") for path in paths if path not in WORD_FILES)


def test_each_word_is_given_once_and_alike_in_every_language():
    keys = [key for key, _ in words()]
    assert len(keys) == len(set(keys)) > 0
    for key, texts in words():
        blanks = [sorted(re.findall(r"\{\d}|\|", text)) for text in texts]
        assert blanks == [blanks[0]] * len(LANGUAGES), key


def test_every_word_in_use_is_given():
    scripts = "".join(path.read_text("utf-8") for path in API.rglob("*.js"))
    used = set(re.findall(r'\bt\("([\w.]+)"', scripts))
    sources = "".join(path.read_text("utf-8") for path in (API / "document").rglob("*.py"))
    used |= {f"error.{code}" for code in re.findall(r'RefusedError\(\s*"(\w+)"', sources)}
    used |= {f"did.{name}" for name, action in ACTIONS.items() if not action.topic.startswith("hand")}
    assert used - {"did.migrate"} <= dict(words()).keys()


def test_every_word_is_used():
    """A script names it, or makes its key from a prefix and a name that some code has."""
    scripts, python = sources("*.js", "api"), sources("*.py", "api", "scoring", "vision")
    names = set(re.findall(r"\w+", (scripts + python).lower()))
    named = set(
        re.findall(r'"([\w.]+)"', re.sub(r'\b(button|card|class:|"data-\w+":) ?\(?"[^"]*"', "", scripts))
    )
    named |= set(re.findall(r'(?:notice ?= ?"|"(?=\w+\.))([\w.]+)"', python)) | {*SEATS, "undone", "redone"}
    prefixes = set(re.findall(r"`([\w.]+)\.\$\{", scripts))

    def is_made(key):
        prefix, _, name = key.rpartition(".")
        return prefix in prefixes and name.lower() in names

    assert [key for key, _ in words() if key not in named and not is_made(key)] == []


def test_the_page_names_tiles_as_scoring_does():
    """It has names of its own, to draw tiles before any view and to say 条 as the mainland does."""
    given = dict(words())
    for tile in TILES:
        for language, name in enumerate(tile_names([str(tile)]).translations):
            names, rank = given[f"tiles.{str(tile)[1]}"][language].split("|"), int(str(tile)[0]) - 1
            own = names[rank] if names[1:] else names[0].format(given["ranks"][language].split("|")[rank])
            assert own.replace("条", "索") == name


def test_a_word_names_only_terms_that_every_system_has():
    used = {name.lower() for _, texts in words() for name in re.findall(r"\{(\D\w*)}", "".join(texts))}
    assert used and used <= set(Terms._fields)
