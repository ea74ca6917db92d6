"""Starts a Python bot: loop.py ROOT ENTRY [FUNCTION]. With a function, this is its protocol loop."""

import builtins
import os
import random
import site
import sys
import time
from _json import encode_basestring_ascii as quote, make_scanner  # json itself would add half to each start
from itertools import repeat
from types import SimpleNamespace

NAMES = ("my_score", "opponent_score", "turn_total", "goal", "rolls", "opponents", "turns_after", "rules")
OURS = __file__
root, entry, function_name = (sys.argv[1:] + [""])[:3]
# By name, the error that may have kept it from being defined.
skipped = {}
set_seed = random.seed


scan = make_scanner(SimpleNamespace(
    strict=True, object_hook=None, object_pairs_hook=None, parse_float=float, parse_int=int, parse_constant=float))


def receive(lines: object) -> "dict | None":
    message = scan(lines.readline().decode() or "null", 0)[0]
    if message and "packed" in message:  # which only this loop is sent: the columns in a row, a byte to a number
        data, count = bytes.fromhex(message["packed"]), message["count"]
        score, turn_total, rolls, *opponents = (data[start : start + count] for start in range(0, len(data), count))
        message.update(score=score, turn_total=turn_total, rolls=rolls, opponents=opponents)
    return message


def trace(error: BaseException) -> str:
    """Words an error as Python would, without the frames of this file."""
    import traceback

    if isinstance(error, NameError):
        error = skipped.get(getattr(error, "name", None), error)
    summary = part = traceback.TracebackException.from_exception(error)
    while part:
        part.stack[:] = [f for f in part.stack if f.filename != OURS and not f.filename.startswith("<frozen")]
        part = part.__cause__ or part.__context__
    return "".join(summary.format())


class LateSite:
    """Sets up installed packages at the first import that needs one. Their hooks can take longer than a bot's table."""

    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> object:
        from importlib.util import find_spec

        sys.meta_path.remove(cls)
        site.main()
        return None if path else find_spec(name)


def new_module(name: str) -> dict:
    module = sys.modules[name] = type(sys)(name)
    return vars(module)


def find_package(source: str) -> str:
    """Makes the bot's files importable, and returns the name of the package that the entry is in."""
    home = top = os.path.dirname(entry)
    if not root:
        return ""
    while top != root and (top == home or os.path.exists(os.path.join(top, "__init__.py"))):
        top = os.path.dirname(top)
    sys.path[:0] = [home]
    sys.path += [top, root]
    package = "" if top == home else os.path.relpath(home, top).replace(os.sep, ".")
    if top == root and (not package or os.path.exists(os.path.join(root, "__init__.py"))):
        # The folder itself may be the package, under a name that it lost when it was handed in.
        new_module("_bot")["__path__"] = [root]
        for words in map(str.split, source.splitlines()):
            if words[:1] in (["from"], ["import"]) and len(words) > 1:
                outer, inner = (words[1].split(".") + words[3:4] + [""])[:2]
                if outer and os.path.exists(os.path.join(root, inner.rstrip(",") + ".py")):
                    from importlib.util import find_spec

                    if outer not in sys.modules and not find_spec(outer):
                        new_module(outer)["__path__"] = [root]
        package = ("_bot." + package).rstrip(".")
    return package


def cells_of(notebook: bytes) -> "list[tuple[str, str]]":
    """Returns each code cell's name and its Python, with magics blanked."""
    import json
    import linecache
    import re

    cells = []
    for number, cell in enumerate(json.loads(notebook)["cells"], 1):
        name, text = f"{entry}, cell {number}", "".join(cell.get("source", ""))
        if cell["cell_type"] != "code" or re.match(r"\s*%%(?!time|capture|writefile|file)", text):
            continue
        linecache.cache[name] = (len(text), None, text.splitlines(True), name)
        try:
            compile(text, name, "exec")
        except SyntaxError:
            text = re.sub(r"(?m)^([ \t]*)(?:(?:\w+ *= *)?[%!].*|[\w.]+\?+ *$|\?.*)", r"\1pass", text)
        cells.append((name, text))
    return cells


