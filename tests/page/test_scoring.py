"""Scoring a hand. What the document decides is tested without a browser, in tests/document."""

import io
import json

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from sikwu.vision import read

HALF_FLUSH = "234567m55z999m777z"
NO_FLOWERS = ("set_option", {"system": "hong-kong", "option": "flowers", "value": False})


def test_a_real_photo_to_its_total_and_payments(phone, hands):
    phone.choose(hands / "lime-10.jpg", "#take")
    phone.total_is(0)
    expect(phone.page.locator(".photo image")).to_be_attached()
    phone.tap("photo")
    expect(phone.page.locator("dialog .mark:not(.ignored)")).to_have_count(14)
    phone.tap("done", "details", "winner-0", "round-east", "source-wall", "flowers-true", "done")
    phone.reload()
    phone.tap("pattern-0")
    paid = [f"{seat} pays East" for seat in ("South", "West", "North")]
    expect(phone.lines("payments")).to_contain_text(paid)
    expect(phone.page.locator(".photo image")).to_be_attached()
    phone.tap("done", "details")
    expect(phone["flowers-true"]).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize(("kind", "uploaded"), [("JPEG", 1600), ("HEIF", 2560)])
def test_a_large_sideways_photo_is_shrunk_if_the_browser_can_decode_it(phone, hands, kind, uploaded):
    expected = read(hands / "lime-10.jpg").hand  # this also registers HEIF
    exif, buffer = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    with Image.open(hands / "lime-10.jpg") as image:
        large = image.resize((image.width * 4, image.height * 4))
    large.transpose(Image.Transpose.ROTATE_90).save(
        buffer, kind, exif=exif.tobytes(), enc_params={"preset": "ultrafast"}
    )
    with phone.page.expect_response("**/page/look") as answer:
        phone.choose({"name": "a", "mimeType": "image/jpeg", "buffer": buffer.getvalue()})
    reading = answer.value.json()["reading"]
    assert (max(reading["width"], reading["height"]), reading["hand"]) == (uploaded, expected)


def test_a_file_that_is_no_photo_hides_the_last_total(phone):
    phone.photograph(HALF_FLUSH)
    phone.choose(__file__)
    expect(phone.part("error")).to_contain_text("not a photo")
    expect(phone.part("total")).to_have_count(0)
    phone.tap("drop-photo")
    phone.total_is(5)


def test_fixing_a_tile_a_meld_and_the_winning_tile(phone):
    phone.act(NO_FLOWERS)
    phone.photograph("22m123345p789s [777z]")
    phone.tap("details", "source-wall", "set-7z7z7z", "done")
    phone.total_is(3)
    phone.page.locator('[data-tile="9s"]').click()
    phone.tap("pick-5s")
    expect(phone.part("reason")).to_contain_text("neither four sets")
    phone.page.locator('[data-tile="5s"]').click()
    phone.tap("remove")
    expect(phone.part("reason")).to_have_text("Ready")
    expect(phone.lines("waits")).to_have_count(2)
    phone.tap("add", "pick-6s", "done", "details", "winning_tile-6s", "extra_fan-more", "done")
    phone.total_is(4)
    expect(phone.lines("patterns").last).to_have_text("By agreement1")
    expect(phone.page.locator('[data-tile="6s"]')).to_have_accessible_name("6 Bamboo, winning tile")


def test_sets_and_a_concealed_kong_are_entered_with_two_taps_each(phone):
    phone.act(NO_FLOWERS)
    phone.tap("enter", "shape-concealed_kong", "pick-9m", "shape-chow", "pick-9m")
    expect(phone.page.locator("dialog .message")).to_contain_text("A chow starts")
    phone.tap("shape-chow", "pick-2m", "shape-pung", "pick-1p", "take-back", "shape-pung", "pick-7z")
    phone.tap("pick-5z", "pick-5m", "pick-1s", "take-back", "pick-6m", "pick-7m", "pick-5z", "done")
    phone.total_is(4)
    expect(phone.page.locator(".concealed_kong [data-tile]")).to_have_count(4)


