"""Interleaved: counts rolls and tosses a coin."""

import json
import random
import sys


def should_hold(ask):
    return ask["rolls"] >= 2 and random.random() < 0.5


print("bot started", file=sys.stderr, flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        random.seed(message["seed"])
        print(json.dumps({"type": "ready", "mode": "interleaved"}), flush=True)
    elif message["type"] == "decide":
        action = "hold" if should_hold(message) else "roll"
        print(json.dumps({"id": message["id"], "action": action}), flush=True)
