"""Writes the review page: one HTML file that needs nothing else."""

import base64
from collections import Counter
from collections.abc import Iterator
from html import escape
from itertools import chain
from pathlib import Path

from sikwu.datasets.annotations import Annotated
from sikwu.datasets.batch.compare import Comparison
from sikwu.datasets.batch.ledger import MOST_CROPS, MOST_PICTURES, Ledger
from sikwu.datasets.files import replace_file
from sikwu.scoring.core.tiles import TILES, Tile

REPORT = "report.html"

_SURE = 0.85
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Label review</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.4 system-ui, sans-serif; margin: 1em 2em }
.photos, .counts, .sheet { display: flex; flex-wrap: wrap; gap: 4px 12px }
figure { margin: 0; width: 560px; max-width: 100%; overflow-wrap: anywhere }
svg { width: 100%; max-height: 560px } .sheet { gap: 3px } .counts a { width: 6em }
rect { fill: none; stroke: #19c2ff; vector-effect: non-scaling-stroke }
text { fill: #fff; stroke: #000; stroke-width: 3; paint-order: stroke; font-size: 11px; text-anchor: middle }
.doubted rect { stroke: #ff9a00; stroke-width: 3 } .doubted text { fill: #ffc670; font-weight: bold }
img.doubted { outline: 3px dashed #ff9a00; outline-offset: -3px }
td, th { padding: 2px 14px 2px 0; text-align: left }
</style><h1>Label review</h1>
"""


def write_report(
    out: Path, ledger: Ledger, failed: list[tuple[Path, str]], comparison: Comparison | None
) -> None:
    counts, photos = Counter[Tile | None](), 0
    pictures = {name: (certainty, jpeg) for name, certainty, jpeg in ledger.pictures()}
    shown = {}
    for photo in ledger.photos():
        counts.update(box.tile for box in photo.boxes)
        photos += 1
        if photo.image.stem in pictures:
            shown[photo.image.stem] = photo
    parts = chain(
        [_HEAD, f"<p>{photos} photos and {counts.total()} tiles, all model-labelled.</p>"],
        _failures(failed),
        _disagreements(comparison) if comparison else (),
        [f'<h2>Least certain photos</h2><p>At most {MOST_PICTURES}. Doubted tiles have a "?".</p>'],
        [
            '<div class="photos">',
            *(_figure(shown[name], *pictures[name]) for name in pictures if name in shown),
            "</div>",
        ],
        _classes(counts, ledger),
    )
    replace_file(out / REPORT, (part.encode(errors="replace") for part in parts))


def _failures(failed: list[tuple[Path, str]]) -> Iterator[str]:
    if failed:
        yield "<h2>Not labelled</h2><ul>"
        yield from (f"<li>{escape(str(path))}: {escape(cause)}</li>" for path, cause in failed)
        yield "</ul>"


def _disagreements(comparison: Comparison) -> Iterator[str]:
    yield f"<h2>Disagreements</h2><p>Compared {comparison.compared} of {comparison.photos} photos."
    if not comparison.compared:
        return
    yield f" {len(comparison.disagreements)} boxes disagree, surest first."
    yield "<table><tr><th>Photo<th>Across, down<th>Your label<th>The model's<th>Its confidence"
    for name, label, box in comparison.disagreements:
        x0, y0, x1, y1 = next(one for one in (label, box) if one).xyxy
        own, model = (
            "none" if one is None else "unread" if one.tile is None else one.tile for one in (label, box)
        )
        yield f"<tr><td>{escape(name)}<td>{(x0 + x1) / 2:.0%}, {(y0 + y1) / 2:.0%}<td>{own}<td>{model}"
        yield f"<td>{box.confidence:.2f}" if box else "<td>"
    yield "</table>"


def _figure(photo: Annotated, certainty: float, jpeg: bytes) -> str:
    size = (560, max(round(560 * photo.size[1] / photo.size[0]), 1))
    marks = []
    for box in photo.boxes:
        (x0, y0, x1, y1), doubted = box.in_pixels(size), box.confidence < _SURE
        marks.append(
            f'<g class="{"doubted" * doubted}"><rect x="{x0}" y="{y0}" '
            f'width="{x1 - x0:.1f}" height="{y1 - y0:.1f}"/>'
            f'<text x="{(x0 + x1) / 2:.1f}" y="{max(y0 - 2, 10):.1f}">{box.tile}{"?" * doubted}</text></g>'
        )
    caption = f"certainty {certainty:.2f}" if photo.boxes else "no tiles found"
    return (
        f'<figure><svg viewBox="0 0 {size[0]} {size[1]}">'
        f'<image width="100%" height="100%" href="{_inline(jpeg)}"/>'
        f"{''.join(marks)}</svg><figcaption>{escape(photo.image.name)}: {caption}</figcaption></figure>"
    )


def _classes(counts: Counter[Tile | None], ledger: Ledger) -> Iterator[str]:
    yield '<h2>Counts by class</h2><div class="counts">'
    yield from (f'<a href="#class-{tile}">{tile}: {counts[tile]}</a>' for tile in TILES)
    yield f"</div><h2>Crops</h2><p>Each class's {MOST_CROPS} least certain. Point at one for its photo.</p>"
    for tile in TILES:
        yield f'<h3 id="class-{tile}">{tile}</h3><div class="sheet">'
        for name, confidence, jpeg in ledger.crops(tile):
            label = escape(f"{name}.jpg: {confidence:.2f}")
            doubted = "doubted" * (confidence < _SURE)
            yield f'<img class="{doubted}" title="{label}" alt="{label}" src="{_inline(jpeg)}">'
        yield "</div>"


def _inline(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
