"""`sikwu site`."""

from pathlib import Path

from sikwu.api.cli.terminal import say
from sikwu.api.site.build import build
from sikwu.scoring import load_house_rules


def write_site(out: Path, house_rules: Path | None, models: Path | None) -> None:
    house = load_house_rules(house_rules) if house_rules else None
    built = build(out, house, models, lambda step: say(f"{step}...", stderr=True))
    say(f"Wrote release {built.release} to {out}. A phone downloads {built.download / 1e6:.1f} MB, once.")
    say("Put the folder on any static host with HTTPS, and open its address on the phone.")
