
// The front page.

const isStudent = Boolean(document.querySelector('nav a[href="me"]'));
let [front, own, chart] = [null, undefined, null];

function showFront(now) {
  const before = front;
  front = now;
  byId("title").textContent = document.title = front.title;
  const deadline = front.deadline && (front.is_past ? chip("Closed " + when(front.deadline)) : chip("Deadline: " + whenExactly(front.deadline), "bad"));
  fill(byId("chips"), chip(capital(front.rules), "busy"), ...[deadline, front.rules_hash && !front.final && chip("The final has secret rules")].filter(Boolean));
  const button = (href, text) => make("a", { href, className: "button" }, text);
  fill(byId("way-in"), isStudent ? button("me", "Work on my bot") : front.is_joining ? button("join", "Join with the class code")
    : make("span", { className: "note" }, "To take part, open your private link."));
  byId("unconfined").hidden = !front.is_unconfined;
  // The server has made this from Markdown, with no HTML of its author's.
  if (front.announcement !== before?.announcement) Object.assign(byId("announcement"), { innerHTML: front.announcement, hidden: !front.announcement });
  fill(byId("rules"), ...listItems(front.how_to_play));
  fill(byId("rows"), front.rows.length ? ladderTable(front.rows, { own }) : make("p", { className: "empty" }, "No results yet."));
  byId("updated").textContent = [count(front.rows.filter((row) => row.place).length, "team"), `updated ${when(front.updated)}`, front.pending && `${front.pending} waiting to be ranked`, front.is_partial && "games are still being played"].filter(Boolean).join(" · ");
  byId("method").textContent = front.is_exact ? "Wherever it can be, a pairing is computed from the bots' choices, with no luck in it." : "Results come from games, with much of the luck taken out.";
  const hash = (what, value) => (value ? [make("dt", {}, what), make("dd", {}, make("code", {}, value))] : []);
  fill(byId("hashes"), ...hash("SHA-256 of the final's seed", front.commitment), ...hash("SHA-256 of the final's secret rules", front.rules_hash));
  showFinal(front.final);
  const ladderOf = (page) => JSON.stringify(page?.rows);
  if (ladderOf(front) !== ladderOf(before)) loadChart();
}

function showFinal(final) {
  byId("final").hidden = !final;
  if (!final) return;
  fill(byId("final-rows"), ladderTable(final.rows, { own, withKeys: true }));
  byId("final-excluded").textContent = final.excluded ? "Could not play: " + final.excluded.join(", ") : "";
  const link = (file, text, className = "button quiet") => make("a", { href: "final/" + file, className }, text);
  const command = (text) => make("pre", {}, make("code", {}, text));
  fill(byId("proof"), make("h2", {}, "Check it yourself"), make("p", {}, capital(final.rules) + "."),
    make("div", { className: "controls" }, link("report.html", "Report and replays", "button"), link("final.db", "Record"), final.has_rules_file ? link("rules.toml", "Rules") : ""),
    make("p", { className: "note" }, "This works out every roll and rating again, from the record. Use the fingerprint that you copied before the deadline."),
    command(`pigarena verify final.db --commitment ${front.commitment}`),
    ...(front.rules_hash ? [command("sha256sum rules.toml"), make("details", {}, make("summary", {}, "The final's rules"), make("ul", { className: "sentences" }, ...listItems(final.how_to_play)))] : []));
}

// In a rush, the chart is asked for now and then.
let [isCharting, isChartStale] = [false, false];

async function loadChart() {
  isChartStale = true;
  if (isCharting) return;
  for (isCharting = true; isChartStale; await sleep(5000)) {
    isChartStale = false;
    chart = await ask("api/chart?" + new URLSearchParams({ also: own ?? "" })).catch(() => chart);
    drawChart();
  }
  isCharting = false;
}

function drawChart() {
  byId("history").hidden = !chart?.lines.some((line) => line.place && line.ratings.some(Boolean));
  if (byId("history").checkVisibility()) showChart(byId("chart"), chart, own);
}

function project() {
  document.body.classList.toggle("projected", location.hash === "#projector");
  drawChart();
}

addEventListener("resize", drawChart);
addEventListener("hashchange", project);
addEventListener("keydown", (e) => e.key === "Escape" && location.hash && (location.hash = ""));
project();
(isStudent ? ask("api/me").then((desk) => (own = desk.team.key), () => {}) : Promise.resolve())
  .then(() => follow("api/front", showFront, () => 2000));