@pytest.mark.parametrize(
    ("locale", "misread", "unreadable", "named"),
    [
        (
            "en",
            "Which tile is this?",
            "can't be read",
            "2 Characters, 2 Characters, 3 Characters is not a chow",
        ),
        ("zh-HK", "這是哪張牌", "認不出", "二萬、二萬、三萬"),
        ("zh-CN", "这是哪张牌", "认不出", "二万、二万、三万"),
    ],
)
def test_doubts_and_refusals_stand_by_the_total_in_players_words(visit, locale, misread, unreadable, named):
    phone = visit(locale=locale)
    phone.photograph(HALF_FLUSH, *(("face", [place], []) for place in range(2)), unreadable=[1])
    expect(phone.part("doubts")).to_be_in_viewport(ratio=1)
    expect(phone.part("doubts")).to_contain_text(misread)
    expect(phone["accept"]).to_have_count(0)
    phone.tap("doubt-0-2m")
    expect(phone.part("doubts")).to_contain_text(unreadable)
    expect(phone.part("doubts").locator("img.crop")).to_have_count(1)
    phone.photograph("567m55z999m777z [223m]")
    expect(phone.part("reason")).to_contain_text(named)


def test_one_tap_settles_each_doubt(phone):
    phone.start_game()
    phone.act(("set_option", {"system": "hong-kong", "option": "flowers", "value": True}))
    doubts = [
        ("face", [0], ["2m"]),
        ("membership", [14], ["345679999m55777z 1f"]),
        ("cut_off", [], []),
        ("melds", range(8, 14), ["345679m55777z [999m]", "345679999m55z [777z]", "345679m55z [999m] [777z]"]),
    ]
    phone.photograph("934567m55z999m777z", *doubts, beside="1f")
    phone.tap("doubt-14", "doubt-0-2m", "settle-2", "winner-1", "source-0", "claimed-true")
    expect(phone.part("doubts")).to_have_count(0)
    expect(phone.page.locator("[data-tile]")).to_have_count(15)
    phone.total_is(4)
    expect(phone["record"]).to_be_enabled()


def test_a_correction_goes_with_the_next_photo_and_with_nothing_else(phone, bare_table):
    phone.photograph(HALF_FLUSH, ("face", [0], ["8m"]))
    phone.tap("doubt-0-8m", "tab-rules", "memory")
    picture = phone.part("memory").locator("img.crop").get_attribute("src").partition(",")[2]
    memory = phone.page.evaluate("""async () => (await import("./page/photos.js")).memoryText()""")
    assert json.loads(memory) == {"format": 1, "examples": [{"tile": "8m", "crop": picture, "lesson": False}]}
    phone.tap("done", "tab-score")
    phone.choose({"name": "a", "mimeType": "image/jpeg", "buffer": bare_table})
    expect(phone.part("doubts")).to_contain_text("No hand found")
    phone.tap("drop-photo", "tab-rules", "memory", "forget-all")
    expect(phone.part("memory").locator("img.crop")).to_have_count(0)
    assert sum('"document"' in body for body in phone.requests()) == 5
    assert not any(picture[:12] in body for body in phone.requests())


def test_only_settled_doubts_are_remembered_and_the_page_says_so(phone):
    phone.photograph(HALF_FLUSH, ("face", [0], []), ("face", [1], []))
    phone.tap("tile-6", "pick-1z")
    expect(phone.part("notice")).to_have_count(0)
    phone.tap("accept")
    expect(phone.part("notice")).to_contain_text("remembered for your next photos: 2")
    assert [one["tile"] for one in phone.stored()["state"]["memory"]] == ["2m", "3m"]
    phone.tap("notice-undo")
    expect(phone.part("doubts")).to_be_visible()
    assert phone.stored()["state"].get("memory") is None


