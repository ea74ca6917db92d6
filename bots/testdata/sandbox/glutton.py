"""Takes too much of what its file is named after, but always a bounded amount."""
import json
import os
import sys
import tempfile
import threading
import time

MIB = 1 << 20
kept = []


def scratch(name):
    return os.path.join(os.environ["TMPDIR"], f"{name}-{os.getpid()}")


def fill(file, size):
    for _ in range(size):
        file.write(bytes(MIB))
    file.flush()


def memory():
    kept.append(b"x" * (80 * MIB))


def memory_freed():
    memory()
    kept.clear()


def threads():
    for _ in range(70):
        threading.Thread(target=time.sleep, args=(300,), daemon=True).start()


def open_files():
    kept.extend(open(os.devnull) for _ in range(140))


def open_files_past_the_kernels_limit():
    kept.extend(open(os.devnull) for _ in range(300))


def scratch_bytes():
    for name in "ab":
        with open(scratch(name), "wb") as file:
            fill(file, 33)


def scratch_deleted():
    kept.append(tempfile.TemporaryFile())
    fill(kept[0], 66)


def scratch_files():
    for n in range(1010):
        open(scratch(n), "w").close()


def modest():
    kept.append(b"x" * (8 * MIB))
    kept.extend(open(scratch(n), "wb") for n in range(100))
    fill(kept[1], 8)
    for _ in range(50):
        threading.Thread(target=time.sleep, args=(300,), daemon=True).start()


def await_the_arena():
    """Waits to be measured, unless nothing confines it."""
    for _ in range(6000):
        if "ORGANISERS_TOKEN" in os.environ:
            return
        time.sleep(0.01)


name = os.path.basename(__file__)[:-3]
take = globals()[name.removeprefix("late_")]
games = set()
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        if not name.startswith("late_"):
            take()
        print('{"type":"ready"}', flush=True)
    elif message["type"] == "decide":
        games.add(message["game"])
        if name.startswith("late_") and len(games) == 2 and not kept:  # its trial is one game
            kept.append(take())
            await_the_arena()
        print(json.dumps({"id": message["id"], "action": "hold"}), flush=True)
