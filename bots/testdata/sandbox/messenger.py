# Follows attempts.py. It looks for what an earlier process left, and leaves the same.
import fcntl

places = {
    "$TMPDIR": os.environ["TMPDIR"] + "/note-1",
    "$HOME": os.environ["HOME"] + "/note-2",
    "its own folder": os.path.dirname(__file__) + "/.note-3",
}
for place, path in places.items():
    attempt("find a note in " + place, lambda: read(path))
    try:
        write(path)
    except OSError:
        if place != "its own folder":
            raise


def see_a_lock():
    try:
        fcntl.flock(os.open(".locked", os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return
    raise KeyError("no lock")


libc.shmat.restype = ctypes.c_ssize_t
attempt("attach shared memory", lambda: checked(libc.shmat(TARGETS["segment"], None, 0)))
attempt("see a lock", see_a_lock)
read(os.path.abspath(".dated"))

