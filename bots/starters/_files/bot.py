"""A Pig bot. Edit choose(), then try it with: pigarena check bot.py"""

import json
import os
import random
import sys
import time

ROLL = "roll"
HOLD = "hold"

# "pure" promises that the same scores and turn total always get the same choice.
# Change it to "interleaved" if choose() uses random or rolls, and to
# "sequential" if it remembers anything from one call to the next.
MODE = "pure"


def choose(my_score: int, opponent_score: int, turn_total: int, goal: int, rolls: int) -> str:
    """Return ROLL to roll again, or HOLD to bank the turn total.

    my_score        the points that you have banked
    opponent_score  the points that the best opponent has banked
    turn_total      this turn's points, which you lose if you pig out
    goal            the score that you need to win, usually 100
    rolls           how many times you have rolled in this turn

    It is safe to print() here.
    """
    if turn_total >= 10 or my_score + turn_total >= goal:
        return HOLD
    return ROLL


# ---- The rest talks to the arena. You need not change it. ----


def main() -> None:
    arena = sys.stdout
    sys.stdout = sys.stderr  # so that print() cannot disturb the arena
    sys.stdin = open(os.devnull)  # nor input() take its messages
    spelled = {ROLL: '"roll"', HOLD: '"hold"'}
    target, unread = 100, b""
    while True:
        received = os.read(0, 1 << 16)
        if not received:
            return
        *lines, unread = (unread + received).split(b"\n")
        replies, flushed = [], time.monotonic()
        # One call for many lines is several times faster than one for each.
        for message in json.loads(b"[" + b",".join(filter(bytes.strip, lines)) + b"]"):
            kind = message.get("type")
            if kind == "decide":
                best = max(message["opponents"])
                goal = best + 1 if best >= target else target
                action = choose(message["score"], best, message["turn_total"], goal, message["rolls"])
                if best >= target and message["score"] + message["turn_total"] <= best:
                    action = ROLL  # behind in a final round, holding can only lose
                text = spelled[action] if action in (ROLL, HOLD) else json.dumps(action, default=str)
                replies.append(f'{{"id":{message["id"]},"action":{text}}}\n')
                if time.monotonic() - flushed > 0.025:  # a slow bot must not look silent
                    print("".join(replies), end="", file=arena, flush=True)
                    replies, flushed = [], time.monotonic()
            elif kind == "hello":
                target = message["rules"]["target"]
                random.seed(message["seed"])
                replies.append(json.dumps({"type": "ready", "mode": MODE}) + "\n")
        print("".join(replies), end="", file=arena, flush=True)


if __name__ == "__main__":
    main()
