
// What a try has found.

function finding(step) {
  const [first, ...rest] = step.text.split("\n");
  const parts = rest.map((line) => line.replace(/^ {2}/, "")).join("\n").split(/((?:^\| .*\n?)+)/m)
    .map((part, i) => (i % 2 ? make("code", {}, part.replace(/^\| /gm, "")) : part));
  return make("div", { className: "finding" }, make("p", {}, make("strong", {}, step.line ? `Line ${step.line} of ${step.file}: ${first}` : capital(first))), make("p", { className: "lines" }, ...parts));
}

function winRates(rates) {
  const bar = (rate) => draw("svg", { class: rate >= 0.5 ? "good" : "bad", "aria-hidden": "true" },
    draw("rect", { width: `${100 * rate}%`, height: "100%" }), draw("line", { x1: "50%", x2: "50%", y2: "100%" }));
  return [make("h3", {}, "Its share of wins against house bots"), make("div", { className: "rates" },
    ...rates.flatMap(({ opponent, rate, text }) => [make("span", {}, opponent), bar(rate), make("strong", { title: text }, `${(100 * rate).toFixed(1)}%`)]))];
}

function verdictOf(attempt) {
  const heading = (text, tone) => make("h2", { className: "outcome " + tone }, text);
  if (!attempt) {
    return [make("h2", {}, "Try it first"), make("p", {}, "The program decides, after each roll, whether to roll again or to hold. Change it, then press Try it."),
      make("p", { className: "note" }, "A try is private. It shows whether your bot works, how often it wins, and where it could do better. Submit puts it on the ladder.")];
  }
  if (attempt.state === "broken") return [heading("The server could not try it", "bad"), make("p", {}, "That is no fault of your bot's. Try again, or tell your instructor.")];
  const steps = (attempt.steps ?? []).filter((step) => step.status !== "skipped" || step.text);
  if (attempt.state !== "done") return [make("h2", {}, "Trying " + attempt.label), waiting(attempt.state === "waiting" ? "Waiting for its turn…" : `${count(steps.length, "step")} done…`)];
  const problems = steps.filter((step) => step.status === "failed" || step.status === "warning");
  const folded = (id, title, body, open = false) => make("details", { id, open }, make("summary", {}, title), body);
  return [
    !attempt.can_play ? heading("✗ It cannot play yet", "bad")
      : attempt.doubt ? heading("It may be too slow to play", "bad")
      : problems.length ? heading("It can play, but read on", "bad") : heading("✓ It can play", "good"),
    attempt.doubt && make("p", {}, attempt.doubt),
    ...(attempt.notes ?? []).map((note) => make("p", { className: "note" }, sentence(note))),
    ...problems.map(finding),
    ...(attempt.can_play && attempt.win_rates ? winRates(attempt.win_rates) : []),
    attempt.hurried && make("p", { className: "note" }, "It was not tried in full, as it is slow or the server is busy."),
    attempt.can_play && make("p", {}, make("a", { href: "play", className: "button quiet small" }, "Play against it")),
    attempt.printed && folded("prints", "What it printed", make("pre", { id: "printed" }, make("code", {}, attempt.printed)), attempt.can_play),
    folded("checks", "Every check", make("ul", { className: "steps" }, ...steps.map((step) => make("li", {},
      chip(step.status, { ok: "good", skipped: "" }[step.status] ?? "bad"), ` ${step.name}: ${step.text.split("\n")[0]}`)))),
  ].filter(Boolean);
}
