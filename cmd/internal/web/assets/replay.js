
// The replay viewer.

let watched = null;
let autoplay = null;

function watchBot(bot) {
  const form = byId("replay-choice");
  if (served) {
    form.querySelectorAll("select").forEach((select, i) => (select.value = bot.table[i]));
  } else {
    form.firstChild.value = Math.max(0, data.replays?.findIndex((game) => game.seats.includes(data.names.indexOf(bot.name))));
  }
  loadReplay();
  byId("replay-title").focus({ preventScroll: true });
  byId("replay-title").scrollIntoView();
}

async function loadReplay() {
  const form = byId("replay-choice");
  stopAutoplay();
  try {
    const { names, value } = served ? await ask("/api/replay?" + new URLSearchParams(new FormData(form))) : { names: data.names, value: data.replays[form.firstChild.value] };
    watched = { ...value, names: value.seats.map((place) => names[place]) };
    byId("replay-note").textContent = watched.unplayed ? "This pairing was computed exactly. The seed gives this game, but it did not count." : "";
    Object.assign(byId("step"), { max: watched.steps.length, value: 0 });
    showStep();
  } catch (error) {
    watched = null;
    byId("replay-note").textContent = sentence(error.message);
  }
  byId("viewer").hidden = !watched;
}

function showStep() {
  const at = byId("step").valueAsNumber;
  const past = watched.steps.slice(0, at);
  const over = at === watched.steps.length;
  const stage = byId("viewer").querySelector(".stage");
  const scores = past.findLast((step) => step.scores)?.scores ?? watched.names.map(() => 0);
  stage.querySelector(".dice").replaceChildren(...diceOf(past.findLast((step) => step.dice), data.house));
  showStage(stage, { names: watched.names, target: data.target, house: data.house, scores, step: past.at(-1), winner: over ? watched.winner : -1 });
  if (over) {
    stage.querySelector(".caption").append(watched.winner < 0 ? " The game is void." : ` ${watched.names[watched.winner]} wins.`);
    stopAutoplay();
  }
  showCurve(at);
}

function showCurve(at) {
  const points = watched.chances.map((chance, i) => [1000 * i / watched.steps.length, 198 - 0.196 * chance]);
  const [x] = points[at];
  byId("curve").querySelector("svg").replaceChildren(
    draw("polygon", { class: "area", points: [[0, 100], ...points.slice(0, at + 1), [x, 100]].join(" ") }),
    draw("line", { class: "axis", x2: 1000, y1: 100, y2: 100 }),
    draw("polyline", { class: "future", points: points.join(" ") }),
    draw("polyline", { points: points.slice(0, at + 1).join(" ") }),
    draw("line", { class: "axis", x1: x, x2: x, y2: 200 }));
  byId("curve").firstChild.textContent = `${watched.estimated ? "Estimated chance" : "Chance"} that ${watched.names[0]} wins, with ${watched.estimated ? "good" : "optimal"} play from here: ${percent(watched.chances[at])}%`;
}

function stepBy(steps) {
  byId("step").valueAsNumber += steps;
  showStep();
}

function stopAutoplay() {
  clearInterval(autoplay);
  autoplay = null;
  byId("step-auto").textContent = "Play";
}

function setUpReplays() {
  const form = byId("replay-choice");
  byId("step").oninput = showStep;
  byId("step-back").onclick = () => stepBy(-1);
  byId("step-next").onclick = () => stepBy(1);
  byId("step-auto").onclick = () => {
    if (autoplay) return stopAutoplay();
    if (byId("step").value === byId("step").max) byId("step").value = 0;
    autoplay = setInterval(stepBy, 600, 1);
    byId("step-auto").textContent = "Pause";
  };
  byId("viewer").onkeydown = (e) => {
    if (e.target !== byId("step") && (e.key === "ArrowLeft" || e.key === "ArrowRight")) stepBy(e.key === "ArrowLeft" ? -1 : 1);
  };
  form.onsubmit = (e) => {
    e.preventDefault();
    loadReplay();
  };
  if (served) {
    const seats = Array.from({ length: data.players }, (_, i) => listBots(make("select", { name: "bot", ariaLabel: `Bot ${i + 1}` }), data.names[i]));
    form.append(...seats, make("label", {}, "Game ", make("input", { name: "game", type: "number", value: 1, min: 1, max: data.table_games, required: true })), make("button", {}, "Show"));
    addEventListener("boardchange", () => seats.forEach((select) => select === document.activeElement || listBots(select, select.value)));
    if (data.players === 2 && data.shares[0]?.[1] >= 0 && !data.partial) loadReplay();
  } else if (data.replays) {
    const label = (game) => `${game.seats.map((place) => data.names[place]).join(" v ")}, game ${game.number}`;
    form.append(make("select", { ariaLabel: "Game to replay", onchange: loadReplay }, ...data.replays.map((game, i) => make("option", { value: i }, label(game)))));
    loadReplay();
  } else {
    byId("replay-note").textContent = "No game is short enough to be included here.";
  }
}

if (data.strategies) setUpReplays();
