
// The heat map: a table, or for many bots a picture.

const isEstimate = (row, column) => data.estimates?.[row]?.includes(column);
const rateOf = (row, column) => (isEstimate(row, column) ? "~" : "") + (data.rates[row][column] / 100).toFixed(data.decimals);

// Good bots differ by a point or two, so small leads get more colour than their size.
const lead = (rate) => Math.sign(rate - 5000) * Math.sqrt(Math.abs(rate - 5000) / 3000);

// brief leaves out the middle, as a class's names often differ only at the end.
function brief(text) {
  const [letters, most] = [[...text], innerWidth < 740 ? 14 : 26];
  return letters.length > most ? letters.slice(0, most / 2).join("") + "…" + letters.slice(1 - most / 2).join("") : text;
}

const mostWithNumbers = 16;
let pointed = null; // the row and column being read in the picture

function showHeat() {
  const isPicture = data.names.length > mostWithNumbers;
  byId("heat").classList.toggle("picture", isPicture);
  byId("heat").style.setProperty("--bots", data.names.length);
  fill(byId("heat"), isPicture ? heatPicture() : heatTable());
  byId("heat-estimates").hidden = !data.estimates?.some((columns) => columns);
  if (isPicture) paintPicture();
}

function heatTable() {
  const cell = (row) => (rate, column) => (rate < 0 ? make("td") : paint(make("td", {}, rateOf(row, column)), lead(rate)));
  return make("table", { className: data.names.length > 6 ? "heat many" : "heat" },
    make("tr", {}, make("td"), ...data.names.map((name, i) => make("th", { scope: "col", title: name }, make("span", {}, brief(label(i)))))),
    ...data.names.map((name, i) => make("tr", {}, make("th", { scope: "row", title: name }, brief(label(i))), ...data.rates[i].map(cell(i)))));
}

// dots is the pixels along a cell of the picture, which leave room to mark an estimate.
const dots = () => (data.estimates && data.names.length <= 400 ? 5 : 1);

function heatPicture() {
  const size = data.names.length * dots();
  const axis = (className) => make("div", { className }, ...data.names.map((name, i) => make("span", { title: name }, brief(label(i)))));
  const canvas = make("canvas", { width: size, height: size, tabIndex: 0, role: "img", ariaLabel: "Heat map, in order of rank; the arrow keys read it" });
  const picture = make("div", {}, make("div", { className: "corner" }), axis("across"), axis("down"), make("div", { className: "cells" }, canvas, make("div", { className: "cross" })));
  return picture;
}

function paintPicture() {
  const [n, size, context] = [data.names.length, dots(), byId("heat").querySelector("canvas").getContext("2d")];
  const image = new ImageData(n * size, n * size);
  const pixels = new Uint32Array(image.data.buffer);
  const packed = (rgb) => new Uint32Array(Uint8Array.of(...rgb, 255).buffer)[0];
  const colours = Array.from({ length: 1001 }, (_, rate) => packed(tint(lead(10 * rate)).rgb));
  const ink = packed(isDark() ? [241, 236, 243] : [34, 29, 38]);
  const at = (row, column, down) => ((row * size + down) * n + column) * size;
  data.rates.forEach((rates, row) => rates.forEach((rate, column) => {
    for (let down = 0; down < size && rate >= 0; down++) pixels.fill(colours[Math.round(rate / 10)], at(row, column, down), at(row, column, down) + size);
  }));
  if (size > 1) data.estimates.forEach((columns, row) => columns?.forEach((column) => (pixels[at(row, column, 2) + 2] = ink)));
  context.putImageData(image, 0, 0);
  readPicture();
}

function readPicture(...cell) {
  if (cell.length) pointed = cell.map((i) => Math.max(0, Math.min(data.names.length - 1, Math.floor(i))));
  const [[row, column], cross] = [pointed ?? [], byId("heat").querySelector(".cross")];
  cross.hidden = !pointed;
  cross.style.cssText = `--row: ${row}; --column: ${column}`;
  byId("heat-readout").textContent = !pointed ? "Point at a cell, or use the arrow keys."
    : `${label(row)} against ${label(column)}: ${data.rates[row][column] < 0 ? "no games" : rateOf(row, column) + "%"}`;
}

byId("heat").onpointermove = byId("heat").onpointerdown = ({ target, offsetX, offsetY }) => {
  if (target.matches("canvas")) readPicture(data.names.length * offsetY / target.clientHeight, data.names.length * offsetX / target.clientWidth);
};
byId("heat").onkeydown = (e) => {
  const [move, [row, column]] = [{ ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[e.key], pointed ?? [0, 1]];
  if (!move || !e.target.matches("canvas")) return;
  e.preventDefault();
  readPicture(row + move[0], column + move[1]);
  byId("heat").querySelector(".cross").scrollIntoView({ block: "nearest", inline: "nearest" });
};
showHeat();
addEventListener("themechange", showHeat);
addEventListener("boardchange", showHeat);
