// A Pig bot. Edit choose(), then try its folder with: pigarena check DIR
"use strict";

const ROLL = "roll";
const HOLD = "hold";

// "pure" promises that the same scores and turn total always get the same choice.
// Change it to "interleaved" if choose() uses Math.random() or rolls, and to
// "sequential" if it remembers anything from one call to the next.
const MODE = "pure";

/**
 * Return ROLL to roll again, or HOLD to bank the turn total.
 * It is safe to console.log() here.
 *
 * @param {number} myScore       the points that you have banked
 * @param {number} opponentScore the points that the best opponent has banked
 * @param {number} turnTotal     this turn's points, which you lose if you pig out
 * @param {number} goal          the score that you need to win, usually 100
 * @param {number} rolls         how many times you have rolled in this turn
 * @returns {"roll" | "hold"}
 */
function choose(myScore, opponentScore, turnTotal, goal, rolls) {
  if (turnTotal >= 10 || myScore + turnTotal >= goal) {
    return HOLD;
  }
  return ROLL;
}

// ---- The rest talks to the arena. You need not change it. ----

const send = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr); // so that printing cannot disturb the arena

/** @param {number} seed */
function seedRandom(seed) {
  let state = BigInt(seed);
  Math.random = () => {
    state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
    return Number(state >> 11n) / 2 ** 53;
  };
}

let target = 100;
let unread = "";
process.stdin.setEncoding("utf8").on("data", (/** @type {string} */ received) => {
  const lines = (unread + received).split("\n");
  unread = lines.pop() ?? "";
  let replies = "";
  let flushed = Date.now();
  for (const line of lines) {
    const message = line.trim() ? JSON.parse(line) : {};
    if (message.type === "decide") {
      const best = Math.max(...message.opponents);
      let action = choose(message.score, best, message.turn_total, Math.max(target, best + 1), message.rolls);
      if (best >= target && message.score + message.turn_total <= best) action = ROLL; // behind in a final round, holding can only lose
      replies += `{"id":${message.id},"action":${JSON.stringify(action) ?? null}}\n`;
    } else if (message.type === "hello") {
      target = message.rules.target;
      seedRandom(message.seed);
      replies += JSON.stringify({ type: "ready", mode: MODE }) + "\n";
    }
    if (Date.now() - flushed > 25) { // a slow bot must not look silent
      send(replies);
      replies = "";
      flushed = Date.now();
    }
  }
  send(replies);
});
