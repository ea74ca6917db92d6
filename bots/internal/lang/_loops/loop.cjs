// The protocol loop of a JavaScript function: loop.cjs ENTRY FUNCTION
"use strict";

const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

const [entry, name] = process.argv.splice(2);

/**
 * Repeats a read or a write that the pipe was not ready for.
 * @param {() => number} transfer
 */
function patiently(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (error.code === "EOF") return 0; // as Windows says it
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

const room = Buffer.alloc(1 << 16);
let unread = "";

/** Returns the next message, or null at the end of the input. */
function receive() {
  while (!unread.includes("\n")) {
    const size = patiently(() => fs.readSync(0, room));
    if (size === 0) return null;
    unread += room.latin1Slice(0, size);
  }
  const line = unread.slice(0, unread.indexOf("\n"));
  unread = unread.slice(line.length + 1);
  return JSON.parse(line);
}

/** @param {object} reply */
function send(reply) {
  for (let rest = Buffer.from(JSON.stringify(reply) + "\n"); rest.length > 0; ) {
    rest = rest.subarray(patiently(() => fs.writeSync(1, rest)));
  }
}

/**
 * Words an error without the frames of this file or of Node.
 * @param {unknown} error
 */
function trace(error) {
  const isOurs = (/** @type {string} */ line) =>
    /^\s+at /.test(line) && (line.includes(__filename) || /[ (]node:|\(<anonymous>\)/.test(line));
  const text = error instanceof Error ? String(error.stack) : `Error: ${name}() threw ${String(error)}`;
  return text.split("\n").filter((line) => !isOurs(line)).join("\n").slice(0, 2000);
}

let state = 0n;
Math.random = () => {
  state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
  return Number(state >> 11n) / 2 ** 53;
};

const imports = /^(\s*(?:import|export)\b(?:[^;"'()=]*\bfrom)?\s*)(["'])(.+?)\2/gm;

/**
 * Runs the bot's file, and returns its exports.
 * @param {string} source
 */
async function run(source) {
  const url = pathToFileURL(entry).href;
  // This comes first, as a test at the end of the file may never finish.
  const strict = /^\s*["']use strict["']/.test(source.replace(/\/\/.*|\/\*[^]*?\*\//g, "")) ? '"use strict";' : "";
  const hook = `${strict}globalThis.pigArenaFunction = () => typeof ${name} === "function" && ${name};`;
  if (entry.endsWith(".mjs") || /^\s*(import\s*[\w{*"']|export\s)/m.test(source)) {
    // A module that is no file cannot resolve what it imports.
    const resolve = (/** @type {string} */ wanted) =>
      Module.isBuiltin(wanted) ? wanted : pathToFileURL(Module.createRequire(entry).resolve(wanted)).href;
    const linked = source
      .replace(imports, (_, lead, __, wanted) => lead + JSON.stringify(resolve(wanted)))
      .replaceAll("import.meta.filename", JSON.stringify(entry))
      .replaceAll("import.meta.url", JSON.stringify(url))
      .replaceAll("import.meta.dirname", JSON.stringify(path.dirname(entry)));
    const all = await import("data:text/javascript," + encodeURIComponent(`${hook}${linked}\n//# sourceURL=${url}`));
    return all.default ?? all;
  }
  const bot = (require.cache[entry] = new Module(entry));
  Object.assign(bot, { filename: entry, paths: Module._nodeModulePaths(path.dirname(entry)) });
  bot._compile(hook + source, entry);
  return bot.exports;
}

/**
 * Finds a syntax error again in the file as it was written. That of a module comes without a place.
 * @param {Error} error
 * @param {string} source
 */
function located(error, source) {
  const script = source
    .replace(imports, (text) => text.replace(/.+/g, ""))
    .replace(/^export\b( default)?/gm, (text) => " ".repeat(text.length));
  try {
    new (require("node:vm").Script)(script, { filename: entry });
  } catch (again) {
    if (again.message === error.message) return again;
  }
  return error;
}

/** Returns the bot's function, whether it is exported or not, and its exports. */
async function load() {
  const source = fs.readFileSync(entry, "utf8").replace(/^\uFEFF/, "").replace(/^#!/, "//");
  const { exit } = process;
  const ended = new Error("process.exit() was called");
  process.exit = () => {
    throw ended;
  };
  // With nothing left to do, the file is waiting for somebody to type.
  const stuck = new Promise((resolve) => process.once("beforeExit", resolve));
  const exported = await Promise.race([run(source), stuck])
    .catch((error) => {
      if (error !== ended) throw error instanceof SyntaxError ? located(error, source) : error;
    })
    .finally(() => (process.exit = exit));
  const candidates = [globalThis.pigArenaFunction?.(), exported?.[name], exported];
  const found = candidates.find((value) => typeof value === "function" && !/^class\b/.test(String(value)));
  if (!found) throw new ReferenceError(`${name} must be a function at the top of the file, or exported`);
  return [found, exported];
}

/**
 * @param {unknown} value
 * @returns {string | undefined}
 */
function letterOf(value) {
  if (name === "choose") {
    const word = typeof value === "string" ? value.trim().toLowerCase() : "";
    return word === "roll" || word === "hold" ? word[0] : undefined;
  }
  if (typeof value !== "boolean" && value !== 0 && value !== 1) return undefined;
  return Boolean(value) === /hold/i.test(name) ? "h" : "r";
}

async function serve() {
  const { rules, seed } = receive();
  // So that printing cannot disturb the arena, nor a prompt take its messages.
  Object.defineProperty(process, "stdout", { get: () => process.stderr });
  Object.defineProperty(process, "stdin", { value: new (require("node:stream").Readable)({ read() {} }) });
  const { readFileSync } = fs;
  fs.readFileSync = (file, ...rest) => (file === 0 || file === "/dev/stdin" ? "" : readFileSync(file, ...rest));
  Module.syncBuiltinESMExports();
  const arena = { opponents: [], turnsAfter: null, rules };
  Object.assign(globalThis, { ROLL: "roll", HOLD: "hold", pigArena: arena });
  state = BigInt(seed);
  const [strategy, owner] = await load();
  state = BigInt(seed);
  const text = String(strategy);
  const parameters = /^[^(]*\(([\w\s,]*)\)/.exec(text)?.[1].split(",");
  // A parameter of the bot's own keeps its default.
  const isOwn = (/** @type {string} */ declared) => /=/.test(declared) && !/^[^=]*(goal|target|rolls)/i.test(declared);
  const [, , , ownFourth, ownFifth] = /^[^(]*\(([^)]*)/.exec(text)?.[1].split(",").map(isOwn) ?? [];
  const rolls = parameters?.[4]?.trim();
  const isPlain = parameters && !/\b(arguments|eval)\b|native code|^\s*\w+\s*=>/.test(text);
  const isUnread = isPlain && (!rolls || text.split(rolls).length === 2);
  send({ type: "ready", mode: "auto", bulk: true, ignores: isUnread ? ["game", "rolls"] : ["game"] });
  for (let message = receive(); message; message = receive()) {
    const reply = { id: message.id, actions: "" };
    let slip = "";
    for (let i = 0; i < message.score.length; i++) {
      arena.opponents = message.opponents.map((/** @type {number[]} */ scores) => scores[i]);
      arena.turnsAfter = message.turns_after?.[i] ?? null;
      if (message.reseed?.[i]) state = BigInt(message.reseed[i]) * 0x9e3779b97f4a7c15n;
      const best = Math.max(...arena.opponents);
      const goal = ownFourth ? undefined : Math.max(rules.target, best + 1);
      const count = ownFifth ? undefined : message.rolls?.[i];
      let letter;
      try {
        const value = strategy.call(owner, message.score[i], best, message.turn_total[i], goal, count);
        letter = letterOf(value);
        if (!letter && !slip) [slip, reply.errors] = ["v", [require("node:util").inspect(value).slice(0, 100)]];
      } catch (error) {
        if (!slip) [slip, reply.errors] = ["e", [trace(error)]];
      }
      reply.actions += letter ?? slip;
    }
    send(reply);
  }
}

serve().then(
  () => process.exit(0), // the bot's timers must not keep it alive
  (error) => {
    fs.writeSync(2, trace(error) + "\n");
    process.exit(1);
  },
);
