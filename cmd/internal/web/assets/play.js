
// The game. It lives on the server, with every roll and rule; this only shows its steps, and remembers which it is.

let game = null;
let tapped = 0; // when a choice was last made, or a game started

const patience = 8; // the seconds after which a request is sent again
const settling = 700; // the milliseconds after a tap in which another cannot reach the next turn
const isSettling = () => Date.now() < tapped + settling;

// The address serves a reload, and the tab's storage a return from another page.
function rememberGame(id) {
  history.replaceState(null, "", id ? "#game=" + id : location.pathname);
  withStorage((_, tab) => (tab.game = id));
}

const rememberedGame = () => withStorage((_, tab) => tab.game);
const complain = (error) => byId("status").replaceChildren(make("p", { className: "trouble", role: "alert" }, sentence(error.message)));

// insist asks until the server answers or refuses, or the answer is no longer wanted. Asking twice does no harm.
async function insist(path, options, isWanted, onDelay) {
  for (let pause = 500; isWanted(); pause = Math.min(2 * pause, 5000)) {
    try {
      return await ask(path, options, patience);
    } catch (error) {
      if (error.status < 500) throw error;
    }
    if (isWanted()) onDelay();
    await sleep(pause);
  }
}

function showSetup() {
  game = null;
  rememberGame("");
  byId("game").hidden = true;
  byId("setup").hidden = byId("start").disabled = false;
  checkSetup();
}

function leave() {
  navigator.sendBeacon(`api/games/${game.id}/quit`);
  byId("status").replaceChildren();
  showSetup();
  byId("start").focus();
}

async function start() {
  const [setup, began, before] = [readSetup(), (tapped = Date.now()), game];
  const needsSolver = setup.hints || setup.seats.some(({ house }) => house === "hard" || house === "optimal");
  const tell = () => {
    fill(byId("status"), waiting(`${needsSolver ? "Working out the best play for these rules" : "Starting the game"}… ${Math.round((Date.now() - began) / 1000)} s`));
    byId("status").scrollIntoView({ block: "nearest" });
  };
  const clock = setInterval(tell, 500);
  byId("status").replaceChildren();
  byId("start").disabled = byId("again").disabled = true;
  const reply = await ask("api/games", { method: "POST", body: JSON.stringify(setup) }, 90).catch((error) => error);
  clearInterval(clock);
  byId("start").disabled = byId("again").disabled = false;
  if (reply instanceof Error) return complain(reply);
  if (before) navigator.sendBeacon(`api/games/${before.id}/quit`);
  seat(reply);
  scrollTo(0, 0);
  byId("roll").focus({ preventScroll: true });
  await show(reply, { pauseFirst: true });
}

async function resume(id) {
  byId("setup").hidden = true;
  const tell = (text) => byId("status").replaceChildren(waiting(text));
  tell("Finding your game…");
  try {
    const reply = await insist("api/games/" + encodeURIComponent(id), {}, () => true, () => tell("The server is slow to answer. Still trying…"));
    writeSetup(reply.game);
    seat(reply);
    await show(reply, { atOnce: true });
  } catch (error) {
    const other = rememberedGame();
    if (other && other !== id) await resume(other);
    else showSetup();
    complain(error);
  }
}

// seat lays the table for a reply that has the game from its start.
function seat({ id, names, roll_off, game: rules }) {
  game = { id, names, rules, steps: [] };
  rememberGame(id);
  const rounds = roll_off.map((round) => round.names.map((name, i) => `${name} (${round.faces[i]})`).join(", "));
  byId("roll-off").textContent = `The highest roll starts: ${rounds.join("; again: ")}. First to ${rules.target}.`;
  byId("rules").replaceChildren(...listItems(rules.how_to_play));
  byId("score-sheet").replaceChildren(make("thead", {}, make("tr", {}, ...names.map((name, i) => make("th", { className: "number" }, seatBadge(i), make("span", { className: "name" }, name))))), make("tbody"));
  for (const id of ["status", "faults", "recap"]) byId(id).replaceChildren();
  byId("setup").hidden = byId("again").hidden = true;
  byId("game").hidden = false;
  showStage(byId("game"), game);
}

async function choose(action) {
  const playing = game;
  if (!playing || byId("discard").open) return;
  const { asked } = playing;
  if (asked || playing.isHandingOver) tapped = Date.now();
  if (!asked) return;
  offer(null);
  playing.hasChosen = true;
  byId("recap").textContent = "";
  const say = (text) => game === playing && (byId("prompt").textContent = text);
  const slow = setTimeout(say, 1000, "Waiting for the dice or a bot…");
  try {
    const reply = await insist(`api/games/${playing.id}/${action}?move=${asked.move}`, { method: "POST" }, () => game === playing,
      () => say("The server is slow to answer. Still trying…")).finally(() => clearTimeout(slow));
    if (game !== playing) return; // leaving a game cuts its move short
    if (reply.game) seat(reply);
    await show(reply, { atOnce: Boolean(reply.game), after: asked });
  } catch (error) {
    if (game !== playing) return;
    say("");
    complain(error);
    playing.isOver = true;
    byId("again").hidden = false;
  }
}

