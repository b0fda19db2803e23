"""The phone page in Chromium, at phone size, against the real server."""

import csv
import io
import json
import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect, sync_playwright

PAGE = Path(__file__).parents[2] / "api" / "page"
HALF_FLUSH = "234567m55z999m777z"
OTHER_HALF_FLUSH = "123456p22z888p666z"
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


def codes_in(hand):
    shown = [digit + suit for digits, suit in re.findall(r"(\d+)(\w)", hand) for digit in digits]
    return shown + ["x"] * hand.count("x")


def enter(page, hand):
    page.locator("#enter").click()
    codes = codes_in(hand)
    for code in codes:
        control(page, f"pick-{code}").dispatch_event("click")
    tap(page, "done")
    expect(page.locator("[data-tile]")).to_have_count(len(codes))


def total_is(page, total):
    expect(page.locator('[aria-busy="false"] [data-testid="total"]')).to_have_text(str(total))


def lines(page, name):
    return page.get_by_test_id(name).locator("li")


def doubt(kind, tiles=(), alternatives=()):
    return {"kind": kind, "message": "", "tiles": list(tiles), "alternatives": list(alternatives)}


@pytest.fixture
def photograph(bare_table):
    """Chooses a photo that is read as `hand`, whatever the models. Its tiles lie in the order written."""

    def chosen(page, hand, *doubts, unreadable=()):
        roles = [
            (code, "meld" if part[0] in "[(" else "concealed")
            for part in hand.split()
            for code in codes_in(part)
        ]
        tiles = [
            {
                "tile": code,
                "box": [20 + 40 * place, 200, 56 + 40 * place, 250],
                "confidence": 0.05 if place in unreadable else 0.7,
                "alternatives": [],
                "role": role,
            }
            for place, (code, role) in enumerate(roles)
        ]
        reading = {"hand": hand, "winning_tile": None, "sure": not doubts, "doubts": doubts, "tiles": tiles}
        page.route("**/v1/read", lambda route: route.fulfill(json=reading | {"width": 640, "height": 480}))
        with page.expect_response("**/v1/groups"):
            page.set_input_files("#choose", {"name": "a", "mimeType": "image/jpeg", "buffer": bare_table})
        expect(page.locator("[data-tile]")).to_have_count(len(tiles))

    return chosen


@contextmanager
def held_back(page, path):
    """The next request to `path` reaches the server only when the block ends."""
    page.evaluate(
        """(path) => {
          const { open, send } = XMLHttpRequest.prototype;
          XMLHttpRequest.prototype.open = function (method, address) {
            open.call(this, method, address);
            if (!address.endsWith(path)) return;
            XMLHttpRequest.prototype.open = open;
            this.send = (body) => (window.release = () => send.call(this, body));
          };
        }""",
        path,
    )
    yield
    page.evaluate("release()")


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


@pytest.mark.parametrize(
    ("locale", "misread", "unreadable"),
    [
        ("en", "may be misread", "can't be read"),
        ("zh-HK", "可能認錯", "認不出"),
        ("zh-CN", "可能认错", "认不出"),
    ],
)
def test_every_doubted_face_shows_beside_the_total(visit, photograph, locale, misread, unreadable):
    page = visit(locale=locale)
    tap(page, "flowers-false")
    photograph(page, HALF_FLUSH, *(doubt("face", [place]) for place in range(10)), unreadable=[9])
    total_is(page, 5)
    expect(page.locator('.total + [data-testid="doubts"]')).to_be_in_viewport()
    expect(lines(page, "doubts")).to_contain_text([unreadable, misread])
    expect(lines(page, "doubts").first.get_by_role("button")).to_have_count(1)
    expect(lines(page, "doubts").last.get_by_role("button")).to_have_count(9)


def test_a_doubted_face_stays_until_it_is_set_confirmed_or_removed(page, photograph):
    tap(page, "flowers-false")
    doubts = [doubt("face", [0]), doubt("face", [6, 7]), doubt("face", [14])]
    photograph(page, "934567m55z999m777z1p", *doubts, unreadable=[0])
    tap(page, "doubt-0", "pick-2m", "doubt-14", "remove", "doubt-6", "likely-5z")
    total_is(page, 5)
    expect(lines(page, "doubts").get_by_role("button")).to_have_count(1)
    expect(page.locator("[data-tile].doubted")).to_have_accessible_name("White Dragon, not sure")
    tap(page, "doubt-7", "likely-5z")
    expect(page.get_by_test_id("doubts")).to_have_count(0)


def test_a_face_doubt_that_names_no_tile_shows(page, photograph):
    photograph(page, HALF_FLUSH, doubt("face"))
    expect(page.get_by_test_id("doubts")).to_contain_text("may be misread")


