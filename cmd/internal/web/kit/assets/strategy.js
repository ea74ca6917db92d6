
// The coach's advice on a bot, and its hold map.

const card = (id, title, ...children) => make("div", { className: "card", id }, make("h3", {}, title), ...children);

function strategyCards(bot) {
  const advice = (bot.advice ?? []).map(([text, fix]) => make("li", {}, make("strong", {}, text), " " + fix));
  return [
    bot.coach && card("advice", "The coach's advice", make("p", {}, bot.coach), make("ol", {}, ...advice)),
    bot.holds && card("holds", "Where it holds", ...holdMap(bot.holds, bot)),
    bot.optimal && card("optimal", "Where optimal play holds", ...holdMap(bot.optimal, { band: bot.band })),
  ].filter(Boolean);
}

// tint runs from orange through the page's own colour to blue, which the colour-blind can tell apart.
function tint(strength) {
  const [paper, full] = [isDark() ? [38, 35, 43] : [248, 245, 240], strength > 0 ? [0, 104, 170] : [196, 88, 0]];
  const amount = Math.min(1, Math.abs(strength));
  return { rgb: paper.map((value, i) => Math.round(value + (full[i] - value) * amount)), strong: amount > 0.85 };
}

function paint(cell, strength) {
  const { rgb, strong } = tint(strength);
  cell.style.background = `rgb(${rgb})`;
  cell.style.color = strong ? "#fff" : "";
  return cell;
}

function holdMap(holds, { compared, band, sampled }) {
  const cell = (total, best) => {
    const td = make("td", {}, total ? (sampled ? "~" : "") + total : "");
    return best && Math.abs(total - best) >= 2 ? paint(td, Math.log(total / best) * 1.5) : td;
  };
  const table = make("table", { className: "heat map" },
    make("tr", {}, make("td"), ...holds.map((_, i) => make("th", { scope: "col" }, String(i * band)))),
    ...holds.map((totals, i) => make("tr", {}, make("th", { scope: "row" }, String(i * band)), ...totals.map((total, j) => cell(total, compared?.[i][j])))));
  const key = (kind, text) => make("span", { className: "legend" }, make("span", { className: "key " + kind }), " " + text);
  const note = make("p", { className: "note" }, "The points that it typically banks in a turn, by its own score (down) and its best opponent's (across). ");
  if (sampled) note.append("~ estimated from a sample of its games. ");
  if (holds.flat().includes(0)) note.append("Blank: not seen at those scores. ");
  if (compared) note.append("Compared with optimal play in the same positions: ", key("lost", "earlier"), " ", key("won", "later"));
  return [make("div", { className: "scroll" }, table), note];
}
