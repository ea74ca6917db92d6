
// The replay viewer.

let watched = null; // { link, ...the game once it has come }
let autoplay = null;

const seatsOf = (game, names = data.names) => game.seats.map((i) => names[i]);
const sameBots = (a, b) => a.length === b.length && a.every((name) => b.includes(name));
const heldGames = (bots) => (data.replays ?? []).filter((game) => sameBots(seatsOf(game), bots));

// The replay that is shown until one is chosen.
const firstReplay = served ? data.players === 2 && !data.partial && data.rates[0]?.[1] >= 0 && { bots: data.names.slice(0, 2), number: 1 }
  : data.replays && { bots: seatsOf(data.replays[0]), number: data.replays[0].number };

const chosenReplay = () => (place().has("replay") ? { bots: place().getAll("replay"), number: Number(place().get("game")) || 1 } : firstReplay);

async function fetchReplay({ bots, number }) {
  if (served) return ask("/api/replay?" + replayLink(bots, number).slice(1).replace(/(^|&)replay=/g, "$1bot="));
  const value = heldGames(bots).find((game) => game.number === number);
  if (!value) throw new Error(`this report does not hold game ${number} of ${bots.join(" v ")}`);
  return { names: data.names, value };
}

async function loadReplay() {
  const chosen = chosenReplay();
  const link = chosen ? replayLink(chosen.bots, chosen.number) : "";
  if (link === watched?.link) return watched.game && showStep();
  const loading = (watched = { link, chosen });
  stopAutoplay();
  showChoice(chosen);
  byId("viewer").hidden = true;
  byId("replay-note").replaceChildren(chosen ? waiting("Finding the game…") : served ? "Choose the bots and a game." : "No game is short enough to be held here.");
  if (!chosen) return;
  try {
    const { names, value } = await fetchReplay(chosen);
    if (watched !== loading) return;
    watched.game = { ...value, names: seatsOf(value, names) };
    byId("replay-note").textContent = value.unplayed ? "This pairing was computed, and not played. The seed gives this game, but it did not count." : "";
    byId("step").max = value.steps.length;
    byId("viewer").hidden = false;
    showStep();
    if (place().has("replay") && document.activeElement === byId("replay-title")) byId("replay-title").scrollIntoView(); // now that there is room
  } catch (error) {
    if (watched === loading) byId("replay-note").textContent = sentence(error.message);
    loading.hasFailed = true;
  }
}

function showChoice(chosen) {
  const form = byId("replay-choice");
  if (!served) return void (form.firstChild.value = data.replays?.indexOf(chosen && heldGames(chosen.bots).find((game) => game.number === chosen.number)));
  form.querySelectorAll("select").forEach((select, i) => listBots(select, chosen ? chosen.bots[i] : data.names[i]));
  form.elements.game.value = chosen ? chosen.number : 1;
}

function showStep(at = Number(place().get("step"))) {
  const { game } = watched;
  byId("step").value = at || 0;
  const steps = game.steps.slice(0, byId("step").valueAsNumber);
  const isOver = steps.length === game.steps.length;
  showStage(byId("viewer").querySelector(".stage"), { rules: data, names: game.names, steps, winner: isOver ? game.winner : undefined });
  byId("ending").textContent = !isOver ? "" : game.winner < 0 ? "The game reached the limit of turns, and nobody wins." : `${game.names[game.winner]} wins.`;
  fill(byId("replay-faults"), ...faultsOf({ names: game.names, steps }));
  if (isOver) stopAutoplay();
  showCurve(game, steps.length);
}

function showCurve({ chances, steps, names, estimated }, at) {
  const height = (chance) => 198 - 0.196 * chance;
  const points = chances.map((chance, i) => [1000 * i / steps.length, height(chance)]);
  const [[x], even] = [points[at], height(1000 / data.players)];
  byId("curve").querySelector("svg").replaceChildren(
    draw("polygon", { class: "area", points: [[0, even], ...points.slice(0, at + 1), [x, even]].join(" ") }),
    draw("line", { class: "axis", x2: 1000, y1: even, y2: even }),
    draw("polyline", { class: "future", points: points.join(" ") }),
    draw("polyline", { points: points.slice(0, at + 1).join(" ") }),
    draw("line", { class: "axis", x1: x, x2: x, y2: 200 }));
  byId("curve").firstChild.textContent = `${estimated ? "Estimated chance" : "Chance"} that ${names[0]} wins, with ${estimated ? "good" : "optimal"} play from here: ${(chances[at] / 10).toFixed(1)}%`
    + (data.players > 2 ? `. The line marks an even share, ${(100 / data.players).toFixed(1)}%.` : "");
}

// noteStep comes when a gesture ends, as browsers limit how often the address may change.
function noteStep() {
  if (watched?.game) go({ replay: watched.chosen.bots, game: watched.chosen.number, step: byId("step").valueAsNumber }, { isSmall: true });
}

const moveBy = (steps) => showStep(byId("step").valueAsNumber + steps);

function stepBy(steps) {
  moveBy(steps);
  noteStep();
}

function stopAutoplay() {
  clearInterval(autoplay);
  autoplay = null;
  byId("step-auto").textContent = "Play";
}

// The arrows step wherever they have no other use.
function arrowOf(e) {
  const isFree = !e.target.closest("input, .scroll, code") && (e.target === document.body || byId("replay").contains(e.target));
  return watched?.game && isFree && !e.altKey && !e.metaKey && { ArrowLeft: -1, ArrowRight: 1 }[e.key];
}

function setUpReplays() {
  const form = byId("replay-choice");
  byId("step").oninput = () => moveBy(0);
  byId("step").onchange = noteStep;
  byId("step-back").onclick = () => stepBy(-1);
  byId("step-next").onclick = () => stepBy(1);
  byId("step-auto").onclick = () => {
    if (autoplay) return stopAutoplay();
    if (byId("step").value === byId("step").max) byId("step").value = 0;
    autoplay = setInterval(stepBy, 600, 1);
    byId("step-auto").textContent = "Pause";
  };
  addEventListener("keydown", (e) => {
    if (!arrowOf(e)) return;
    e.preventDefault();
    (e.repeat ? moveBy : stepBy)(arrowOf(e));
  });
  addEventListener("keyup", (e) => arrowOf(e) && noteStep());
  if (served) {
    const seats = Array.from({ length: data.players }, (_, i) => make("select", { name: "bot", ariaLabel: `Bot ${i + 1}` }));
    form.append(...seats, make("label", {}, "Game ", make("input", { name: "game", type: "number", min: 1, max: data.table_games, required: true })), make("button", {}, "Show"));
    form.onsubmit = (e) => {
      e.preventDefault();
      if (watched?.hasFailed) watched = null;
      follow(replayLink(seats.map((select) => select.value), form.elements.game.value));
    };
    addEventListener("boardchange", () => {
      seats.forEach((select) => listBots(select, select.value));
      if (!watched?.hasFailed) return;
      watched = null; // the game may have been played by now
      loadReplay();
    });
  } else {
    const options = (data.replays ?? []).map((game, i) => make("option", { value: i }, `${seatsOf(game).join(" v ")}, game ${game.number}`));
    const open = ({ target }) => go({ replay: seatsOf(data.replays[target.value]), game: data.replays[target.value].number, step: "" });
    form.append(make("select", { ariaLabel: "Game to replay", hidden: !options.length, onchange: open }, ...options));
    byId("held").textContent = options.length;
  }
  addEventListener("placechange", loadReplay);
}

if (data.strategies) setUpReplays();
