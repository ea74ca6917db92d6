
// One bot's results, faults, advice and map.

const firstBot = data.names[0]; // stays, if the lead changes while it is being read
const chosenBot = () => place().get("bot") ?? firstBot;
let profile = null; // { name, ...the rest once it has come }

async function loadProfile() {
  const name = chosenBot();
  listBots(byId("bot-choice"), name);
  if (name !== profile?.name) {
    profile = { name };
    byId("profile").replaceChildren(waiting(`Studying ${name}…`));
  }
  const loading = profile;
  if (!data.names.includes(name)) {
    const exclusion = [...drawn.querySelectorAll("#excluded li")].find((bot) => bot.dataset.key === name);
    return byId("profile").replaceChildren(make("div", { className: "trouble" }, ...(exclusion?.cloneNode(true).childNodes ?? [name ? `No bot here is called ${name}.` : "No bot has played."])));
  }
  if (loading.isAsking) return void (loading.isStale = true);
  try {
    loading.isAsking = served;
    const { names, value } = served ? await ask("/api/bot?" + new URLSearchParams({ bot: name })) : { names: data.names, value: data.bots[data.names.indexOf(name)] };
    Object.assign(loading, { bot: value, names });
    if (profile === loading) showProfile();
  } catch (error) {
    if (profile === loading && !loading.bot) byId("profile").replaceChildren(make("p", { className: "trouble" }, sentence(error.message)));
  }
  loading.isAsking = false;
  if (profile === loading && loading.isStale) {
    loading.isStale = false;
    await loadProfile();
  }
}

function showProfile() {
  const { name, bot, names } = profile;
  if (!bot) return;
  const cards = [card("results", "Results", resultBars(data.names.indexOf(name)))];
  if (bot.faults.length) cards.unshift(card("faults", "Faults", ...bot.faults.map(fold), ...lostGames(bot, name, names)));
  cards.push(...strategyCards(bot));
  const facts = make("ul", { className: "facts" }, ...listItems(bot.faults.length ? bot.facts : [...bot.facts, "No faults"]));
  const table = served ? bot.table : data.replays?.find((game) => game.seats.includes(names.indexOf(name)))?.seats;
  if (data.strategies && table) {
    const seats = table.map((i) => names[i]);
    facts.append(make("li", { id: "watch" }, make("a", { className: "button", href: replayLink(seats, served ? 1 : heldGames(seats)[0].number) }, "Watch a game")));
  }
  fill(byId("profile"), facts, make("div", { className: "split even" }, ...cards));
}

function lostGames(bot, name, names) {
  const lost = (bot.lost ?? []).map((game) => ({ ...game, table: game.table.map((i) => names[i]) }));
  const linked = lost.filter(({ table, game }) => served || heldGames(table).some(({ number }) => number === game));
  const others = (bot.more_lost ?? 0) + lost.filter((game) => !game.unplayed && !linked.includes(game)).length;
  const item = ({ table, game, inherited, unplayed }) => make("li", {},
    make("a", { href: replayLink(table, game) }, `Game ${game} against ${table.filter((rival) => rival !== name).join(", ")}`),
    inherited ? ", lost through a fault in another game" : unplayed ? ", as an example" : "");
  if (!linked.length && !others) return [];
  return [make("h3", {}, "Games that they cost"), make("ul", { id: "lost" }, ...linked.map(item)),
    make("p", { className: "note" }, others ? `${others.toLocaleString("en")} ${linked.length ? "more " : ""}not listed here. "pigarena replay" with --forfeits lists them all, from the record.` : "")];
}

function resultBars(row) {
  const rows = data.rates[row].flatMap((rate, rival) => (rate < 0 ? [] : make("tr", {},
    make("th", { scope: "row" }, data.names[rival]),
    make("td", { className: "interval" }, draw("svg", { "aria-hidden": "true" },
      draw("line", { class: "axis", x1: "50%", x2: "50%", y2: "100%" }),
      draw("rect", { class: rate < 5000 ? "lost" : "won", x: `${Math.min(rate, 5000) / 100}%`, width: `${Math.abs(rate - 5000) / 100}%`, y: "20%", height: "60%" }))),
    make("td", { className: "number" }, rateOf(row, rival) + "%"))));
  const about = data.players > 2 ? "Its share of the wins that went to it or to each rival, so 50% is even." : "Its share of wins against each rival.";
  return make("div", {}, make("p", { className: "note" }, about + (data.estimates?.[row] ? " ~ marks an estimate." : "")),
    make("div", { className: "scroll short", tabIndex: 0, role: "region", ariaLabel: "Share of wins against each rival" }, make("table", {}, ...rows)));
}

byId("bot-choice").onchange = () => go({ bot: byId("bot-choice").value, ...noReplay });
addEventListener("placechange", () => (chosenBot() === profile?.name ? listBots(byId("bot-choice"), profile.name) : loadProfile()));
addEventListener("themechange", showProfile);
addEventListener("boardchange", loadProfile);
