import subprocess
import sys

import httpx2
import pytest

HAND = "234m55z [777z] [123m] [999m]"


@pytest.fixture(scope="module")
def client():
    command = [sys.executable, "-m", "sikwu.api.cli", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with httpx2.Client(base_url=address, trust_env=False, timeout=60) as client:
                yield client
        finally:
            server.terminate()


def test_health(client):
    assert client.get("/healthz").json() == {"status": "ok"}


def test_a_real_photo_with_a_meld_is_scored(client, hands):
    facts = {"seat": "East", "round": "east", "self_draw": "true", "flowers": "true", "winning_tile": ""}
    body = client.post("/v1/score", files={"photo": (hands / "lime-10.jpg").read_bytes()}, data=facts).json()
    assert body["reading"]["hand"] == "22m123345p789s [111z]"
    assert [tile["tile"] for tile in body["reading"]["tiles"] if tile["role"] == "meld"] == ["1z"] * 3
    assert (body["score"]["valid"], body["score"]["total"], body["score"]["questions"]) == (True, 4, [])
    patterns = [pattern["id"] for pattern in body["score"]["patterns"]]
    assert patterns == ["seat_wind", "round_wind", "no_flowers", "self_draw"]


def test_a_photo_alone_gets_the_lowest_total_and_questions(client, hands):
    photo = {"photo": (hands / "lime-10.jpg").read_bytes()}
    body = client.post("/v1/score", files=photo).json()
    assert body["reading"] == client.post("/v1/read", files=photo).json()
    assert body["score"]["total"] == 0
    assert [question["id"] for question in body["score"]["questions"]] == [
        "seat",
        "round",
        "self_draw",
        "flowers",
    ]


def test_a_photo_without_a_hand_is_an_answer(client, bare_table):
    body = client.post("/v1/score", files={"photo": bare_table}).json()
    assert (body["reading"]["sure"], body["score"]["reason"]) == (False, "bad_tiles")


def test_a_typed_hand(client):
    body = client.post("/v1/score-hand", json={"hand": HAND, "self_draw": True, "last_tile": None}).json()
    assert (body["valid"], body["total"]) == (True, 6)
    assert body["patterns"][0] == {
        "id": "dragon_pung",
        "name": "Dragon Pung",
        "name_zh": "三元牌",
        "value": 1,
    }


def test_a_hand_that_does_not_win_is_an_answer(client):
    response = client.post("/v1/score-hand", json={"hand": "123m"})
    assert (response.status_code, response.json()["reason"]) == (200, "bad_tiles")


JSON = {"content-type": "application/json"}


@pytest.mark.parametrize(
    ("path", "sent", "status", "code", "cause"),
    [
        ("/v1/score-hand", {"json": {"hand": "12q"}}, 422, "bad_notation", "12q"),
        ("/v1/score-hand", {"json": {"hand": ""}}, 422, "bad_notation", "empty"),
        ("/v1/score-hand", {"json": {"hand": HAND, "seat": "up"}}, 422, "bad_wind", "up"),
        ("/v1/score-hand", {"json": {"hand": HAND, "rules": "riichi"}}, 422, "unknown_rules", "hong-kong"),
        ("/v1/score-hand", {"json": {"hand": HAND, "selfdraw": True}}, 422, "bad_request", "selfdraw"),
        ("/v1/score-hand", {"json": {"hand": HAND, "self_draw": "maybe"}}, 422, "bad_request", "self_draw"),
        ("/v1/score-hand", {"json": {}}, 422, "bad_request", "hand"),
        ("/v1/score-hand", {"json": [1]}, 422, "bad_request", "body"),
        ("/v1/score-hand", {"content": b"{", "headers": JSON}, 422, "bad_request", "JSON"),
        (
            "/v1/score-hand",
            {"content": rb'{"hand": "\ud800"}', "headers": JSON},
            422,
            "bad_notation",
            "ud800",
        ),
        ("/v1/score", {"data": {"seat": "east"}}, 422, "bad_request", "photo"),
        ("/v1/score", {"files": {"photo": b"words"}}, 415, "not_a_photo", "JPEG"),
        ("/v1/score", {"files": {"photo": b"words"}, "data": {"sat": "e"}}, 422, "bad_request", "sat"),
        ("/v1/read", {"data": {"photo": "hand.jpg"}}, 422, "bad_request", "photo"),
        ("/v1/read", {"headers": {"content-type": "multipart/form-data"}}, 400, "bad_request", "boundary"),
        ("/v1/nothing", {}, 404, "not_found", "Not Found"),
    ],
)
def test_bad_input_gets_one_error_shape(client, path, sent, status, code, cause):
    response = client.post(path, **sent)
    assert (response.status_code, response.json().keys()) == (status, {"code", "message"})
    assert response.json()["code"] == code
    assert cause in response.json()["message"]


def test_a_cut_off_upload_is_an_error(client, bare_table):
    assert client.post("/v1/read", files={"photo": bare_table[:-900]}).json()["code"] == "damaged_photo"


def test_an_oversized_upload_is_refused(client):
    response = client.post("/v1/read", files={"photo": bytes(100_000_001)})
    assert (response.status_code, response.json()["code"]) == (413, "too_large")


def test_openapi_types_every_response(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert paths.keys() == {"/v1/score", "/v1/read", "/v1/score-hand", "/healthz"}
    for (operation,) in (path.values() for path in paths.values()):
        assert operation["responses"].keys() == {"200", "4XX"}
        assert all(
            "$ref" in one["content"]["application/json"]["schema"] for one in operation["responses"].values()
        )
