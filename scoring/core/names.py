"""Words in English and in Chinese, which is written once, in traditional characters."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

_TRADITIONAL = (
    "么來個兩別則問單國寶對廣張應搶撈擺數於時東槓沒湊滿漢無燈獨現環發種約組結綠羅聽莊華蓮規計詢"
    "貫贏這連釣銃錢長門開閒雙雞頂順須額風馬點龍詐賠響"
)
_SIMPLIFIED = (
    "幺来个两别则问单国宝对广张应抢捞摆数于时东杠没凑满汉无灯独现环发种约组结绿罗听庄华莲规计询"
    "贯赢这连钓铳钱长门开闲双鸡顶顺须额风马点龙诈赔响"
)
_SIMPLIFY = str.maketrans(_TRADITIONAL, _SIMPLIFIED)


class Text(NamedTuple):
    en: str
    zh: str

    @property
    def zh_hans(self) -> str:
        return _simplified(self.zh)


@lru_cache(1024)
def _simplified(traditional: str) -> str:
    return traditional.translate(_SIMPLIFY)


def number_word(number: int) -> Text:
    words = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
    return Text(words[number], "零一二三四五六七八九"[number])


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest of the known names."""
    nearest = get_close_matches(typed[:60], list(known), 1, 0)
    return f"Did you mean {nearest[0]!r}?"
