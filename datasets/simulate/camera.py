"""Points a camera at a table, and works out how much of each tile it sees."""

from dataclasses import dataclass

import numpy as np

from sikwu.datasets.render.blocks import Camera, turn
from sikwu.datasets.simulate.chance import pick, weighted
from sikwu.datasets.simulate.tabletop import Piece, Tabletop
from sikwu.scoring.core.tiles import BONUS_TILES
from sikwu.vision.core.arrays import Floats
from sikwu.vision.layout.parts import Part

_CORNERS = np.array([[-0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]])
_SAMPLES = np.array([[-0.3, -0.4], [0.1, -0.2], [-0.1, 0], [0.3, 0.2], [0, 0.4]])  # points on a face
_PIXELS_PER_WIDTH = 60.0
_LEAST_FACING = 0.2  # the cosine at which a face is too slanted to find


@dataclass(frozen=True, eq=False)
class Shot(Camera):
    """A camera whose picture is cropped off centre."""

    target: Floats  # on the table
    shift: Floats  # in pixels

    @property
    def position(self) -> Floats:
        return super().position + self.target

    def project(self, points: Floats) -> Floats:
        return super().project(points - self.target) + self.shift


def aim(table: Tabletop, size: tuple[int, int] | None = None, whole: bool = True) -> Shot:
    """Unless it must be `whole`, the hand may be cut. Without a `size`, the picture has any shape."""
    rng, own = table.rng, table.own
    anyhow = 4 if table.has_other_hand else 10
    roll = weighted({rng.normal(0, 5): 71, rng.normal(0, 20): 12, table.between(0, 360): anyhow}, rng)
    yaw = float(np.clip(rng.normal(0, pick((5, 10, 25), rng)), -45, 45))
    rotation = turn(2, roll) @ turn(0, -table.tilt) @ turn(2, yaw)
    points = _on_faces(table, own, _CORNERS).reshape(-1, 3)
    target = (points.min(0) + points.max(0)) / 2
    distance = max(float(np.ptp(points, axis=0).max()), 9) * (0.85 + 2.2 * rng.random() ** 1.5)
    # The photographer may stand back, so that the frame does not single the hand out. Nor, then, can it
    # vouch for a far flower.
    flower = not whole and any(piece.tile in BONUS_TILES and not piece.part for piece in table.pieces)
    if not size and table.chance(0.75 if flower or table.has_other_hand else 0.2):
        spots = own + [piece for piece in table.pieces if piece.tile is not None and not piece.part]
        points = _on_faces(table, spots, _CORNERS).reshape(-1, 3)
        distance = max(distance, 1.2 * float(np.ptp(points, axis=0).max()))
    seen = Shot((0, 0), rotation, distance, 1, target, np.zeros(2)).project(points)
    low, high = seen.min(0), seen.max(0)
    framing = weighted({"usual": 50, "wide": 17, "tight": 0 if size else 27, "cut": 0 if whole else 8}, rng)
    margins = rng.random((2, 2)) * {"usual": 2.5, "wide": 3 if size else 9, "tight": 0.6, "cut": 2}[framing]
    margins += 0.5 if size else -0.12 * (framing == "tight")
    if table.has_other_hand and not size and table.chance(0.4):  # the near hand is at the frame's edge
        margins[:, 1] = table.between(0, 9), table.between(0, 0.8)
    if framing == "cut":
        axis, end = rng.integers(2, size=2).tolist()
        depth = 0.2 + 2.6 * rng.random() ** 1.5
        # People frame the row, and forget the flowers that lie beyond it.
        outermost = np.array([seen[: 4 * len(own)].argmin(0), seen[: 4 * len(own)].argmax(0)]) // 4
        sides = [side for side in np.ndindex(2, 2) if own[outermost[side]].part is Part.BONUS]
        if sides and table.chance(0.6):
            (end, axis), depth = pick(sides, rng), table.between(0.3, 1.1)
        margins[end, axis] = -min(depth, (high - low)[axis] / 2)
    low, high = low - margins[0], high + margins[1]
    if size or framing in ("usual", "wide") or table.chance(0.5):
        shape = np.array(size or pick(((4, 3), (4, 3), (16, 9), (3, 4), (1, 1)), rng))
        spare = shape * ((high - low) / shape).max() - (high - low)
        before = rng.uniform(0.25, 0.75, 2)
        if framing == "cut":
            before[axis] = end
        low, high = low - spare * before, high + spare * (1 - before)
    zoom = size[0] / (high - low)[0] if size else _PIXELS_PER_WIDTH
    width, height = size or np.ceil((high - low) * zoom).astype(int).tolist()
    return Shot((width, height), rotation, distance, zoom, target, -(low + high) / 2 * zoom)


def outlines(table: Tabletop, shot: Shot) -> Floats:
    """The corners of each piece's face in the picture."""
    return shot.project(_on_faces(table, table.pieces, _CORNERS))


def shares_unhidden(table: Tabletop, shot: Shot) -> Floats:
    """How much of each face is turned to the camera, and behind no other tile."""
    centres, axes = _solids(table, table.pieces)
    points = _on_faces(table, table.pieces, _SAMPLES)
    sight = shot.position - points
    towards = (sight[:, 0] * axes[:, 2]).sum(1) > _LEAST_FACING * np.linalg.norm(sight[:, 0], axis=1)
    shown = towards[:, None].repeat(len(_SAMPLES), 1)
    raised = [place for place, piece in enumerate(table.pieces) if piece.level or piece.standing]
    if raised:  # a ray from each point to the camera, tested against each raised tile's three slabs
        normals = axes[raised].reshape(-1, 3)
        start = points[shown] @ normals.T - (centres[raised, None] * axes[raised]).sum(2).ravel()
        step = sight[shown] @ normals.T + 1e-9
        half = np.tile(np.array([1, table.length, table.thickness]) / 2, len(raised)) / np.abs(step)
        enters, leaves = ((-start / step + way * half).reshape(-1, len(raised), 3) for way in (-1, 1))
        shown[shown] = ~(np.maximum(enters.max(2), 1e-3) < leaves.min(2)).any(1)
    shares: Floats = shown.mean(1)
    return shares


def _solids(table: Tabletop, pieces: list[Piece]) -> tuple[Floats, Floats]:
    """Each piece's centre, and its axes: across its face, up its face, and out of it."""
    x, y, degrees, level, standing = np.array(
        [(piece.at.real, piece.at.imag, piece.degrees, piece.level, piece.standing) for piece in pieces]
    ).T
    cosine, sine, lying = np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 1 - standing
    z = lying * table.thickness * (level + 0.5) + standing * table.length / 2
    axes = [cosine, sine, 0 * z, -sine * lying, cosine * lying, standing]
    axes += [sine * standing, -cosine * standing, lying]
    return np.array([x, y, z]).T, np.array(axes).T.reshape(-1, 3, 3)


def _on_faces(table: Tabletop, pieces: list[Piece], spots: Floats) -> Floats:
    centres, axes = _solids(table, pieces)
    local = np.column_stack([spots * (1, table.length), np.full(len(spots), table.thickness / 2)])
    points: Floats = centres[:, None] + local @ axes
    return points
