function holds(ask, target) {
  const { score, turn_total: total } = ask;
  const best = Math.max(...ask.opponents);
  if ("turns_after" in ask) return score + total > best;
  if (score + total >= target) return true;
  return Math.max(score, best) < target - 31 && total >= Math.max(19, best - score - 14);
}

let target;
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "hello") {
    target = message.rules.target;
    console.log(JSON.stringify({ type: "ready", mode: "pure" }));
  } else if (message.type === "decide") {
    console.log(JSON.stringify({ id: message.id, action: holds(message, target) ? "hold" : "roll" }));
  }
});
