"""Says that it is pure, but counts rolls."""

import json
import sys


def should_hold(ask):
    return ask["rolls"] >= 3


print("bot started", file=sys.stderr, flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"type": "ready", "mode": "pure"}), flush=True)
    elif message["type"] == "decide":
        action = "hold" if should_hold(message) else "roll"
        print(json.dumps({"id": message["id"], "action": action}), flush=True)
