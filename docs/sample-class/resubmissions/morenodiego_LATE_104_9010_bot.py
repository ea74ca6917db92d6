import json
import sys

for line in sys.stdin:
    ask = json.loads(line)
    if ask["type"] == "hello":
        print(json.dumps({"type": "ready", "mode": "pure"}), flush=True)
    elif ask["type"] == "decide":
        hold = ask["turn_total"] >= 25
        print(json.dumps({"id": ask["id"], "action": "hold" if hold else "roll"}), flush=True)
