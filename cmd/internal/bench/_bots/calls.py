# The least that asking a Python function can cost: prints how many calls a second a bare loop makes.
import runpy
import sys
import time
from typing import Callable

choose: Callable[..., str] = runpy.run_path(sys.argv[1], {"HOLD": "hold", "ROLL": "roll"})["choose"]


def calls_a_second() -> float:
    positions = [(i % 70, 7 * i % 100, 2 + i % 24, 1 + i % 6) for i in range(10_000)]
    calls, began = 0, time.perf_counter()
    while time.perf_counter() - began < 1:
        for my_score, opponent_score, turn_total, rolls in positions:
            choose(my_score, opponent_score, turn_total, 100, rolls)
        calls += len(positions)
    return calls / (time.perf_counter() - began)


print(calls_a_second())
