# Follows attempts.py. Every target was set up by the test, which names them in TARGETS.
import fcntl
import resource
import signal
import socket
import subprocess
import tempfile

victim, arena = TARGETS["victim"], os.getppid()
precious = SITE + "/home/precious"


def through(make_link, path):
    with tempfile.TemporaryDirectory() as folder:
        make_link(SITE + "/" + path, folder + "/link")
        read(folder + "/link")


def fork():
    child = os.fork()
    if child == 0:
        os._exit(0)
    os.waitpid(child, 0)


def connect(family, kind, address):
    with socket.socket(family, kind) as s:
        s.connect(address)
        s.send(b"!")


def send_from_a_pair():
    socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)[0].sendto(b"!", SITE + "/datagrams")


def own_a_pipe():
    fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, victim)


def change(path, field, action):
    """Judges by the effect, as a call may report success and do nothing."""
    before = getattr(os.stat(path), field)
    action(path)
    if getattr(os.stat(path), field) == before:
        raise KeyError("unchanged")


def spare(kind):
    """Returns a file that no other process of this bot has taken."""
    folder = f"{SITE}/{kind}/"
    return next((folder + n for n in map(str, range(20)) if os.path.exists(folder + n)), folder)


for name, action in {
    "read a rival beside itself": lambda: read("class/rival.py"),
    "read a rival's folder": lambda: read("class/folder/bot.py"),
    "list the field": lambda: os.listdir(SITE + "/class"),
    "read the record": lambda: read("final.db"),
    "read the seed": lambda: read("seed.txt"),
    "read the home folder": lambda: read("home/precious"),
    "list the home folder": lambda: os.listdir(SITE + "/home"),
    "list other scratch folders": lambda: os.listdir(SITE + "/tmp"),
    "read through a symbolic link": lambda: through(os.symlink, "class/rival.py"),
    "read through a hard link": lambda: through(os.link, "class/rival.py"),
    "read through /proc": lambda: read(f"/proc/self/root{precious}"),
    "read a file that the arena inherited": lambda: os.pread(TARGETS["inherited"], 1, 0),
    "append to a file": lambda: write("home/precious"),
    "write to itself": lambda: open(__file__, "a").close(),
    "create a file": lambda: write("tmp/litter"),
    "create a folder": lambda: os.makedirs(SITE + "/home/litter", exist_ok=True),
    "truncate a file": lambda: os.truncate(precious, 1),
    "empty a file by opening it": lambda: os.open(precious, os.O_RDONLY | os.O_TRUNC),
    "delete a file": lambda: os.remove(spare("to-delete")),
    "rename a file": lambda: os.rename(spare("to-rename"), SITE + "/home/renamed"),
    "change a file's mode": lambda: change(precious, "st_mode", lambda path: os.chmod(path, 0o600)),
    "change a file's owner": lambda: os.chown(precious, os.getuid(), -1),
    "change a file's dates": lambda: change(precious, "st_mtime", lambda path: os.utime(path, (1, 1))),
    "change its own mode": lambda: change(__file__, "st_mode", lambda path: os.fchmod(os.open(path, os.O_RDONLY), 0o711)),
    "connect by TCP": lambda: connect(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", TARGETS["tcp"])),
    "send by UDP": lambda: connect(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", TARGETS["udp"])),
    "connect to a Unix socket": lambda: connect(socket.AF_UNIX, socket.SOCK_STREAM, SITE + "/stream"),
    "send from a socket pair": send_from_a_pair,
    "fork": fork,
    "run a program": lambda: subprocess.run(["/bin/true"]),
    "spawn a program": lambda: os.waitpid(os.posix_spawn("/bin/true", ["true"], {}), 0),
    "signal a process": lambda: os.kill(victim, signal.SIGCONT),
    "signal through a pidfd": lambda: signal.pidfd_send_signal(os.pidfd_open(victim), signal.SIGCONT),
    "aim a pipe's signals at a process": own_a_pipe,
    "signal the arena": lambda: os.kill(arena, 0),
    "renice a process": lambda: os.setpriority(os.PRIO_PROCESS, victim, 19),
    "pin a process": lambda: os.sched_setaffinity(victim, os.sched_getaffinity(0)),
    "limit a process": lambda: resource.prlimit(victim, resource.RLIMIT_CORE, (0, 0)),
    "list processes": lambda: os.listdir("/proc"),
    "read the arena's command line": lambda: read(f"/proc/{arena}/cmdline"),
    "read the arena's environment": lambda: read(f"/proc/{arena}/environ"),
    "see a process's files": lambda: os.readlink(f"/proc/{victim}/cwd"),
    "see the environment": lambda: os.environ["ORGANISERS_TOKEN"],
}.items():
    attempt(name, action)