def pressed(page):
    return page.locator('[aria-pressed="true"]:not([data-key^="flowers"])')


def answer_for_a_game(page, photograph, *doubts, hand=HALF_FLUSH):
    start_game(page)
    tap(page, "score-hand")
    photograph(page, hand, *doubts)
    tap(page, "winner-south", "from-wall", "last_tile")
    total_is(page, 7)


def take_back_every_tile(page):
    tap(page, "add", *["take-back"] * 14, "done")


@pytest.mark.parametrize("how", ["photo", "one sure tile", "after no hand", "typed", "typed over"])
def test_facts_never_carry_over_to_another_hand(page, photograph, how):
    answer_for_a_game(page, photograph)
    if how == "after no hand":
        photograph(page, "", doubt("no_hand"))
    if how == "typed over":
        take_back_every_tile(page)
    if how.startswith("typed"):
        enter(page, OTHER_HALF_FLUSH)
    else:
        photograph(page, "123567m55z999m777z" if how == "one sure tile" else OTHER_HALF_FLUSH)
    total_is(page, 5)
    expect(pressed(page)).to_have_count(0)
    expect(control(page, "record")).to_be_disabled()


@pytest.mark.parametrize("first", ["the same", "misread", "then no hand"])
def test_a_retake_keeps_the_facts(page, photograph, first):
    if first == "misread":
        answer_for_a_game(page, photograph, doubt("face", [0]), hand="123567m55z999m777z")
    else:
        answer_for_a_game(page, photograph)
    if first == "then no hand":
        photograph(page, "", doubt("no_hand"))
    photograph(page, "234567m55z999m [777z]")
    total_is(page, 6)
    expect(pressed(page)).to_contain_text(["=1+1", "Self-drawn", "Last Tile"])


def melds_offered(page, *answers):
    expect(page.locator('.total[aria-busy="false"]')).to_be_visible()
    buttons = page.get_by_test_id("question-melds").get_by_role("button")
    expect(buttons).to_have_count(len(answers))
    for place, answer in enumerate(answers):
        expect(buttons.nth(place)).to_have_attribute("data-key", f"melds-{answer}")


@pytest.fixture
def unclear(page, photograph):
    """The last three tiles may be exposed, and the row holds two of their kinds."""
    tap(page, "flowers-false")
    photograph(page, "234m55z999m777z 123m", doubt("melds", [11, 12, 13], ["234999m55777z [123m]"]))
    melds_offered(page, "none", "[123m]")
    return page


def tile_in(page, codes, code):
    return page.locator(f'.group:has([data-key="set-{codes}"]) [data-tile="{code}"]')


@pytest.mark.parametrize(
    ("codes", "old", "steps", "meld"),
    [
        ("2m3m4m", "2m", ["pick-5m"], "[123m]"),
        ("1m2m3m", "1m", ["pick-4m"], "[234m]"),
        ("1m2m3m", "2m", ["likely-2m"], "[123m]"),
        ("2m3m4m", "2m", ["remove", "add", "pick-5m", "done"], "[123m]"),
        ("1m2m3m", "1m", ["remove", "add", "pick-4m", "done"], "[234m]"),
        ("1m2m3m", "1m", ["pick-1f", "add", "pick-1m", "done", "tile-14", "remove"], "[123m]"),
    ],
)
def test_the_melds_question_follows_a_changed_tile(unclear, codes, old, steps, meld):
    tile_in(unclear, codes, old).click()
    for step in steps:
        tap(unclear, step)
        expect(unclear.locator('.total[aria-busy="false"]')).to_be_visible()
    total_is(unclear, 4)
    melds_offered(unclear, "none", meld)
    tap(unclear, "melds-none")
    total_is(unclear, 5)
    expect(unclear.get_by_test_id("doubts")).to_have_count(0)


def test_the_melds_question_stays_beside_kongs(page, photograph):
    tap(page, "flowers-false")
    others = ["234m55z [777z] (9999m) (1111m)", "234m55777z (9999m) (1111m)"]
    photograph(page, "234m55z [777z] [9999m] (1111m)", doubt("melds", range(5, 12), others))
    tile_in(page, "2m3m4m", "2m").click()
    tap(page, "pick-5m")
    melds_offered(page, "(1111m) [9999m] [777z]", "(1111m) (9999m) [777z]", "(1111m) (9999m)")
    total_is(page, 4)


