"""The phone page in Chromium, at phone size, against the real server."""

import csv
import io
import json
import re
from pathlib import Path

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect, sync_playwright

PAGE = Path(__file__).parents[2] / "api" / "page"
HALF_FLUSH = "234567m55z999m777z"
NAMES = ["<b>=1+1", "=1+1", "阿明", "007"]


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, server):
    contexts, faults = [], []

    def opened(address=server.address, **options):
        phone = {
            "viewport": {"width": 360, "height": 740},
            "has_touch": True,
            "is_mobile": True,
            "locale": "en",
        }
        contexts.append(browser.new_context(**phone | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("request", lambda one: address in one.url or faults.append(one.url))
        page.goto(address)
        page.get_by_test_id("context").wait_for()
        return page

    expect.set_options(timeout=20_000)
    yield opened
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(visit):
    return visit()


def control(page, key):
    return page.locator(f'[data-key="{key}"]').last


def tap(page, *keys):
    for key in keys:
        control(page, key).click()


def enter(page, hand):
    page.locator("#enter").click()
    codes = [digit + suit for digits, suit in re.findall(r"(\d+)(\w)", hand) for digit in digits]
    for code in codes:
        control(page, f"pick-{code}").dispatch_event("click")
    tap(page, "done")
    expect(page.locator("[data-tile]")).to_have_count(len(codes))


def total_is(page, total):
    expect(page.locator('[aria-busy="false"] [data-testid="total"]')).to_have_text(str(total))


def lines(page, name):
    return page.get_by_test_id(name).locator("li")


def test_a_real_photo_to_its_total_and_payments(page, hands):
    page.set_input_files("#take", hands / "lime-10.jpg")
    total_is(page, 0)
    expect(page.locator('[data-testid^="question-"]')).to_have_count(4)
    expect(page.locator(".photo .mark.meld")).to_have_count(3)
    tap(page, "seat-east", "round-east", "self_draw-true", "flowers-true")
    total_is(page, 4)
    expect(page.locator('[data-testid^="question-"]')).to_have_count(0)
    expect(lines(page, "payments")).to_have_text(
        [f"{seat} pays East8" for seat in ("South", "West", "North")]
    )
    page.reload()
    expect(control(page, "flowers-true")).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize(("kind", "uploaded"), [("JPEG", 1600), ("HEIF", 2560)])
def test_a_large_sideways_photo_is_shrunk_if_the_browser_can_decode_it(page, hands, kind, uploaded):
    import sikwu.vision  # noqa: F401 - registers HEIF

    exif, buffer = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    with Image.open(hands / "lime-10.jpg") as image:
        large = image.resize((image.width * 4, image.height * 4))
    large.transpose(Image.Transpose.ROTATE_90).save(
        buffer, kind, exif=exif.tobytes(), enc_params={"preset": "ultrafast"}
    )
    with page.expect_response("**/v1/read") as answer:
        page.set_input_files("#choose", {"name": "a", "mimeType": "image/jpeg", "buffer": buffer.getvalue()})
    reading = answer.value.json()
    assert (max(reading["width"], reading["height"]), reading["hand"]) == (uploaded, "22m123345p789s [111z]")


def test_fixing_a_tile_a_meld_and_the_winning_tile(page, hands):
    page.set_input_files("#choose", hands / "lime-10.jpg")
    tap(page, "seat-east", "round-east", "self_draw-true", "flowers-false")
    total_is(page, 3)
    tap(page, "set-1z1z1z")
    total_is(page, 4)
    page.locator('[data-tile="9s"]').click()
    expect(page.locator("dialog .tile-button").first).to_have_attribute("data-key", "likely-9s")
    tap(page, "pick-5s")
    expect(page.get_by_test_id("reason")).to_contain_text("neither four sets")
    page.locator('[data-tile="5s"]').click()
    tap(page, "remove")
    expect(lines(page, "waits")).to_have_count(2)
    tap(page, "add", "pick-6s", "done", "winning_tile-6s")
    total_is(page, 4)
    expect(page.locator('[data-tile="6s"]')).to_have_accessible_name("6 Bamboo, winning tile")


def test_unclear_melds_are_a_doubt_and_a_question(page, hands):
    page.set_input_files("#choose", hands / "lime-11.jpg")
    expect(page.get_by_test_id("doubts")).to_contain_text("which sets were exposed")
    tap(page, "melds-none")
    expect(page.get_by_test_id("question-melds")).to_have_count(0)
    expect(page.locator(".group.exposed")).to_have_count(0)


def test_house_rules_change_the_total_and_a_bad_one_is_refused(page):
    tap(page, "tab-rules", "seven_pairs")
    control(page, "min_fan").fill("14")
    page.keyboard.press("Tab")
    expect(page.get_by_test_id("error")).to_contain_text("above the `limit`")
    page.reload()
    enter(page, "1133m4499p77s2266z")
    total_is(page, 4)


def test_guangdong_with_a_joker_horses_and_a_kong(page):
    tap(page, "tab-rules", "rules-guangdong", "tab-score", "indicator", "pick-4m")
    enter(page, "2225m55p99777s333z")
    total_is(page, 10)
    tap(page, "horse-0", "pick-1p")
    control(page, "kongs").select_option("south claimed west")
    paid = ["Another player pays Winner20"] * 3 + ["West pays South (kong)3"]
    expect(lines(page, "payments")).to_have_text(paid)


def test_classical_settles_with_the_losers(page):
    tap(page, "tab-rules", "rules-classical", "tab-score")
    enter(page, "234m11123456777s")
    tap(page, "seat-south", "round-east", "self_draw-true", "winning_tile-4s")
    total_is(page, 60)
    for seat, points in (("east", "0"), ("west", "10")):
        control(page, f"loser-{seat}").fill(points)
    tap(page, "loser-tiles-north")
    enter(page, "147m258p369s1277z")
    total_is(page, 2)
    tap(page, "back")
    expect(lines(page, "payments")).to_have_count(6)
    expect(page.get_by_test_id("payments")).to_contain_text("North pays South58")


def start_game(page):
    tap(page, "flowers-false", "tab-game")
    for seat, name in zip(("east", "south", "west", "north"), NAMES, strict=True):
        control(page, f"name-{seat}").fill(name)
    tap(page, "start")


def balances_are(page, *balances):
    expect(page.locator(".balance")).to_have_text(balances)


def test_a_game_passes_the_deal_undoes_survives_a_reload_and_exports(page):
    start_game(page)
    for winner, source, fan in (("east", "wall", 6), ("west", "south", 5)):
        tap(page, "score-hand")
        enter(page, HALF_FLUSH)
        tap(page, f"winner-{winner}", f"from-{source}")
        total_is(page, fan)
        tap(page, "record")
    balances_are(page, "+48", "-40", "+8", "-16")
    tap(page, "draw")
    expect(lines(page, "history")).to_have_count(3)
    page.reload()
    expect(page.get_by_test_id("context")).to_contain_text("East round · =1+1 deals")
    tap(page, "tab-game")
    with page.expect_download() as download:
        tap(page, "export")
    rows = list(csv.reader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert rows[0][-4:] == ["<b>=1+1", "'=1+1", "阿明", "'007"]
    assert rows[2][2:] == ["<b>=1+1", "阿明", "234567999m55777z", "5", "0", "-24", "24", "0"]
    tap(page, "undo")
    expect(lines(page, "history")).to_have_count(2)
    tap(page, "undo")
    balances_are(page, "+48", "-16", "-16", "-16")
    expect(page.locator("h2").first).to_have_text("East round · <b>=1+1 deals")


def test_a_game_and_settings_stored_in_format_1_open(page):
    payment = {"payer": "west", "payee": "south", "amount": 0.8, "cause": "win"}
    played = {
        "result": {"winner": "B", "payments": [payment]},
        "rules": "hong-kong",
        "total": 3,
        "unit": "fan",
    }
    stored = {
        "sikwu.game": {"format": 1, "players": list("ABCD"), "results": [played | {"hand": HALF_FLUSH}]},
        "sikwu.settings": {
            "format": 1,
            "rules": "guangdong",
            "language": None,
            "house": {"guangdong": {"stake": 2}},
        },
    }
    page.evaluate(
        "all => Object.entries(all).forEach(([k, v]) => localStorage.setItem(k, JSON.stringify(v)))", stored
    )
    page.reload()
    expect(page.get_by_test_id("context")).to_have_text("Guangdong · East round · B deals")
    tap(page, "tab-game")
    balances_are(page, "0", "+0.8", "-0.8", "0")


def test_a_later_format_is_set_aside(page):
    page.evaluate("""localStorage.setItem("sikwu.game", '{"format": 9}')""")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("not deleted")
    assert page.evaluate("Object.values(localStorage)") == ['{"format": 9}']


def test_a_file_that_is_no_photo(page):
    page.set_input_files("#choose", __file__)
    expect(page.get_by_test_id("error")).to_contain_text("not a photo")


def test_the_server_goes_away_and_comes_back(visit, start_server, hands):
    with start_server() as first:
        page = visit(first.address)
        start_game(page)
        tap(page, "score-hand")
        enter(page, HALF_FLUSH)
        total_is(page, 5)
    tap(page, "set-7z7z7z")
    expect(page.get_by_test_id("error")).to_contain_text("cannot be reached")
    expect(page.get_by_test_id("total")).to_have_count(0)
    page.set_input_files("#choose", hands / "lime-16.jpg")
    expect(page.locator("img.photo")).to_be_visible()
    expect(control(page, "retry")).to_be_visible()
    with start_server(port=first.address.rpartition(":")[2]):
        tap(page, "retry")
        total_is(page, 1)
        page.reload()
        expect(page.get_by_test_id("context")).to_contain_text("deals")


@pytest.mark.parametrize(
    ("locale", "words"), [("zh-HK", "選擇相片"), ("zh-CN", "选择照片"), ("fr", "Choose photo")]
)
def test_the_language_follows_the_browser(visit, locale, words):
    expect(visit(locale=locale).locator("#choose-text")).to_have_text(words)


@pytest.mark.parametrize("size", [(360, 740), (740, 360)])
def test_everything_fits_and_every_target_is_large_and_named(visit, hands, size):
    page = visit(viewport=dict(zip(("width", "height"), size, strict=True)))
    page.set_input_files("#choose", hands / "lime-10.jpg")
    total_is(page, 0)
    faulty = """[...document.querySelectorAll("button, select, summary, .button, .field")].filter((one) => {
      const { width, height } = one.getBoundingClientRect();
      return one.checkVisibility() && (Math.min(width, height) < 44 || !(one.ariaLabel || one.textContent));
    }).map((one) => one.outerHTML)"""
    for steps in ([], ["tile-0"], ["done", "tab-game"], ["tab-rules"]):
        tap(page, *steps)
        assert page.evaluate(faulty) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= size[0]


def test_the_first_load_is_small(page):
    sizes = page.evaluate("performance.getEntries().map((entry) => entry.transferSize ?? 0)")
    assert 20_000 < sum(sizes) < 150_000


def test_every_language_has_every_word():
    def blanks(path):
        entries = re.findall(r'^  "?([\w.]+)"?: (".*"),$', path.read_text("utf-8"), re.MULTILINE)
        return {key: sorted(re.findall(r"\{\d}|\|", json.loads(words))) for key, words in entries}

    first, *others = map(blanks, PAGE.glob("words-*.js"))
    assert others == [first, first]
    used = {
        key for path in PAGE.glob("*.js") for key in re.findall(r'\bt\("([\w.]+)"', path.read_text("utf-8"))
    }
    assert used <= first.keys()
