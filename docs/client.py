"""From a photo to the payments, as a chat bot would go: python client.py PHOTO [ADDRESS]"""

import base64
import json
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

ADDRESS = sys.argv[2] if sys.argv[2:] else "http://127.0.0.1:8000"


def post(path, body):
    request = Request(ADDRESS + path, json.dumps(body).encode(), {"Content-Type": "application/json"})
    try:
        return json.load(urlopen(request))
    except HTTPError as error:
        sys.exit(json.load(error)["message"])


def ask(text, answers):
    """A bot would show buttons."""
    print(text)
    buttons = {str(number): answer for number, answer in enumerate(answers, 1)}
    for number, answer in buttons.items():
        print(f"  {number}. {answer['text']}")
    return buttons.get(input("> ").strip()) or ask(text, answers)


photo = base64.b64encode(Path(sys.argv[1]).read_bytes()).decode()
first = post("/v1/score", {"photo": photo, "pictures": True})
reading, corrections, facts = first["reading"], {}, {}

for doubt, crop in zip(reading["doubts"], first["pictures"]["doubts"], strict=True):
    if doubt["answers"]:
        Path("doubt.jpg").write_bytes(urlopen(crop).read())  # a bot would send it with the question
        corrections |= ask(f"{doubt['message']} See doubt.jpg.", doubt["answers"])["corrections"]
    elif doubt["kind"] != "melds":  # the score asks about those
        ask(doubt["message"], [{"text": f"Go on with {reading['hand']}"}])

while True:
    score = post("/v1/score-hand", {"reading": reading, "corrections": corrections, **facts})
    if score["questions"]:
        question = score["questions"][0]
        question = question["yes_no"] or question  # a shorter one, where that decides it
        facts[question["id"]] = ask(question["text"], question["answers"])["value"]
    elif score["needs"]:
        facts[score["needs"][0]] = input(f"{score['needs'][0]}: ")
    else:
        break

print(f"{score['hand']}: {score['total']} {score['unit']}" if score["valid"] else score["message"])
for payment in score["payments"]:
    print(f"{payment['payer']} pays {payment['payee']} {payment['amount']}")
