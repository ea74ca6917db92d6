"""Sequential: what it has seen of all turns so far sets its limit."""

import json
import sys

pips = 0


def should_hold(ask):
    return ask["turn_total"] >= 6 + pips % 11


print("bot started", file=sys.stderr, flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"type": "ready", "mode": "sequential"}), flush=True)
    elif message["type"] == "decide":
        action = "hold" if should_hold(message) else "roll"
        print(json.dumps({"id": message["id"], "action": action}), flush=True)
    elif message["type"] == "turn_end":
        pips += sum(map(sum, message["dice"])) + message["seat"]