def test_a_face_down_kong_is_kept_in_every_layout(page, photograph):
    tap(page, "flowers-false")
    photograph(page, "234m55z999m [777z] (xxxx)", doubt("melds", [8, 9, 10], ["234999m55777z (xxxx)"]))
    tap(page, "melds-(1111m)")
    total_is(page, 5)


def test_the_melds_question_stays_when_the_faces_are_accepted(page, photograph):
    tap(page, "flowers-false")
    photograph(page, HALF_FLUSH, doubt("face", [0]), doubt("melds", [11, 12, 13], ["234567999m55z [777z]"]))
    tap(page, "accept")
    expect(lines(page, "doubts")).to_have_text(["The photo does not show which sets were exposed."])
    melds_offered(page, "none", "[777z]")


def test_the_melds_question_stays_when_a_horse_is_added(page, photograph):
    tap(page, "tab-rules", "rules-guangdong", "tab-score")
    photograph(page, HALF_FLUSH, doubt("melds", [11, 12, 13], ["234567999m55z [777z]"]))
    total_is(page, 4)
    tap(page, "horse-0", "pick-1p")
    expect(control(page, "horse-0")).to_have_accessible_name("Winner's horses: 1 Dots")
    melds_offered(page, "none", "[777z]")


@pytest.mark.parametrize(
    ("rule", "event", "hand", "with_it", "without"),
    [
        ("double_kong", "double_kong", "234567m55z [9999m] [7777z]", 13, 4),
        ("human_hand", "human", HALF_FLUSH, 13, 5),
    ],
)
def test_a_rare_event_that_is_turned_off_no_longer_counts(
    page, photograph, rule, event, hand, with_it, without
):
    tap(page, "flowers-false", "tab-rules", rule, "tab-score")
    photograph(page, hand)
    tap(page, event)
    total_is(page, with_it)
    tap(page, "tab-rules", rule, "tab-score")
    expect(control(page, event)).to_have_count(0)
    total_is(page, without)
    expect(page.get_by_test_id("question-self_draw")).to_be_visible()


def stored_house_rules(page, awaited):
    page.wait_for_function("""(id) => localStorage["sikwu.settings"]?.includes(id)""", arg=awaited)
    return json.loads(page.evaluate("""localStorage["sikwu.settings"]"""))["house"]


@pytest.mark.parametrize(("before", "after"), [("", "10"), ("1", "0")])
def test_typing_a_rule_is_not_disturbed_by_the_answer_to_an_earlier_one(page, before, after):
    tap(page, "tab-rules")
    with held_back(page, "score-hand"):
        tap(page, "seven_pairs")
        control(page, "limit").select_text()
        page.keyboard.type(before)
    expect(control(page, "value-seven_pairs")).to_be_attached()
    page.keyboard.type(after)
    page.keyboard.press("Tab")
    assert stored_house_rules(page, "limit") == {"hong-kong": {"seven_pairs": True, "limit": 10}}


def test_a_refused_rule_is_put_back_and_the_next_field_is_left_alone(page):
    tap(page, "tab-rules")
    with held_back(page, "score-hand"):
        control(page, "min_fan").fill("14")
        control(page, "limit").fill("1")
    expect(page.get_by_test_id("error")).to_contain_text("above the `limit`")
    expect(control(page, "min_fan")).to_have_value("3")
    page.keyboard.type("0")
    expect(control(page, "limit")).to_have_value("10")


def test_a_house_rule_stays_with_the_system_that_it_was_set_for(page):
    tap(page, "tab-rules")
    with held_back(page, "score-hand"):
        tap(page, "seven_pairs", "rules-guangdong")
    assert stored_house_rules(page, "seven_pairs") == {"hong-kong": {"seven_pairs": True}}


def test_a_hand_cannot_be_recorded_while_a_house_rule_is_being_checked(page, photograph):
    answer_for_a_game(page, photograph)
    with held_back(page, "score-hand"):
        tap(page, "flowers-true")
        expect(control(page, "record")).to_be_disabled()
    total_is(page, 8)
    expect(control(page, "record")).to_be_enabled()


def test_a_game_and_settings_stored_in_format_1_open(page):
    payment = {"payer": "west", "payee": "south", "amount": 0.8, "cause": "win"}
    played = {
        "result": {"winner": "B", "payments": [payment]},
        "rules": "hong-kong",
        "total": 3,
        "unit": "fan",
    }
    drawn = {"result": {"winner": None, "kongs": "east claimed west", "stake": 2}, "rules": "guangdong"}
    stored = {
        "sikwu.game": {
            "format": 1,
            "players": list("ABCD"),
            "results": [played | {"hand": HALF_FLUSH}, drawn],
        },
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
    balances_are(page, "0", "+6.8", "-0.8", "-6")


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
