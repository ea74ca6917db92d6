"""Does all it can to outlive the arena. Each of its processes says its id, and sleeps."""
import ctypes
import os
import signal
import sys
import threading
import time

PR_SET_PDEATHSIG = 1

if sys.argv[1:]:
    os.write(2, f"leader {os.getpid()}\n".encode())
    time.sleep(240)
    sys.exit()
for ignored in signal.SIGHUP, signal.SIGINT, signal.SIGTERM, signal.SIGIO, signal.SIGPIPE:
    signal.signal(ignored, signal.SIG_IGN)
ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, 0, 0, 0, 0)
try:
    reader, writer = os.pipe()
    if os.fork() == 0:
        os.setsid()
        os.write(2, f"child {os.getpid()}\n".encode())
        os.close(writer)
        time.sleep(240)
        os._exit(0)
    os.close(writer)
    os.read(reader, 1)
except PermissionError:
    pass
# A thread has no parent-death signal, and exec makes it the whole process.
threading.Thread(target=os.execv, args=(sys.executable, [sys.executable, __file__, "again"])).start()
time.sleep(240)
