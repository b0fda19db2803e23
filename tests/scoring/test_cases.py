import json

from sikwu.scoring import score


def test_every_case(shared):
    cases = [*map(json.loads, (shared / "scoring" / "cases.jsonl").read_text("utf-8").splitlines())]
    assert {case["rules"] for case in cases} == {"hong-kong", "guangdong", "classical"}
    for case in cases:
        result = score(case["hand"], case["rules"], **case["context"])
        found = vars(result) | {"patterns": sorted(pattern.id for pattern in result.patterns)}
        assert {key: found[key] for key in case["expect"]} == case["expect"], case
        assert not result.questions, case