def run_cell(name: str, text: str, bot: dict) -> None:
    """Runs each statement that can be run, so that a plot or a test does not keep a function from playing."""
    import ast
    import dis

    try:
        body = ast.parse(text, name).body
        parts = [body] if "__future__" in text else [[statement] for statement in body]
        steps = [compile(ast.Module(part, []), name, "exec", dont_inherit=True) for part in parts]
    except SyntaxError as error:
        if "def " + function_name in text:
            raise error.with_traceback(None)
        sys.stderr.write(trace(error.with_traceback(None)))
        return
    for step in steps:
        try:
            exec(step, bot)
        except BaseException as error:
            unset = [part.argval for part in dis.get_instructions(step) if part.opname == "STORE_NAME"]
            if function_name in unset:
                raise
            sys.stderr.write(trace(error))
            skipped.update(dict.fromkeys(unset, skipped.get(getattr(error, "name", None), error)))


def load() -> dict:
    """Runs the bot's code, and returns its globals."""
    with open(entry, "rb") as file:
        source = file.read()
    is_notebook, package = entry.lower().endswith(".ipynb"), find_package(source.decode("latin-1"))
    stem = os.path.splitext(os.path.basename(entry))[0]
    is_taken = stem in sys.modules or stem == "__main__" or not root
    bot = new_module("__main__" if not function_name else "_bot_" + stem if is_taken else stem)
    bot.update(__file__=entry, __package__=package)
    vars(builtins).update(ROLL="roll", HOLD="hold")
    sys.argv[:] = [entry]
    for name, text in cells_of(source) if is_notebook else [(entry, source)]:
        if is_notebook and function_name:
            run_cell(name, text, bot)
            continue
        code = compile(text, name, "exec", dont_inherit=True)
        try:
            exec(code, bot)
        except (EOFError, SystemExit) as error:
            if function_name not in bot:  # else it is only a test at the end of the file
                raise
            sys.stderr.write(trace(error))
            skipped.update(dict.fromkeys(code.co_names, error))
    return bot


def plan(function: object) -> "tuple[object, list[str], dict]":
    """Returns the function to call by position, what each position gets, and what ready says of that."""
    inner = function
    while hasattr(inner, "__wrapped__"):
        inner = inner.__wrapped__
    for cell in getattr(inner, "__closure__", None) or ():  # behind a decorator that does not say what it wraps
        if inner.__name__ != function_name and getattr(cell.cell_contents, "__name__", "") == function_name:
            inner = cell.cell_contents
    code = inner.__code__
    count = code.co_argcount
    names = code.co_varnames[: count + code.co_kwonlyargcount]
    optional = {*names[count - len(inner.__defaults__ or ()) : count], *(inner.__kwdefaults__ or ())}
    spellings = {name.replace("_", ""): name for name in NAMES}
    known = {name: spellings.get(name.lower().replace("_", "")) for name in names}
    gets = {name: known[name] for name in names if known[name] or name not in optional}
    if len(gets) > len(NAMES):
        sys.exit(f"TypeError: {function_name}() has too many parameters: the arena gives {', '.join(NAMES)}")
    ready = {"ignores": ["game"]}
    if not all(gets.values()):
        gets = dict(zip(gets, NAMES))
        ready["parameters"] = list(map(list, gets.items()))
    elif not gets and code.co_flags & 4:  # it takes *args
        return function, list(NAMES[:5]), ready
    if not any(function is not inner or reads(code, name) for name in gets if gets[name] == "rolls"):
        ready["ignores"].append("rolls")
    if tuple(gets) != names[: min(count, len(gets))]:
        return lambda *values: function(**dict(zip(gets, values))), list(gets.values()), ready
    return function, list(gets.values()), ready


def reads(code: object, name: str) -> bool:
    """Reports whether a function may look at one of its parameters."""
    import dis

    if name in code.co_cellvars or {"locals", "vars", "eval", "exec", "f_locals"} & set(code.co_names):
        return True
    values = [step.argval for step in dis.get_instructions(code) if "FAST" in step.opname]
    return any(value == name or (isinstance(value, tuple) and name in value) for value in values)


def seed_generators(bot: dict, seed: int) -> None:
    set_seed(seed)
    numpy = sys.modules.get("numpy.random")
    if numpy:
        numpy.seed(seed)
    for number, value in enumerate(list(bot.values()), 1):
        if isinstance(value, random.Random):
            value.seed(seed + (number << 32))
        elif numpy and isinstance(value, numpy.Generator):
            value.bit_generator.state = type(value.bit_generator)([seed, number]).state


