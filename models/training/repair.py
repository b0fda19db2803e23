"""Mends, in memory and with an earlier model's help, the faults that public labels have."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sikwu.datasets.labels import Kind, Label, LabelledPhoto, corners_of
from sikwu.datasets.render.art import Art
from sikwu.datasets.render.ink import FACE_SIZE
from sikwu.models.runtime import NOT_A_TILE, Models
from sikwu.scoring.tiles import BONUS_TILES, Tile
from sikwu.vision.arrays import Floats
from sikwu.vision.boxes import areas, intersections
from sikwu.vision.faces import read_faces
from sikwu.vision.find import Boxes, find_unturned

_FOUND, _READ = 0.3, 0.8  # the least scores at which the finder and the reader are believed


def repaired(photo: LabelledPhoto, models: Models) -> LabelledPhoto:
    found = find_unturned(photo.pixels, models.finder)
    if not photo.labels:
        # The photo is known to hold no tile, so whatever looks like one is worth learning from.
        decoys = found.xyxy[found.face_up > found.face_down]
        labels = [Label(Kind.DECOY, corners_of(box)) for box in decoys]
        return LabelledPhoto(photo.pixels, (*labels, *_backgrounds(photo, found.xyxy)))
    labels = [_widened(label, found) if label.kind is Kind.MARK else label for label in photo.labels]
    boxes = np.array([label.xyxy for label in labels])
    readings = read_faces(photo.pixels, boxes, models.reader)
    checked = [
        Label(label.kind, label.corners)
        if label.kind is Kind.FACE and _contradicts(reading, label.tile)
        else label
        for label, reading in zip(labels, readings, strict=True)
    ]
    backgrounds = _backgrounds(photo, np.concatenate([boxes, found.xyxy]))
    return LabelledPhoto(photo.pixels, (*checked, *_unlabelled(photo, boxes, found, models), *backgrounds))


def without_misfiled(art: Art, models: Models) -> Art:
    """One crop in the wrong folder would be rendered thousands of times."""
    whole = np.array([[0.0, 0, *FACE_SIZE]])
    photographed = {
        tile: [ink for ink in inks if not _contradicts(read_faces(ink, whole, models.reader)[0], tile)]
        for tile, inks in art.photographed.items()
    }
    return replace(art, photographed=photographed)


def _contradicts(reading: Floats, tile: Tile | None) -> bool:
    """Bonus tiles are left alone: they are what an early reader is most often wrong about."""
    if tile is None or tile in BONUS_TILES:
        return False
    return bool(reading[:NOT_A_TILE].max() > _READ and reading[tile] < 0.03)


def _widened(mark: Label, found: Boxes) -> Label:
    """The whole face on which a mark lies, if it was found."""
    box = mark.xyxy[None]
    inside = intersections(box, found.xyxy)[0] / areas(box)
    fits = (inside > 0.6) & (areas(found.xyxy) > 1.2 * areas(box)) & (found.face_up > _FOUND)
    return (
        Label(Kind.FACE, corners_of(found.xyxy[np.argmax(fits * inside)]), mark.tile) if fits.any() else mark
    )


def _unlabelled(photo: LabelledPhoto, labelled: Floats, found: Boxes, models: Models) -> Iterator[Label]:
    """Unboxed tiles, which get no face lest the reader learn its own guesses, and false alarms."""
    free = intersections(found.xyxy, labelled).sum(1) < 0.4 * areas(found.xyxy)
    boxes, scores = found.xyxy[free], found.face_up[free]
    for box, score, reading in zip(
        boxes, scores, read_faces(photo.pixels, boxes, models.reader), strict=True
    ):
        # A plain white side reads as a blank White Dragon, so that face proves nothing.
        if reading.argmax() not in (NOT_A_TILE, Tile.WHITE) and reading.max() > (
            0.35 if score > 0.5 else _READ
        ):
            yield Label(Kind.FACE, corners_of(box))
        elif 0.05 < score < 0.5 and reading[NOT_A_TILE] > 0.5:
            yield Label(Kind.DECOY, corners_of(box))


def _backgrounds(photo: LabelledPhoto, taken: Floats) -> Iterator[Label]:
    """The busiest few patches in which neither the labels nor the finder have anything."""
    height, width = photo.pixels.shape[:2]
    side = max(min(height, width) // 10, 2)
    starts = np.mgrid[0 : width - side : side, 0 : height - side : side].reshape(2, -1).T
    patches = np.hstack([starts, starts + side])
    patches = patches[intersections(patches, taken).sum(1) == 0]
    detail = [
        np.abs(np.diff(photo.pixels[y0:y1:2, x0:x1:2, 1].astype(int))).mean() for x0, y0, x1, y1 in patches
    ]
    for patch in patches[np.argsort(detail)[-2:]]:
        yield Label(Kind.DECOY, corners_of(patch.astype(float)))
