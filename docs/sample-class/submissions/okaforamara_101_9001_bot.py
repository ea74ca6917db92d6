import json
import sys

for line in sys.stdin:
    ask = json.loads(line)
    if ask["type"] == "hello":
        print(json.dumps({"type": "ready", "mode": "pure"}), flush=True)
    elif ask["type"] == "decide":
        hold = max(ask["opponents"]) < 75 and ask["turn_total"] >= 23
        print(json.dumps({"id": ask["id"], "action": "hold" if hold else "roll"}), flush=True)
