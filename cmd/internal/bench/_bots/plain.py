# Holds at 20, with the loop that anybody would write first.
import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"type": "ready", "mode": "interleaved"}), flush=True)
    elif message["type"] == "decide":
        action = "hold" if message["turn_total"] >= 20 else "roll"
        print(json.dumps({"id": message["id"], "action": action}), flush=True)