// show lets each step be seen, and hurries through a very long turn. after is the choice that led to the reply.
async function show(reply, { pauseFirst, atOnce, after }) {
  const playing = game;
  const pause = atOnce || byId("quick").checked ? 0 : Math.min(650, 15000 / reply.steps.length);
  offer(null);
  let last = pauseFirst ? { outcome: "start" } : null;
  for (const step of reply.steps) {
    if (last && pause > 10) await sleep(last.outcome ? 1.6 * pause : pause);
    if (game !== playing) return;
    if (step.scores) enter(step);
    game.steps.push((last = step));
    if (step.message) fill(byId("faults"), ...faultsOf(game));
    if (pause > 10) showStage(byId("game"), game);
  }
  Object.assign(game, { isOver: reply.over, winner: reply.over ? reply.winner : undefined });
  if (reply.over || pause <= 10) showStage(byId("game"), game);
  // A person's bad luck stays in view, however quickly the others have played since.
  const lost = reply.steps.filter((step) => step !== last && game.rules.people[step.seat] && ["pig_out", "wipe"].includes(step.outcome));
  byId("recap").textContent = atOnce ? "" : lost.map((step) => describeStep(game.names[step.seat], step)).join(" ");
  if (reply.over) {
    byId("prompt").textContent = reply.winner < 0 ? "The game reached the limit of turns, and nobody wins." : `${game.names[reply.winner]} wins!`;
    byId("again").hidden = false; // the focus stays, so that one more Enter does nothing
    return;
  }
  if (!after || atOnce || reply.steps.some((step) => step.outcome)) {
    game.isHandingOver = Boolean(after) && after.seat !== reply.seat; // then each further tap starts the wait again
    while (isSettling()) await sleep(tapped + settling - Date.now());
    playing.isHandingOver = false;
  }
  if (game === playing) offer(reply);
}

function enter(step) {
  const [body, before] = [byId("score-sheet").tBodies[0], game.steps.findLast((past) => past.scores)];
  if (!before || step.seat <= before.seat) body.append(make("tr", {}, ...game.names.map(() => make("td", { className: "number" }))));
  const change = { hold: `+${step.total}`, pig_out: "pig out", wipe: "wiped", forfeit: "out" }[step.outcome];
  body.lastChild.children[step.seat].append(make("small", {}, change + " "), String(step.scores[step.seat]));
  step.scores.forEach((score, other) => { // a hold rule may have changed another's
    if (other !== step.seat && score !== (before?.scores[other] ?? 0)) body.lastChild.children[step.seat].append(make("small", {}, ` (${game.names[other]}: ${score})`));
  });
  byId("sheet-box").scrollTop = byId("sheet-box").scrollHeight;
}

// offer(null) takes the choice away. The buttons stay focusable meanwhile.
function offer(reply) {
  game.asked = reply;
  byId("prompt").textContent = reply ? `${game.names[reply.seat]}: roll again, or bank ${reply.total}?` : "";
  for (const action of ["roll", "hold"]) {
    byId(action).ariaDisabled = String(!reply);
    byId(action).lastChild.textContent = reply?.hint ? `${(100 * reply.hint[action]).toFixed(1)}% to win${reply.hint.estimated ? " (estimate)" : ""}` : "";
  }
}

byId("setup-form").onsubmit = (e) => {
  e.preventDefault();
  start();
};
byId("again").onclick = start;
byId("roll").onclick = () => choose("roll");
byId("hold").onclick = () => choose("hold");
byId("leave").onclick = () => {
  if (game.isOver) leave();
  else if (game.hasChosen || !isSettling()) byId("discard").showModal(); // or it has come under a second tap on Play again
};
byId("discard").onsubmit = ({ submitter }) => submitter.value === "discard" && setTimeout(leave);
byId("help").onclick = () => {
  byId("how-title").focus({ preventScroll: true });
  byId("how").scrollIntoView({ block: "nearest" });
};
addEventListener("keydown", (e) => {
  const action = { r: "roll", h: "hold" }[e.key?.toLowerCase()];
  if (action && !e.ctrlKey && !e.metaKey && !e.altKey && !e.repeat) choose(action);
  if (e.repeat && e.key === "Enter") e.preventDefault();
});

const lastGame = new URLSearchParams(location.hash.slice(1)).get("game") ?? rememberedGame();
addEventListener("hashchange", () => location.reload());
if (lastGame) resume(lastGame);
else checkSetup();
