
// The game. Every roll and every rule is the server's; this only shows its steps.

let game = null;

function addSeat(kind) {
  const seat = byId("seat").content.firstElementChild.cloneNode(true);
  const [select, name, number, remove] = seat.children;
  select.value = kind;
  name.value = `Player ${byId("seats").children.length + 1}`;
  select.onchange = () => {
    name.hidden = name.disabled = select.value !== "person";
    number.hidden = number.disabled = !select.value.endsWith(":");
    number.value = select.value === "hold:" ? 20 : 3;
  };
  remove.onclick = () => {
    seat.remove();
    byId("add-seat").focus();
    checkSetup();
  };
  select.onchange();
  byId("seats").append(seat);
  checkSetup();
}

function checkSetup() {
  const seats = [...byId("seats").children];
  seats.forEach((seat) => (seat.lastElementChild.disabled = seats.length <= 2));
  byId("add-seat").disabled = seats.length >= 6;
}

// House rules bring their own target, which lasts only as long as they are chosen.
function chooseRules() {
  const house = byId("variant").selectedOptions[0].dataset;
  if (house.target || !byId("setup-rules").hidden) {
    byId("target").value = house.target ?? 100;
    byId("final-round").checked = house.final === "true";
  }
  while (byId("seats").children.length < house.players) addSeat("medium");
  for (const list of [byId("setup-rules"), byId("game-rules")]) {
    list.hidden = !house.sentences;
    list.replaceChildren(...(house.sentences?.split("\n") ?? []).map((text) => make("li", {}, text)));
  }
}

function readSetup() {
  const seats = [...byId("seats").children].map(({ children: [select, name, number] }) => {
    if (select.value === "person") return { person: name.value };
    if (select.value === "guest") return { guest: select.selectedOptions[0].dataset.name };
    return { house: select.value + (number.hidden ? "" : number.value) };
  });
  const [variant, house] = byId("variant").value.split(":");
  const rules = { ...(house ? { house } : { variant }), target: byId("target").valueAsNumber, final_round: byId("final-round").checked };
  return { rules, seats, hints: byId("hints").checked };
}

function complain(text) {
  byId("trouble").hidden = !text;
  byId("trouble").replaceChildren(...setOut(text));
}

function quit() {
  if (game && !game.over) navigator.sendBeacon(`/api/games/${game.id}/quit`);
  game = null;
}

async function start() {
  const setup = readSetup();
  quit();
  complain("");
  byId("start").disabled = byId("again").disabled = true;
  try {
    const reply = await ask("/api/games", { method: "POST", body: JSON.stringify(setup) });
    game = { id: reply.id, names: reply.names, target: setup.rules.target, house: Boolean(setup.rules.house), scores: reply.names.map(() => 0), lastSeat: Infinity };
    const rounds = reply.roll_off.map((round) => round.names.map((name, i) => `${name} (${round.faces[i]})`).join(", "));
    byId("roll-off").textContent = `Roll-off: ${rounds.join("; again: ")}. ${reply.names[0]} starts. First to ${game.target}.`;
    byId("score-sheet").replaceChildren(make("thead", {}, make("tr", {}, ...reply.names.map((name) => make("th", { className: "number" }, name)))), make("tbody"));
    byId("setup").hidden = byId("again").hidden = true;
    byId("game").hidden = false;
    showStage(byId("game"), game);
    byId("roll").focus();
    await show(reply, true);
  } catch (error) {
    complain(sentence(error.message));
  }
  byId("start").disabled = byId("again").disabled = false;
}

async function choose(action) {
  const playing = game;
  if (!playing?.asking) return;
  offer(null);
  try {
    const reply = await ask(`/api/games/${playing.id}/${action}`, { method: "POST" });
    if (game === playing) await show(reply, false);
  } catch (error) {
    if (game !== playing) return; // leaving a game cuts its move short
    complain(sentence(error.message));
    byId("again").hidden = false;
  }
}

// show lets each step be seen, and hurries through a very long turn.
async function show(reply, pauseFirst) {
  const playing = game;
  const pause = byId("quick").checked ? 0 : Math.min(650, 15000 / reply.steps.length);
  offer(null);
  playing.over = reply.over;
  let last = pauseFirst ? { outcome: "start" } : null;
  for (const step of reply.steps) {
    if (last && pause > 10) await new Promise((resolve) => setTimeout(resolve, last.outcome ? 1.6 * pause : pause));
    if (game !== playing) return;
    if (step.scores) enter(step);
    if (step.message) complain([describeStep(game.names[step.seat], step), ...(step.details ?? [])].join("\n"));
    showStage(byId("game"), { ...game, step: (last = step), winner: reply.over && step === reply.steps.at(-1) ? reply.winner : -1 });
  }
  if (!reply.over) return offer(reply);
  byId("prompt").textContent = reply.winner < 0 ? "The game is void." : `${game.names[reply.winner]} wins!`;
  byId("again").hidden = byId("again").disabled = false;
  byId("again").focus();
}

function enter(step) {
  const body = byId("score-sheet").tBodies[0];
  if (step.seat <= game.lastSeat) body.append(make("tr", {}, ...game.names.map(() => make("td", { className: "number" }))));
  const change = { hold: `+${step.total}`, pig_out: "pig", wipe: "wiped", forfeit: "out" }[step.outcome];
  body.lastChild.children[step.seat].append(make("small", {}, change + " "), String(step.scores[step.seat]));
  step.scores.forEach((score, seat) => { // a hold rule may have changed another's
    if (seat !== step.seat && score !== game.scores[seat]) body.lastChild.children[step.seat].append(make("small", {}, ` (${game.names[seat]}: ${score})`));
  });
  Object.assign(game, { scores: step.scores, lastSeat: step.seat });
  byId("sheet-box").scrollTop = byId("sheet-box").scrollHeight;
}

// offer(null) takes the choice away. The buttons stay focusable meanwhile.
function offer(reply) {
  game.asking = Boolean(reply);
  byId("prompt").textContent = reply ? `${reply.final_round ? "Final round! " : ""}${game.names[reply.seat]}: roll again, or bank ${reply.total}?` : "";
  for (const action of ["roll", "hold"]) {
    byId(action).ariaDisabled = String(!reply);
    byId(action).lastChild.textContent = reply?.hint ? `${(100 * reply.hint[action]).toFixed(1)}% to win${reply.hint.estimated ? " (estimate)" : ""}` : "";
  }
}

addSeat("person");
addSeat("medium");
chooseRules();
byId("variant").onchange = chooseRules;
byId("add-seat").onclick = () => addSeat("person");
byId("setup-form").onsubmit = (e) => {
  e.preventDefault();
  start();
};
byId("again").onclick = start;
byId("roll").onclick = () => choose("roll");
byId("hold").onclick = () => choose("hold");
byId("leave").onclick = () => {
  quit();
  complain("");
  byId("game").hidden = true;
  byId("setup").hidden = byId("start").disabled = false;
  byId("start").focus();
};
addEventListener("keydown", (e) => {
  const action = { r: "roll", h: "hold" }[e.key?.toLowerCase()];
  if (action && !e.ctrlKey && !e.metaKey && !e.altKey && !e.repeat) choose(action);
});
addEventListener("pagehide", quit);
