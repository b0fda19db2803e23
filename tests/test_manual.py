"""The manual's commands and examples, run as they are written."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
import typer

from sikwu.api.cli.commands import app
from sikwu.api.service.hands import HandService
from sikwu.scoring import Reason, Score, load_house_rules, to_json
from sikwu.vision import Doubt, DoubtKind, Reading, ReadTile, Role, read

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
}
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
# Other programs' settings, and names that the code puts together.
ELSEWHERE = "client_max_body_size proxy_request_buffering method_not_allowed not_found red_dragon"


def blocks(page, *kinds):
    return [text for kind, text in FENCED.findall(PAGES[page]) if kind in kinds]


def commands(page, most_blocks=None):
    for block in blocks(page, "sh")[:most_blocks]:
        for line in block.replace("\\\n", "").splitlines():
            yield from (shlex.split(part.rstrip("& "), comments=True) for part in line.split("&&"))


def at(server, text):
    return text.replace("http://127.0.0.1:8000", server.address)


@pytest.fixture
def run(tmp_path):
    """Runs a command in a folder that has the photos which the manual speaks of."""
    (tmp_path / "photos").mkdir()
    for name in ("hand.jpg", "photos/hand.jpg"):
        shutil.copy(ROOT / "api" / "sample.jpg", tmp_path / name)

    def ran(words):
        words = [sys.executable, "-m", "sikwu.api.cli", *words[1:]] if words[0] == "sikwu" else words
        plain = os.environ | {"PYTHONUTF8": "1", "COLUMNS": "120", "no_proxy": "127.0.0.1"}
        done = subprocess.run(words, cwd=tmp_path, env=plain, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    return ran


def test_every_command_has_the_options_that_it_is_shown_with():
    shown = [words[1:] for page in PAGES for words in commands(page) if words[:1] == ["sikwu"]]
    assert len(shown) > 20
    for words in shown:
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context("sikwu", words)


def test_the_readme_and_the_api_page_score_their_hands(run, server):
    shown = [*commands("README.md"), *commands("docs/api.md")]
    for words in (words for words in shown if words[:2] in (["sikwu", "sample"], ["sikwu", "score"])):
        assert re.search("Saved|Total", run(words))
    for words in (words for words in shown if words[:1] == ["curl"]):
        answer = json.loads(run([at(server, word) for word in words]))
        assert answer.get("score", answer)["valid"]


def test_the_command_line_prints_what_is_shown(run):
    shown = blocks("docs/usage.md", "console")
    assert shown
    for command, _, printed in (block.partition("\n") for block in shown):
        assert run(shlex.split(command)[1:]).split() == printed.split()


def test_the_python_example_runs(run):
    [example] = blocks("docs/usage.md", "python")
    assert '"valid": true' in run([sys.executable, "-c", example])


def test_the_generated_client_example_runs(run, server, needs):
    needs("openapi_python_client")
    [generate] = [words for words in commands("docs/api.md") if words[0] == "openapi-python-client"]
    run([sys.executable, "-m", "openapi_python_client", *(at(server, word) for word in generate[1:])])
    [example] = blocks("docs/api.md", "python")
    assert run([sys.executable, "-c", at(server, example)]).startswith(read(ROOT / "api" / "sample.jpg").hand)


def test_the_labelling_loop_keeps_a_correction(run, tmp_path):
    first, *rest = commands("docs/labelling.md", most_blocks=1)
    shutil.copy(ROOT / "docs" / "unclear.jpg", tmp_path / "photos")
    run(first)
    path = tmp_path / "labelled" / "images" / "hand.json"
    labels = json.loads(path.read_text("utf-8"))
    del labels["shapes"][0]
    path.write_text(json.dumps(labels), "utf-8")
    printed = "".join(run(words) for words in rest if words)
    assert "Labelled 1 photo again" in printed
    [converted] = (tmp_path / "dataset" / "labels").glob("*/hand.txt")
    assert len(converted.read_text("utf-8").splitlines()) == len(labels["shapes"])


def test_the_files_that_are_shown_are_read(run, tmp_path):
    [game] = [block for block in blocks("docs/api.md", "json") if '"players"' in block]
    (tmp_path / "game.json").write_text(game, "utf-8")
    assert json.loads(run(["sikwu", "table", "game.json", "--json"]))["dealer"] == "B"
    (tmp_path / "house.toml").write_text(blocks("docs/rules.md", "toml")[0], "utf-8")
    assert load_house_rules(tmp_path / "house.toml").options["seven_pairs"] is True


def test_every_name_is_in_the_code():
    folders = ("scoring", "vision", "datasets", "models", "api", "tests/benchmarks")
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*")]
    code = " ".join(path.read_text("utf-8") for path in paths if path.suffix in (".py", ".js"))
    code += to_json(HandService().rules())  # some patterns' ids are put together
    known = {*re.findall(r"\w+", code), *(path.stem for path in paths), *ELSEWHERE.split()}
    named = {*re.findall(r"`([a-z]*(?:_[a-z]+)+)[`( ]", "".join(PAGES.values()))}
    assert sorted(named - known) == []


def test_every_field_of_a_score_and_a_reading_is_described():
    names = [field.name for result in (Score, Reading, ReadTile, Doubt) for field in fields(result)]
    names += [*Reason, *DoubtKind, *Role]
    assert [name for name in names if f"`{name}`" not in PAGES["docs/scores.md"]] == []


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md"])
def test_every_link_leads_somewhere(page):
    text = FENCED.sub("", (ROOT / page).read_text("utf-8"))
    for file, heading in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
