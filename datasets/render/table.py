"""A table on which one invented set of tiles and its accessories are laid out, then photographed."""

import colorsys
from collections.abc import Mapping

import cv2
import numpy as np
from numpy.random import Generator

from sikwu.datasets.labels import Kind, Label, LabelledPhoto, corners_of
from sikwu.datasets.render.art import OTHER_NAMES, Art
from sikwu.datasets.render.blocks import Block, Camera, draw_blocks, turn
from sikwu.datasets.render.faces import invent_face
from sikwu.datasets.render.ink import BLACK, BLUE, FACE_SIZE, RED, WHITE, Colour, blank, ink_mask, pick, stamp
from sikwu.scoring.tiles import TILES, Tile
from sikwu.vision.arrays import Pixels

_PIPS = ((4,), (0, 8), (0, 4, 8), (0, 2, 6, 8), (0, 2, 4, 6, 8), (0, 2, 3, 5, 6, 8))  # cells of a 3 x 3 grid


class Table:
    def __init__(self, art: Art, rng: Generator, inks: Mapping[Tile, Pixels] | None = None) -> None:
        """A face that `inks` lacks is invented."""
        self.art, self.rng = art, rng
        self.length, self.thickness = rng.uniform(1.25, 1.45), rng.uniform(0.5, 0.85)
        yellowing = rng.random() ** 2.5
        self.body = tuple(rng.uniform(205, 250) * np.array([1, 1 - 0.1 * yellowing, 1 - 0.45 * yellowing]))
        if rng.random() < 0.05:  # a tinted set
            self.body = tuple(0.7 * np.array(self.body) + 0.3 * np.array(self._colour()))
        self.back = self._colour(least_saturation=0.45)
        self.back_depth = rng.uniform(0.15, 0.5)
        self._back_pattern = blank()
        if rng.random() < 0.2:
            grain = rng.integers(rng.integers(130, 240), 256, (*rng.integers(3, 40, 2), 1), np.uint8)
            self._back_pattern = cv2.resize(grain.repeat(3, 2), FACE_SIZE)
        self.blocks: list[Block] = []
        self._inks = dict(inks or {})

    def lay(
        self,
        tile: Tile | None,
        x: float,
        y: float,
        degrees: float = 0,
        level: int = 0,
        facing: float | None = None,
    ) -> None:
        """Puts down a tile, or with `None` a face-down one. With `facing` it stands, and at 0 faces -y."""
        rotation, z = turn(2, degrees), self.thickness * (level + 0.5)
        if facing is not None:
            rotation, z = turn(2, facing) @ turn(0, 90) @ rotation, self.length / 2
        layers: tuple[tuple[float, Colour], ...]
        if tile is None:
            ink, layers = self._back_pattern, ((self.back_depth, self.back), (1, self.body))
        else:
            if tile not in self._inks:
                self._inks[tile] = invent_face(tile, self.art, self.rng)
            ink, layers = self._inks[tile], ((1 - self.back_depth, self.body), (1, self.back))
        front = cv2.multiply(ink, np.array([*layers[0][1], 0]) * self.rng.uniform(0.96, 1.02) / 255)
        size, kind = (1, self.length, self.thickness), Kind.BACK if tile is None else Kind.FACE
        self.blocks.append(Block(np.array([x, y, z]), rotation, size, front, layers, kind, tile, level=level))

    def add_die(self, x: float, y: float) -> None:
        pips, side = pick(_PIPS, self.rng), self.rng.uniform(0.45, 0.8)
        front = np.full((64, 64, 3), self.body, np.uint8)
        colour = RED if len(pips) in (1, 4) else pick((BLACK, BLUE), self.rng)
        if self.rng.random() < 0.15:  # a die that shows the round's wind
            pips = ()
            stamp(front, self._wind(), (12, 10, 40, 44), colour)
        for cell in pips:
            centre = (17 + 15 * (cell % 3), 17 + 15 * (cell // 3))
            cv2.circle(front, centre, 13 if len(pips) == 1 else 6, colour, -1, cv2.LINE_AA)
        self._add_prop(x, y, (side, side, side), front, self.body, self.rng.uniform(0.2, 0.45))

    def add_disc(self, x: float, y: float) -> None:
        """A wind indicator or a chip."""
        rng, colour = self.rng, pick((self._colour(), self._colour(), self.body), self.rng)
        front, side = np.full((96, 96, 3), colour, np.uint8), rng.uniform(0.9, 1.8)
        if rng.random() < 0.5:
            cv2.circle(front, (48, 48), int(rng.integers(30, 45)), self._colour(), 3, cv2.LINE_AA)
        size, top = rng.uniform(20, 50), rng.uniform(8, 36)
        if rng.random() < 0.6:
            cv2.circle(front, (48, int(top + size / 2)), int(size * 0.6), self.body, -1, cv2.LINE_AA)
        stamp(front, self._wind(), (48 - size / 2, top, size, size), pick((RED, BLACK, BLUE), rng))
        self._add_prop(x, y, (side, side, 0.02), front, colour, 0.5)

    def add_finger(self, x: float, y: float) -> None:
        skin = tuple(self.rng.uniform(0.5, 1) * np.array([240, 185, 160]))
        front = np.full((96, 32, 3), skin, np.uint8)
        cv2.ellipse(front, (16, 16), (10, 12), 0, 0, 360, np.multiply(skin, (1.04, 1.1, 1.2)).tolist(), -1)
        self._add_prop(x, y, (self.rng.uniform(0.6, 0.9), 2, 0.05), cv2.blur(front, (3, 3)), skin, 0.5)

    def add_rack(self, y: float) -> None:
        colour = pick((self._colour(), self.body), self.rng)
        front, size = np.full((8, 64, 3), colour, np.uint8), (16, self.rng.uniform(0.3, 0.8), 0.05)
        self.blocks.append(
            Block(np.array([0, y, 0]), np.eye(3), size, front, ((1, colour),), None, roundness=0, level=-1)
        )

    def photograph(self, camera: Camera, lettering: int = 0) -> LabelledPhoto:
        rng = self.rng
        canvas = self._cloth(camera.size)
        written = [self._write(canvas, camera.pixels_per_width) for _ in range(lettering)]
        bare = canvas.copy()
        light = np.array([*rng.normal(0, 0.5, 2), 1])
        labels = draw_blocks(
            canvas, self.blocks, camera, light / np.linalg.norm(light), rng.uniform(0.1, 0.6)
        )
        for label in written:
            x0, y0, x1, y1 = label.xyxy.astype(int)
            if cv2.absdiff(canvas[y0:y1, x0:x1], bare[y0:y1, x0:x1]).mean() < 4:
                labels.append(label)
        return LabelledPhoto(canvas, tuple(labels))

    def _add_prop(
        self,
        x: float,
        y: float,
        size: tuple[float, float, float],
        front: Pixels,
        colour: Colour,
        roundness: float,
    ) -> None:
        centre, rotation = np.array([x, y, size[2] / 2]), turn(2, self.rng.uniform(0, 360))
        self.blocks.append(Block(centre, rotation, size, front, ((1, colour),), Kind.DECOY, None, roundness))

    def _wind(self) -> Pixels:
        return ink_mask(pick(self.art.drawn[pick(TILES[Tile.EAST : Tile.WHITE], self.rng)], self.rng))

    def _colour(self, least_saturation: float = 0) -> Colour:
        hue = self.rng.normal(0.38, 0.06) if self.rng.random() < 0.35 else self.rng.random()
        saturation, value = self.rng.uniform(least_saturation, 1), self.rng.uniform(50, 240)
        return colorsys.hsv_to_rgb(hue % 1, saturation, value)

    def _cloth(self, size: tuple[int, int]) -> Pixels:
        rng, kind = self.rng, self.rng.random()
        if kind < 0.2 and self.art.woods:
            wood = np.rot90(pick(self.art.woods, rng), pick(range(4), rng))[rng.integers(500) :]
            canvas = cv2.convertScaleAbs(cv2.resize(wood, size), alpha=rng.uniform(0.8, 2.2))
        else:
            colour = (rng.uniform(130, 245),) * 3 if kind < 0.4 else self._colour()
            folds = 1 + rng.normal(0, rng.uniform(0, 0.12), (*rng.integers(3, 30, 2), 1))
            canvas = cv2.resize(
                np.clip(folds * colour, 0, 255).astype(np.uint8), size, interpolation=cv2.INTER_CUBIC
            )
        for _ in range(pick((0, 0, 3, 14), rng)):
            start, end = (rng.random((2, 2)) * size).astype(int).tolist()
            pick((cv2.line, cv2.rectangle), rng)(canvas, start, end, self._colour(), int(rng.integers(1, 14)))
        for _ in range(pick((0, 0, 2, 8), rng)):  # things lying about, and bright patches
            centre, axes = (rng.random(2) * size).astype(int).tolist(), rng.integers(6, 70, 2).tolist()
            cv2.ellipse(canvas, centre, axes, rng.uniform(0, 180), 0, 360, self._colour(), -1, cv2.LINE_AA)
        weave = rng.integers(0, rng.integers(1, 40), (*rng.integers(90, 300, 2),), np.uint8)
        return cv2.subtract(canvas, cv2.resize(cv2.cvtColor(weave, cv2.COLOR_GRAY2RGB), size))

    def _write(self, canvas: Pixels, tile_width: float) -> Label:
        """A caption's character or a logo: ink with no tile under it."""
        rng = self.rng
        mask = ink_mask(pick(self.art.drawn[pick((*TILES[:9], *TILES[Tile.EAST :], Tile.P1), rng)], rng))
        if rng.random() < 0.45:
            mask = cv2.resize(pick(self.art.glyphs("123456789ESWN" + OTHER_NAMES), rng), FACE_SIZE)
        extent = np.minimum(
            tile_width * rng.uniform(0.7, 1.8) * rng.uniform(0.9, 1.2, 2), min(canvas.shape[:2]) / 2
        )
        corner = rng.random(2) * (canvas.shape[1::-1] - extent)
        if rng.random() < 0.5:
            stamp(
                canvas,
                cv2.dilate(mask, np.ones((9, 9), np.uint8)),
                (*corner, *extent),
                pick((BLACK, WHITE), rng),
            )
        stamp(canvas, mask, (*corner, *extent), pick((WHITE, (250, 230, 40), self._colour()), rng))
        return Label(Kind.DECOY, corners_of(np.concatenate([corner, corner + extent])))
