"use strict";

const byId = (id) => document.getElementById(id);

// Strings among the children become text, never markup.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// setOut gives a notice's quoted lines a block of their own.
function setOut(notice) {
  return notice.split(/((?:^ {2}\| .*\n?)+)/m).map((part, i) => (i % 2 ? make("code", {}, part) : part));
}

function draw(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

async function ask(path, options) {
  const response = await fetch(path, options).catch(() => { throw new Error("the server does not answer"); });
  const body = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(body.error ?? response.statusText);
  return body;
}

const sentence = (text) => text[0].toUpperCase() + text.slice(1) + ".";
const isDark = () => (document.documentElement.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light")) === "dark";

// A mail program may show the page with no storage at all.
function withStorage(use) {
  try {
    use(localStorage);
  } catch {}
}

withStorage(({ theme }) => theme && (document.documentElement.dataset.theme = theme));
byId("theme").onclick = () => {
  document.documentElement.dataset.theme = isDark() ? "light" : "dark";
  withStorage((storage) => (storage.theme = document.documentElement.dataset.theme));
  dispatchEvent(new Event("themechange"));
};
matchMedia("(prefers-color-scheme: dark)").onchange = () => dispatchEvent(new Event("themechange"));

// A face that no ordinary die has is written out. Under house rules a 1 need not be bad, so a die is red if its roll was.
function die(face, isBad) {
  const pips = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]][face - 1];
  return draw("svg", { viewBox: "0 0 100 100", class: isBad ? "die one" : "die", role: "img", "aria-label": `a ${face}` },
    draw("rect", { x: 3, y: 3, width: 94, height: 94, rx: 18 }),
    ...(pips?.map((pip) => draw("circle", { cx: 27 + 23 * (pip % 3), cy: 27 + 23 * Math.floor(pip / 3), r: 9 }))
      ?? [draw("text", { x: 50, y: 50, "font-size": face > 99 ? 34 : 56 }, String(face))]));
}

const diceOf = (step, house) => (step?.dice ?? []).map((face) => die(face, house ? ["pig_out", "wipe"].includes(step.outcome) : face === 1));

function describeStep(name, step) {
  const rolled = step.dice ? `rolled ${step.dice.join(" and ")}` : "";
  switch (step.outcome) {
    case "hold": return `${name} ${rolled && rolled + " and "}banked ${step.total}.`;
    case "pig_out": return `${name} ${rolled} and pigged out${step.total ? ", losing " + step.total : ""}.`;
    case "wipe": return `${name} ${rolled} and lost the whole score.`;
    case "forfeit": return `${name} dropped out: it ${step.message}`;
    default: return `${name} ${rolled}: ${step.total} this turn.`;
  }
}

// showStage draws the table after a step, or before the first. The server has applied the rules.
function showStage(stage, { names, target, house, scores, step, winner }) {
  stage.querySelector(".players").replaceChildren(...names.map((name, seat) => {
    const atStake = step?.seat === seat && !step.outcome ? step.total : 0;
    const bar = (kind, points) => draw("rect", { class: kind, height: "100%", width: `${Math.min(100, 100 * points / target)}%` });
    return make("div", { className: `player${step?.seat === seat ? " moving" : ""}${winner === seat ? " winner" : ""}` },
      make("span", { className: "name" }, (winner === seat ? "★ " : "") + name),
      make("span", { className: "score" }, String(scores[seat]), make("small", {}, atStake ? ` +${atStake}` : "")),
      draw("svg", { "aria-hidden": "true" }, bar("stake", scores[seat] + atStake), bar("banked", scores[seat])));
  }));
  if (step?.dice || !step) stage.querySelector(".dice").replaceChildren(...diceOf(step, house));
  stage.querySelector(".dice").classList.toggle("spent", !step?.dice);
  stage.querySelector(".caption").textContent = step ? describeStep(names[step.seat], step) : `${names[0]} to start.`;
  stage.querySelector(".caption").append(...(step?.rules ?? []).map((rule) => make("span", { className: "rule" }, ` Rule: ${rule}`)));
}
