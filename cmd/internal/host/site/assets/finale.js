
// The finale. The address has how many places are revealed, so that a reload spoils nothing.

let teams = [];
let game = null; // the exhibition: { rules, names, steps, winner, at }
let autoplay = 0;

const state = () => new URLSearchParams(location.hash.slice(1));
const depth = () => Math.min(teams.length, Number(byId("depth").value));
const revealed = () => Math.min(depth(), Number(state().get("shown") ?? -1)); // -1 before the beginning

function reveal(shown) {
  history.replaceState(null, "", shown < 0 ? location.pathname : `#of=${byId("depth").value}&shown=${shown}`);
  show();
}

function show() {
  const [shown, isOver] = [revealed(), game?.at === game?.steps.length];
  [byId("opening").hidden, byId("reveal").hidden, byId("exhibition").hidden] = [shown >= 0, shown < 0 || Boolean(game), !game];
  [byId("back").hidden, byId("auto").hidden] = [shown < 0, !game || isOver];
  byId("next").textContent = game ? (isOver ? "Another game" : "Next roll →") : shown < 0 ? "Begin" : shown < depth() ? "Next place →" : "The exhibition game →";
  byId("auto").textContent = autoplay ? "Pause" : "Play by itself";
  if (game) showGame(isOver);
  else showPlaces(depth() - shown);
}

// showPlaces shows ten at most, which move up the list as it is revealed.
function showPlaces(latest) {
  const from = Math.max(0, Math.min(latest - 1, depth() - 10));
  const rows = teams.slice(from, Math.min(depth(), from + 10));
  byId("podium").style.setProperty("--row", `${Math.min(15, 74 / rows.length - 0.8)}vh`);
  fill(byId("podium"), ...rows.map((team, n) => {
    const [i, isTied] = [from + n, teams.some((other) => other !== team && other.place === team.place)];
    const part = (className, text) => make("span", { className }, text);
    const item = i < latest ? make("li", { className: "veiled" }, part("place", String(i + 1)))
      : make("li", { className: `${i === latest ? "latest" : ""} ${team.place === 1 ? "champion" : ""}` }, part("place", (isTied ? "=" : "") + team.place),
        part("name", team.name), part("rate", `${team.is_close && !isTied ? "≈ " : ""}wins ${team.rate}`));
    item.dataset.key = i;
    return item;
  }));
}

function showGame(isOver) {
  showStage(byId("exhibition").querySelector(".stage"), { ...game, steps: game.steps.slice(0, game.at), winner: isOver ? game.winner : undefined });
  byId("outcome").textContent = !isOver ? "" : game.winner < 0 ? "Nobody wins this one." : `${game.names[game.winner]} wins the exhibition.`;
}

function pause() {
  clearInterval(autoplay);
  autoplay = 0;
}

function step(by) {
  game.at += by;
  if (game.at < 0) game = null;
  if (!game || game.at === game.steps.length) pause();
  show();
}

Object.assign(actions, {
  async next() {
    if (game && game.at < game.steps.length) return step(1);
    if (revealed() < depth()) return reveal(revealed() + 1);
    byId("next").textContent = "Fetching the bots…";
    game = { ...await post("api/class/exhibition", {}, 120).finally(show), at: 0 };
    show();
  },
  back: () => (game ? step(-1) : reveal(revealed() - 1)),
  auto() {
    if (autoplay) pause();
    else autoplay = setInterval(step, 900, 1);
    show();
  },
});

// A presenter's remote sends Page Down and Page Up.
addEventListener("keydown", (e) => {
  const id = { " ": "next", ArrowRight: "next", PageDown: "next", ArrowLeft: "back", PageUp: "back" }[e.key];
  if (!id || e.altKey || e.metaKey || e.target.closest("select")) return;
  e.preventDefault();
  document.activeElement.blur(); // or Space would press that too
  if (!e.repeat) byId(id).click();
});

attempt(document.body, async () => {
  const { final } = await ask("api/class");
  teams = final?.rows.filter((row) => row.place) ?? [];
  byId("about").textContent = final ? `${capital(final.rules)} · ${count(teams.length, "team")}` : "Run the final first, on the instructor's page.";
  byId("depth").value = state().get("of") ?? "10";
  byId("next").disabled = !final;
  show();
});