def test_teaching_learns_a_photos_tiles_or_says_why_not(phone, hands):
    phone.tap("tab-rules", "memory", "teach")
    phone.choose(hands / "lime-10.jpg", "#lesson-2")
    expect(phone.part("error")).to_contain_text("14 tiles were found, not 8")
    expect(phone.part("seen")).to_be_visible()
    seen = sorted(read(hands / "lime-10.jpg").tiles, key=lambda tile: tile.box)
    examples = [{"tile": "1f", "crop": "blob-" + "0" * 16, "lesson": True, "looks_like": seen[0].tile}]
    phone.page.route("**/page/look", lambda route: route.fulfill(json={"examples": examples, "blobs": {}}))
    phone.choose(hands / "lime-10.jpg", "#lesson-2")
    expect(phone.page.locator("dialog")).to_contain_text("look like other tiles")
    phone.tap("done")
    expect(phone["memory"]).to_contain_text("Tiles remembered: 1")
    assert phone.stored()["state"]["memory"][0]["lesson"]


def test_guangdong_with_a_joker_horses_and_a_kong(phone):
    phone.tap("tab-rules", "system-guangdong", "tab-score", "joker_indicator", "pick-4m")
    phone.enter("2225m55p99777s333z")
    phone.total_is(10)
    phone.tap(
        "horses-0", "pick-1p", "details", "note-kong", "kong-player-1", "kong-feed-2", "done", "pattern-0"
    )
    expect(phone.lines("payments")).to_have_text(
        ["Another player pays Winner20"] * 3 + ["West pays South (kong)3"]
    )
    expect(phone.part("changes")).to_contain_text("3 others, each -20")


def test_each_way_out_of_the_tile_picker_goes_back_to_details(phone):
    phone.act(("set_system", {"system": "guangdong"}))
    phone.photograph("2225m55p99777s333z")
    phone.tap("details")
    for leave in (lambda: phone.tap("done"), lambda: phone.page.keyboard.press("Escape"), phone.page.go_back):
        phone.tap("joker_indicator")
        leave()
        expect(phone.page.locator("dialog[open] #sheet-title")).to_have_text("Details")
    phone.tap("done")
    expect(phone.page.locator("dialog[open]")).to_have_count(0)


def test_new_tiles_leave_a_correction_only_when_told_to(phone):
    phone.start_game()
    won = [("set_fact", {"fact": "seat", "value": 1}), ("set_source", {"source": "wall"})]
    phone.act(
        *won, ("set_total", {"text": "3"}), "record", ("correct", {"event": 0}), ("set_total", {"text": "4"})
    )
    phone.tap("enter", "done")
    phone.total_is(4)
    phone.photograph("234567m55z999m777z")
    phone.tap("for-past")
    expect(phone.part("hand")).to_be_visible()
    assert len(phone.stored()["state"]["correction"]["hand"]["tiles"]) == 14
    phone.tap("enter", "for-next", "pick-1m")
    state = phone.stored()["state"]
    assert ("correction" in state, len(state["draft"]["hand"]["tiles"])) == (False, 1)


def test_one_double_is_singular(phone):
    phone.act(("set_system", {"system": "classical"}))
    phone.photograph("234m88p [567s] [999m] [777z]")
    expect(phone.lines("patterns").filter(has_text="Dragon Pung").locator("b")).to_have_text("1 double")


def test_classical_settles_with_the_losers(phone):
    phone.tap("tab-rules", "system-classical", "tab-score")
    phone.enter("234m11123456777s")
    phone.tap("details", "winner-1", "round-east", "source-wall", "winning_tile-4s", "flowers-false", "done")
    phone.total_is(60)
    phone.fill("loser-0", "0")
    phone.fill("loser-2", "ten")
    expect(phone.page.locator('[data-part="loser-2"] .message')).to_have_text(
        "Type a whole number from 0 to 1,000."
    )
    phone.fill("loser-2", "１０")
    phone.tap("loser-tiles-3")
    phone.enter("147m258p369s1277z")
    phone.total_is(2)
    phone.tap("use-loser", "pattern-0")
    expect(phone.lines("payments")).to_have_count(6)
    expect(phone.part("payments")).to_contain_text("North pays South58")


def test_seven_flowers_point_to_their_option(phone):
    phone.enter("1234567f")
    phone.tap("allow-0")
    phone.total_is(3)


def test_doubts_that_read_the_same_show_once_and_are_settled_together(phone):
    phone.photograph(HALF_FLUSH, ("tile_count", [], []), ("tile_count", [0], []))
    phone.tap("settle-0")
    expect(phone.part("doubts")).to_have_count(0)
