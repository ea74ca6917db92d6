"""Crashes so often that it forfeits whole batches."""

import json
import sys


def should_hold(ask):
    if ask["score"] > 0 and ask["turn_total"] == 6:
        sys.exit(1)
    return ask["turn_total"] >= 8


print("bot started", file=sys.stderr, flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"type": "ready", "mode": "interleaved"}), flush=True)
    elif message["type"] == "decide":
        action = "hold" if should_hold(message) else "roll"
        print(json.dumps({"id": message["id"], "action": action}), flush=True)
