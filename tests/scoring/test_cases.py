import json

from sikwu.scoring import score


def test_every_hong_kong_case(shared):
    cases = map(json.loads, (shared / "scoring" / "cases.jsonl").read_text("utf-8").splitlines())
    cases = [case for case in cases if case["rules"] == "hong-kong"]
    assert cases
    for case in cases:
        result = score(case["hand"], case["rules"], **case["context"])
        found = vars(result) | {"patterns": sorted(pattern.id for pattern in result.patterns)}
        assert {key: found[key] for key in case["expect"]} == case["expect"], case
        assert not result.questions, case
