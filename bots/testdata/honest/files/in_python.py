import json
import sys


def holds(ask, target):
    score, total, best = ask["score"], ask["turn_total"], max(ask["opponents"])
    if "turns_after" in ask:
        return score + total > best
    if score + total >= target:
        return True
    return max(score, best) < target - 31 and total >= max(19, best - score - 14)


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        target = message["rules"]["target"]
        print(json.dumps({"type": "ready", "mode": "pure"}), flush=True)
    elif message["type"] == "decide":
        action = "hold" if holds(message, target) else "roll"
        print(json.dumps({"id": message["id"], "action": action}), flush=True)
