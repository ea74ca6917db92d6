"""Pure: holds later when behind."""

import json
import sys


def should_hold(ask):
    if "turns_after" in ask:
        return ask["score"] + ask["turn_total"] > max(ask["opponents"]) + 2 * ask["turns_after"]
    return ask["turn_total"] >= (12 if ask["opponents"][0] > ask["score"] else 8)


print("bot started", file=sys.stderr, flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"type": "ready", "mode": "pure"}), flush=True)
    elif message["type"] == "decide":
        action = "hold" if should_hold(message) else "roll"
        print(json.dumps({"id": message["id"], "action": action}), flush=True)