def seed_unless_clock(a: object = None, version: int = 2) -> None:
    """Makes seed() and seed(time.time()), in any unit, do nothing, so that the bot's games can be played again."""
    now, units = time.time(), (1, 1e3, 1e6, 1e9)
    is_clock = isinstance(a, (int, float)) and any((now - 3600) * unit < a < (now + 1) * unit for unit in units)
    if a is not None and not is_clock:
        set_seed(a, version)


class Rules(dict):
    def __getattr__(self, name: str) -> object:
        if name not in self:
            raise AttributeError(f"the rules have {', '.join(self)}, but no {name}")
        return self[name]


def as_rules(value: object) -> object:
    """Lets the fields of house rules, too, be read either way."""
    if isinstance(value, dict):
        return Rules((key, as_rules(item)) for key, item in value.items())
    return [as_rules(item) for item in value] if isinstance(value, list) else value


def column(name: str, message: dict, rules: Rules) -> object:
    count = len(message["score"])
    if name in ("opponent_score", "goal"):
        opponents = message["opponents"]
        best = opponents[0] if len(opponents) == 1 else map(max, *opponents)
        if name == "opponent_score":
            return best
        return (max(rules.target, score + 1) for score in best) if rules.final_round else repeat(rules.target, count)
    if name == "opponents":
        return map(list, zip(*message["opponents"]))
    if name == "rules":
        return repeat(rules, count)
    return message.get("score" if name == "my_score" else name) or repeat(None, count)


def answer(calls: object, count: int, letters: dict) -> str:
    """Makes the calls, and returns the fields of the reply."""
    values, first = [], None
    while len(values) < count:
        try:
            values.extend(calls)
            if len(values) < count:
                raise RuntimeError(f"{function_name}() raised StopIteration")
        except BaseException as error:
            first = first or (len(values), error)
            values.append(...)
    try:
        return '"actions":"%s"' % "".join(map(letters.__getitem__, values))
    except (KeyError, TypeError):
        words = [value.strip().lower() if isinstance(value, str) else value for value in values]
    actions = [letters.get(word, "?") if type(word).__hash__ and not isinstance(word, tuple) else "?" for word in words]
    text, at = "".join(actions), "".join(actions).find("?")
    if at < 0:
        return '"actions":"%s"' % text
    letter, said = ("e", trace(first[1])[-2000:]) if first and first[0] == at else ("v", repr(values[at])[:100])
    return '"actions":"%s","errors":[%s]' % (text.replace("?", letter), quote(said))


def serve() -> None:
    sys.meta_path.append(LateSite)
    site.setquit()
    site.sethelper()
    lines, replies = open(os.dup(0), "rb", 1 << 16), open(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = open(2, "w", encoding="utf-8", errors="replace", closefd=False)  # buffered, as a bot may print a lot
    printed, hello = sys.stdout, receive(lines)
    set_seed(hello["seed"])
    random.seed = seed_unless_clock
    bot, rules = load(), as_rules(hello["rules"])
    seed_generators(bot, hello["seed"])
    if not callable(bot.get(function_name)):
        sys.exit(f"NameError: {function_name} is no function once the file has run")
    function, gets, ready = plan(bot[function_name])
    letters = {"roll": "r", "hold": "h"}
    if function_name != "choose":
        letters = dict(zip((True, False), "hr" if "hold" in function_name.lower() else "rh"))

    def reseeded(seed: int, *values: object) -> object:
        if seed:
            seed_generators(bot, seed)
        return function(*values)

    reply = '{"type":"ready","mode":"auto","bulk":true,"packed":true,%s' % repr(ready)[1:].replace("'", '"')
    while True:
        printed.flush()
        replies.write(reply.encode() + b"\n")
        replies.flush()
        message = receive(lines)
        if not message:
            os._exit(0)  # the bot's threads must not keep it alive
        count = len(message["score"])
        columns = [column(name, message, rules) for name in gets]
        if "reseed" in message or not gets:
            calls = map(reseeded, message.get("reseed") or repeat(0, count), *columns)
        else:
            calls = map(function, *columns)
        reply = '{"id":%d,%s}' % (message["id"], answer(calls, count, letters))


sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(OURS)]
try:
    serve() if function_name else load()
except (Exception, KeyboardInterrupt) as failure:
    sys.stdout.flush()
    sys.exit(trace(failure).rstrip())
