
// One bot's results, faults, advice and map.

let shownProfile = null;

function listBots(select, chosen) {
  select.replaceChildren(...data.names.map((name, i) => make("option", { value: name }, `#${i + 1} ${name}`)));
  select.value = chosen;
  return select;
}

function openProfile(name) {
  byId("bot-choice").value = name;
  loadProfile();
  byId("bot-title").focus({ preventScroll: true });
  byId("bot-title").scrollIntoView();
}

async function loadProfile() {
  const name = byId("bot-choice").value;
  if (!name) return;
  try {
    const { names, value } = served ? await ask("/api/bot?" + new URLSearchParams({ bot: name })) : { names: data.names, value: data.bots[data.names.indexOf(name)] };
    if (name !== byId("bot-choice").value) return;
    shownProfile = { name, ...value, table: value.table?.map((place) => names[place]) };
    showProfile();
  } catch (error) {
    byId("profile").replaceChildren(make("p", { className: "trouble" }, sentence(error.message)));
  }
}

function showProfile() {
  const bot = shownProfile;
  if (!bot) return;
  const card = (title, ...children) => make("div", { className: "card" }, make("h3", {}, title), ...children);
  const faults = (bot.faults.length ? bot.faults : ["None."]).map((text) => make("p", { className: "lines" }, ...setOut(text)));
  const advice = (bot.advice ?? []).map(([text, fix]) => make("li", {}, make("strong", {}, text), " " + fix));
  const cards = [card("Results", resultBars(bot.name), make("h3", {}, "Faults"), ...faults)];
  if (bot.coach) cards.push(card("The coach's advice", make("p", {}, bot.coach), make("ol", {}, ...advice)));
  if (bot.holds) cards.push(card("Where it holds", ...holdMap(bot.holds, bot.optimal, bot.band)));
  if (bot.optimal) cards.push(card("Where optimal play holds", ...holdMap(bot.optimal, null, bot.band)));
  const facts = make("ul", { className: "facts" }, ...bot.facts.map((fact) => make("li", {}, fact)));
  if (data.strategies && bot.table) facts.append(make("button", { type: "button", onclick: () => watchBot(bot) }, "Watch a game"));
  byId("profile").replaceChildren(facts, make("div", { className: "split even" }, ...cards));
}

function resultBars(name) {
  const rows = data.shares[data.names.indexOf(name)].flatMap((share, rival) => (share < 0 ? [] : make("tr", {},
    make("th", { scope: "row" }, data.names[rival]),
    make("td", { className: "interval" }, draw("svg", { "aria-hidden": "true" },
      draw("line", { class: "axis", x1: "50%", x2: "50%", y2: "100%" }),
      draw("rect", { class: share < 500 ? "lost" : "won", x: `${Math.min(share, 500) / 10}%`, width: `${Math.abs(share - 500) / 10}%`, y: "20%", height: "60%" }))),
    make("td", { className: "number" }, percent(share) + "%"))));
  return make("div", { className: "scroll short", tabIndex: 0, role: "region", ariaLabel: "Share of wins against each rival" }, make("table", {}, ...rows));
}

function holdMap(holds, optimal, band) {
  const cell = (total, best) => {
    const td = make("td", {}, total ? String(total) : "");
    return total ? paint(td, !best || Math.abs(total - best) < 2 ? 0 : Math.log(total / best) * 1.5) : td;
  };
  const table = make("table", { className: "heat map" },
    make("tr", {}, make("td"), ...holds.map((_, i) => make("th", { scope: "col" }, String(i * band)))),
    ...holds.map((totals, i) => make("tr", {}, make("th", { scope: "row" }, String(i * band)), ...totals.map((total, j) => cell(total, optimal?.[i][j])))));
  const note = make("p", { className: "note" }, "The typical turn total banked, by its own score (down) and its best opponent's (across). ");
  if (holds.flat().includes(0)) note.append("Blank: not seen at those scores. ");
  if (optimal) note.append(make("span", { className: "key lost" }), " earlier than optimal ", make("span", { className: "key won" }), " later");
  return [make("div", { className: "scroll" }, table), note];
}

listBots(byId("bot-choice"), data.names[0]).onchange = loadProfile;
loadProfile();
addEventListener("themechange", showProfile);
addEventListener("boardchange", () => {
  if (document.activeElement !== byId("bot-choice")) listBots(byId("bot-choice"), byId("bot-choice").value);
  const firstGames = shownProfile && !shownProfile.table && data.shares[data.names.indexOf(shownProfile.name)].some((share) => share >= 0);
  if (!data.partial || firstGames) loadProfile(); // every viewer's doing so at every update would slow the run
});
