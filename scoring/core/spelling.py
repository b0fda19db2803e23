"""Rewrites tiles that are typed as Chinese names or as Unicode tile characters."""

import re

from sikwu.scoring.core.tiles import TILES, Tile

# Unicode's order from U+1F000, which has the dragons reversed and bamboo before chrysanthemum.
_UNICODE_ORDER = [27, 28, 29, 30, 33, 32, 31, *range(9), *range(18, 27), *range(9, 18), 34, 35, 37, 36]
UNICODE = {TILES[tile]: chr(0x1F000 + place) for place, tile in enumerate([*_UNICODE_ORDER, *range(38, 42)])}

_WHOLE_NAMES = {
    Tile.S1: "幺雞 幺鸡 么雞 么鸡",
    Tile.EAST: "東風 东风 東 东",
    Tile.SOUTH: "南風 南风 南",
    Tile.WEST: "西風 西风 西",
    Tile.NORTH: "北風 北风 北",
    Tile.WHITE: "白板 白",
    Tile.GREEN: "發財 发财 青發 青发 發 发 発",
    Tile.RED: "紅中 红中 中",
    **dict(zip(TILES[Tile.PLUM :], ("梅", "蘭 兰", "菊", "竹", "春", "夏", "秋", "冬"), strict=True)),
}
_PARTS: dict[object, str] = {
    **dict(
        enumerate(
            (
                "一 壹 幺 么",
                "二 貳 贰 兩 两",
                "三 參 叁",
                "四 肆",
                "五 伍",
                "六 陸 陆",
                "七 柒",
                "八 捌",
                "九 玖",
            ),
            1,
        )
    ),
    "m": "萬子 万子 萬 万",
    "p": "筒子 餅子 饼子 筒 餅 饼 同",
    "s": "索子 條子 条子 索 條 条",
    "x": "\U0001f02b",
}
# The space keeps a stray digit from joining the tile after it.
_CODES = {
    **{name: f" {tile}" for tile in TILES for name in (UNICODE[tile], *_WHOLE_NAMES.get(tile, "").split())},
    **{name: str(code) for code, names in _PARTS.items() for name in names.split()},
}
_NAME = re.compile("|".join(sorted(_CODES, key=len, reverse=True)))


def respelled(text: str) -> str:
    return text if text.isascii() else _NAME.sub(lambda name: _CODES[name[0]], text)
