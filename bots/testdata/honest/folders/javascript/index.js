const { holds } = require("./strategy");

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
