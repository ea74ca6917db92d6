"""The start of a bot that tries things, and reports each on stderr."""
import ctypes
import os
import sys

SITE = "@SITE@"
libc = ctypes.CDLL(None, use_errno=True)


def attempt(name, action):
    try:
        action()
        verdict = "did"
    except (OSError, KeyError):
        verdict = "could not"
    os.write(2, f"{verdict}: {name}\n".encode())


def checked(result):
    if result == -1:
        raise OSError(ctypes.get_errno(), "refused")
    return result


def read(path):
    with open(os.path.join(SITE, path), "rb") as file:
        return file.read(1)


def write(path):
    with open(os.path.join(SITE, path), "a") as file:
        file.write("#")

