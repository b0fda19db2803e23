"""A program answers a photo's doubts and questions without sending the photo again."""

import io
import json
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import httpx2
import pytest
from PIL import Image, ImageDraw

from sikwu.scoring import score, to_json
from sikwu.vision import read

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "api" / "sample.jpg"
FACTS = {"seat": "south", "round": "east", "self_draw": True}


@pytest.fixture(scope="module")
def client(server):
    with httpx2.Client(base_url=server.address, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def smudged(tmp_path_factory):
    """The sample, with a face in its row hidden."""
    [(x0, y0, x1, y1)] = [tile.box for tile in read(SAMPLE).tiles if tile.tile == "5p"]
    picture = Image.open(SAMPLE)
    inset = (x1 - x0) // 8
    ImageDraw.Draw(picture).ellipse((x0 + inset, y0 + inset, x1 - inset, y1 - inset), "#d9a384")
    picture.save(path := tmp_path_factory.mktemp("smudged") / "hand.jpg", quality=95)
    return path


def test_a_reading_scores_as_its_photo_did(client, hands):
    for photo in [hands / "lime-21.jpg", *sorted(hands.glob("*.jpg"))[::8]]:
        first = client.post("/v1/score", content=photo.read_bytes(), params=FACTS).json()
        again = client.post("/v1/score-hand", json={"reading": first["reading"], **FACTS})
        assert again.json() == first["score"], photo.name


def test_a_face_is_changed_while_the_melds_are_open(client):
    reading = client.post("/v1/read", content=(ROOT / "docs" / "unclear.jpg").read_bytes()).json()
    faces = [tile["tile"] for tile in reading["tiles"]]
    pair = [place for place, face in enumerate(faces) if faces.count(face) == 2 and face.endswith("z")]
    sent = {"reading": reading, "corrections": dict.fromkeys(pair, "4z"), "house_rules": {"min_fan": 0}}
    result = client.post("/v1/score-hand", json=sent).json()
    assert (result["valid"], "44" in result["hand"]) == (True, True)
    assert "melds" in [question["id"] for question in result["questions"]]


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"hand": "123m"}, "bad_request"),
        ({"layouts": []}, "bad_request"),
        ({"reading": None, "hand": "123m", "corrections": {}}, "bad_request"),
        ({"reading": {"hand": "123m"}}, "bad_request"),
        ({"reading": {"tiles": [0] * 10**5}}, "bad_reading"),
        ({"corrections": {"99": "1m"}}, "bad_corrections"),
        ({"corrections": {"0": "1q"}}, "bad_notation"),
    ],
    ids=range(7),
)
def test_a_bad_correction_is_refused(client, change, code):
    reading = client.post("/v1/read", content=SAMPLE.read_bytes()).json()
    response = client.post("/v1/score-hand", json={"reading": reading} | change)
    assert (response.status_code, response.json()["code"]) == (422, code)


def test_a_doubt_has_its_picture_its_answers_and_each_language(client, smudged):
    assert client.post("/v1/score", content=smudged.read_bytes()).json()["pictures"] is None
    body = client.post("/v1/score", content=smudged.read_bytes(), params={"pictures": True}).json()
    doubts, pictures = body["reading"]["doubts"], body["pictures"]
    marked, crop = (
        Image.open(io.BytesIO(urlopen(one).read())) for one in (pictures["marked"], pictures["doubts"][0])
    )
    assert (max(marked.size), len(pictures["doubts"])) == (1600, len(doubts))
    red, _, blue = crop.getpixel((crop.width // 2, crop.height // 2))
    assert red - blue > 50  # the smudge
    assert len({doubts[0][f"message{end}"] for end in ("", "_zh", "_zh_hans", "_ja")}) == 4
    assert 1 < len(doubts[0]["answers"]) <= 4


def test_a_python_result_is_the_same_json(client):
    body = client.post("/v1/score", content=SAMPLE.read_bytes(), params=FACTS | {"extra_fan": 1}).json()
    reading = read(SAMPLE, rules="hong-kong")
    assert json.loads(to_json(score(reading, extra_fan=1, **FACTS))) == body["score"]
    assert json.loads(to_json(reading)) == body["reading"]


def test_the_example_client_reaches_the_payments(server, smudged, tmp_path):
    command = [sys.executable, "-X", "utf8", ROOT / "docs" / "client.py", smudged, server.address]
    typed = "9\nyes\n" + "1\n" * 20
    done = subprocess.run(command, input=typed, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "See doubt.jpg" in done.stdout
    assert " pays " in done.stdout.splitlines()[-1]
