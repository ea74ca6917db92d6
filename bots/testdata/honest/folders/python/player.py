import json
import sys

from strategy import holds

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        target = message["rules"]["target"]
        print(json.dumps({"type": "ready", "mode": "pure"}), flush=True)
    elif message["type"] == "decide":
        action = "hold" if holds(message, target) else "roll"
        print(json.dumps({"id": message["id"], "action": action}), flush=True)
