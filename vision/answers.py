"""The few short answers that would settle a doubt, for a program to offer as buttons."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from sikwu.scoring import InputError
from sikwu.scoring.core.names import Text
from sikwu.scoring.core.notation import face_counts, parse_tile
from sikwu.scoring.core.tile_names import tile_names
from sikwu.vision.corrections import corrected
from sikwu.vision.reading import FACE_DOWN, Doubt, DoubtAnswer, DoubtKind, Reading, Role

Corrections = dict[int, str | None]

_MOST_ANSWERS = 4
_AS_READ = Text("Right as it is", "沒有錯", "このまま")
_WITH = Text("With {}", "加上{}", "{}を入れる")
_WITHOUT = Text("Without {}", "不要{}", "{}を除く")
_INSTEAD = Text("{} in place of {}", "是{}，不是{}", "{1}ではなく{0}")


def with_answers(reading: Reading) -> Reading:
    doubts = (replace(doubt, answers=_answers(reading, doubt)) for doubt in reading.doubts)
    return replace(reading, doubts=tuple(doubts))


def _answers(reading: Reading, doubt: Doubt) -> tuple[DoubtAnswer, ...]:
    """None for the melds, which the score asks about, or for what only another photo can show."""
    found: list[tuple[Text, Corrections]] = []
    if doubt.kind is DoubtKind.FACE and len(doubt.tiles) == 1:
        [place] = doubt.tiles
        faces = dict.fromkeys([reading.tiles[place].tile, *doubt.alternatives])
        found = [(tile_names([face]), {place: face}) for face in faces]
    elif doubt.kind in (DoubtKind.MEMBERSHIP, DoubtKind.TILE_COUNT):
        others = [*_other_hands(reading, doubt)]
        found = [(_AS_READ, {}), *others] if others else []
    return tuple(DoubtAnswer(*text.translations, changes) for text, changes in found[:_MOST_ANSWERS])


def _other_hands(reading: Reading, doubt: Doubt) -> Iterator[tuple[Text, Corrections]]:
    """Those of the doubt's alternatives that adding or leaving out its tiles can give."""
    read, offered = face_counts(reading.hand), list[Corrections]()
    for other in doubt.alternatives:
        wanted, changes = face_counts(other), Corrections()
        fewer, more = read - wanted, wanted - read
        for place in doubt.tiles:
            tile = reading.tiles[place]
            face = tile.tile if tile.tile == FACE_DOWN else str(parse_tile(tile.tile))
            if (left := more if tile.role is Role.IGNORED else fewer)[face] > 0:
                left[face] -= 1
                changes[place] = tile.tile if left is more else None
        with suppress(InputError):
            if changes and changes not in offered and face_counts(corrected(reading, changes).hand) == wanted:
                offered.append(changes)
                yield _worded(reading, changes), changes


def _worded(reading: Reading, changes: Corrections) -> Text:
    more = [code for code in changes.values() if code]
    fewer = [reading.tiles[place].tile for place, code in changes.items() if not code]
    words = _INSTEAD if more and fewer else _WITH if more else _WITHOUT
    names = [tile_names(codes) for codes in (more, fewer) if codes]
    return Text(*(form.format(*filling) for form, *filling in zip(words, *names, strict=True)))
