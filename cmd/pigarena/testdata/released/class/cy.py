"""Crashes in a few games."""

import json
import sys


def should_hold(ask):
    if ask["turn_total"] == 7 and ask["score"] == 12:
        raise ValueError("seven is unlucky")
    return ask["turn_total"] >= 9


print("bot started", file=sys.stderr, flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"type": "ready", "mode": "interleaved"}), flush=True)
    elif message["type"] == "decide":
        action = "hold" if should_hold(message) else "roll"
        print(json.dumps({"id": message["id"], "action": action}), flush=True)
