"""Writes the review page: one HTML file that shows everything itself, and links to the photos and labels."""

import base64
import os
from collections import Counter
from collections.abc import Iterator
from html import escape
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from sikwu.datasets.annotations import Annotated, Box
from sikwu.datasets.batch.compare import Comparison
from sikwu.datasets.batch.ledger import MOST_CROPS, MOST_PICTURES
from sikwu.datasets.batch.review import CORRECTED, Review
from sikwu.datasets.batch.thumbnails import PICTURE_SIDE
from sikwu.datasets.files import replace_file
from sikwu.datasets.labels import Kind
from sikwu.scoring.core.names import number_word
from sikwu.scoring.core.tiles import TILES, Suit, Tile

REPORT = "report.html"

_SURE = 0.85
_SUITS = {Suit.CHARACTERS: ("Characters", "萬"), Suit.DOTS: ("Dots", "筒"), Suit.BAMBOO: ("Bamboo", "索")}
_OTHERS = (
    *("East 東", "South 南", "West 西", "North 北", "White Dragon 白", "Green Dragon 發", "Red Dragon 中"),
    *("Plum 梅", "Orchid 蘭", "Chrysanthemum 菊", "Bamboo flower 竹"),
    *("Spring 春", "Summer 夏", "Autumn 秋", "Winter 冬"),
)
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Label review</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.4 system-ui, sans-serif; margin: 1em 2em }
.photos, .sheet { display: flex; flex-wrap: wrap; gap: 4px 12px } .counts { columns: 16em }
.counts a { display: block } figure { margin: 0; width: 560px; max-width: 100%; overflow-wrap: anywhere }
svg { width: 100%; max-height: 560px } .sheet { gap: 6px 3px; font-size: 12px; text-align: center }
.sheet img { display: block } rect { fill: none; stroke: #19c2ff; vector-effect: non-scaling-stroke }
text { fill: #fff; stroke: #000; stroke-width: 3; paint-order: stroke; font-size: 11px; text-anchor: middle }
.doubted rect { stroke: #ff9a00; stroke-width: 3 } .doubted text { fill: #ffc670; font-weight: bold }
.corrected rect { stroke: #1fd655; stroke-width: 3 } img { outline-offset: -3px }
img.doubted { outline: 3px dashed #ff9a00 } img.corrected { outline: 3px solid #1fd655 }
td, th { padding: 2px 14px 2px 0; text-align: left } td a { overflow-wrap: anywhere }
</style><h1>Label review</h1>
"""


def write_report(
    out: Path, seen: Review, failed: list[tuple[Path, str]], comparison: Comparison | None
) -> None:
    counts = Counter(box.tile for photo in seen.photos for box in photo.boxes if box.kind is not Kind.UNSURE)
    parts = chain(
        [
            _HEAD,
            f"<p>{len(seen.photos)} photos and {counts.total()} tiles. ",
            f"All were model-labelled. Photos corrected since: {len(seen.corrected)}. ",
        ],
        ["Run the same command again to see later corrections here.</p>"],
        [f"<p><b>These are the model's labels, as yours could not be read.</b> {escape(seen.fault)}</p>"]
        if seen.fault
        else (),
        _failures(failed),
        _disagreements(out, comparison) if comparison else (),
        [
            f"<h2>Least certain photos</h2><p>At most {MOST_PICTURES}. ",
            'Doubted tiles have a "?", and corrected ones a "✓".</p>',
        ],
        ['<div class="photos">'],
        (_figure(out, *one, one[0].image in seen.corrected) for one in seen.pictures),
        ["</div>"],
        _classes(out, counts, seen),
    )
    replace_file(out / REPORT, (part.encode(errors="replace") for part in parts))


def _named(tile: Tile) -> str:
    if tile.suit not in _SUITS:
        return f"{tile} {_OTHERS[tile - Tile.EAST]}"
    english, chinese = _SUITS[tile.suit]
    rank = number_word(tile.rank)
    return f"{tile} {rank.en.title()} {english} {rank.zh}{chinese}"


def _code(box: Box) -> str:
    return str(box.tile) if box.tile is not None else "back" if box.kind is Kind.BACK else "unread"


def _state(box: Box) -> str:
    return "corrected" if box.confidence == CORRECTED else "doubted" if box.confidence < _SURE else ""


def _link(out: Path, target: Path | None, inner: str | None = None) -> str:
    """Relative, so that the folder can be moved. A file within a zip file links to the zip file."""
    if target is None:
        return ""
    place = next((one for one in target.parents if one.suffix.lower() == ".zip" and one.is_file()), target)
    try:
        address = quote(os.fsencode(os.path.relpath(place, out).replace(os.sep, "/")))
    except ValueError:  # on another drive
        address = place.absolute().as_uri()
    return f'<a href="{address}">{inner or escape(target.name)}</a>'


def _failures(failed: list[tuple[Path, str]]) -> Iterator[str]:
    if failed:
        yield "<h2>Not labelled</h2><ul>"
        yield from (f"<li>{escape(str(path))}: {escape(cause)}</li>" for path, cause in failed)
        yield "</ul>"


def _disagreements(out: Path, comparison: Comparison) -> Iterator[str]:
    yield f"<h2>Disagreements</h2><p>Compared {comparison.compared} of {comparison.photos} photos."
    if not comparison.compared:
        return
    yield f" {len(comparison.disagreements)} boxes disagree, surest first."
    yield "<table><tr><th>Photo<th>Your file<th>Across, down<th>Your label<th>The model's<th>Its confidence"
    for photo, file, label, box in comparison.disagreements:
        x0, y0, x1, y1 = next(one for one in (label, box) if one).xyxy
        own, model = (
            "none" if one is None else _code(one) if one.tile is None else _named(one.tile)
            for one in (label, box)
        )
        yield f"<tr><td>{_link(out, photo)}<td>{_link(out, file)}<td>{(x0 + x1) / 2:.0%}, {(y0 + y1) / 2:.0%}"
        yield f"<td>{own}<td>{model}<td>{f'{box.confidence:.2f}' if box else ''}"
    yield "</table>"


def _figure(out: Path, photo: Annotated, certainty: float, jpeg: bytes, corrected: bool) -> str:
    size = (PICTURE_SIDE, max(round(PICTURE_SIDE * photo.size[1] / photo.size[0]), 1))
    marks = []
    for box in photo.boxes:
        x0, y0, x1, y1 = box.in_pixels(size)
        sign = {"corrected": "✓", "doubted": "?"}.get(_state(box), "")
        marks.append(
            f'<g class="{_state(box)}"><title>{_code(box) if box.tile is None else _named(box.tile)}</title>'
            f'<rect x="{x0}" y="{y0}" width="{x1 - x0:.1f}" height="{y1 - y0:.1f}" pointer-events="all"/>'
            f'<text x="{(x0 + x1) / 2:.1f}" y="{max(y0 - 2, 10):.1f}">{_code(box)}{sign}</text></g>'
        )
    caption = "corrected" if corrected else f"certainty {certainty:.2f}" if photo.boxes else "no tiles found"
    return (
        f'<figure><svg viewBox="0 0 {size[0]} {size[1]}">'
        f'<image width="100%" height="100%" href="{_inline(jpeg)}"/>{"".join(marks)}</svg>'
        f"<figcaption>{_link(out, photo.image)}: {caption}. {_link(out, photo.file)}</figcaption></figure>"
    )


def _classes(out: Path, counts: Counter[Tile | None], seen: Review) -> Iterator[str]:
    yield '<h2>Counts by class</h2><div class="counts">'
    yield from (f'<a href="#class-{tile}">{_named(tile)}: {counts[tile]}</a>' for tile in TILES)
    yield f"</div><h2>Crops</h2><p>At most {MOST_CROPS} of each class: "
    yield "the corrected, then the least certain. Each opens its photo.</p>"
    for tile in TILES:
        yield f'<h3 id="class-{tile}">{_named(tile)}</h3><div class="sheet">'
        for photo, box, jpeg in seen.crops[tile]:
            sureness = "corrected" if box.confidence == CORRECTED else f"{box.confidence:.2f}"
            label = escape(f"{photo.image.name}: {sureness}")
            image = f'<img class="{_state(box)}" title="{label}" alt="{label}" src="{_inline(jpeg)}">'
            yield f"<div>{_link(out, photo.image, image)}{_link(out, photo.file, 'labels')}</div>"
        yield "</div>"


def _inline(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
