
// The leaderboard and the heat map, kept up to date when there is a server.

const served = "served" in document.body.dataset;
let data = JSON.parse(byId("data").textContent);
const order = { key: "place", descending: false };

const percent = (thousandths) => (thousandths / 10).toFixed(1);

function arrangeRows() {
  const body = byId("board").tBodies[0];
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const wanted = fold(byId("search").value.trim());
  const byName = new Intl.Collator(undefined, { numeric: true }).compare;
  const compare = ({ dataset: a }, { dataset: b }) => (order.key === "name" ? byName(a.name, b.name) : a[order.key] - b[order.key]);
  for (const row of [...body.rows].sort((a, b) => (order.descending ? -1 : 1) * compare(a, b) || a.dataset.place - b.dataset.place)) {
    row.hidden = !fold(row.dataset.name).includes(wanted);
    body.append(row);
  }
  for (const heading of byId("board").querySelectorAll("[data-sort]")) {
    heading.ariaSort = heading.dataset.sort !== order.key ? null : order.descending ? "descending" : "ascending";
  }
}

byId("summary").oninput = arrangeRows;
byId("summary").onclick = ({ target }) => {
  const key = target.closest("[data-sort]")?.dataset.sort;
  if (key) {
    order.descending = key === order.key ? !order.descending : key !== "place" && key !== "name";
    order.key = key;
    arrangeRows();
  } else if (target.matches("button.link")) {
    openProfile(target.closest("tr").dataset.name);
  }
};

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

// Good bots differ by a point or two, so small leads get more colour than their size.
const lead = (share) => Math.sign(share - 500) * Math.sqrt(Math.abs(share - 500) / 300);

function showHeat() {
  const mostWithNumbers = 16;
  byId("heat").replaceChildren(data.names.length <= mostWithNumbers ? heatTable() : heatCanvas());
}

function heatTable() {
  const cell = (share) => (share < 0 ? make("td") : paint(make("td", {}, percent(share)), lead(share)));
  return make("table", { className: "heat" },
    make("tr", {}, make("td"), ...data.names.map((name, i) => make("th", { scope: "col", title: name }, `#${i + 1}`))),
    ...data.names.map((name, i) => make("tr", {}, make("th", { scope: "row" }, `#${i + 1} ${name}`), ...data.shares[i].map(cell))));
}

function heatCanvas() {
  const n = data.names.length;
  const canvas = make("canvas", { width: n, height: n, tabIndex: 0, role: "img", ariaLabel: "Heat map, in order of rank; the arrow keys read it" });
  const image = new ImageData(n, n);
  const colours = Array.from({ length: 1001 }, (_, share) => [...tint(lead(share)).rgb, 255]);
  data.shares.forEach((shares, row) => shares.forEach((share, column) => share >= 0 && image.data.set(colours[share], 4 * (row * n + column))));
  canvas.getContext("2d").putImageData(image, 0, 0);
  let at = [0, 1];
  const read = (...place) => {
    at = place.map((i) => Math.max(0, Math.min(n - 1, Math.floor(i))));
    const share = data.shares[at[0]][at[1]];
    const context = canvas.getContext("2d");
    context.putImageData(image, 0, 0);
    context.fillStyle = isDark() ? "#fff7" : "#0005"; // a cross through the cell
    context.fillRect(0, at[0], n, 1);
    context.fillRect(at[1], 0, 1, n);
    byId("heat-readout").textContent = `#${at[0] + 1} ${data.names[at[0]]} against #${at[1] + 1} ${data.names[at[1]]}: ${share < 0 ? "no games" : percent(share) + "%"}`;
  };
  canvas.onpointermove = canvas.onpointerdown = (e) => read(n * e.offsetY / canvas.clientHeight, n * e.offsetX / canvas.clientWidth);
  canvas.onkeydown = (e) => {
    const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[e.key];
    if (move) {
      e.preventDefault();
      read(at[0] + move[0], at[1] + move[1]);
    }
  };
  byId("heat-readout").textContent ||= "The first bot is at the top and on the left. Point at a cell, or use the arrow keys.";
  return canvas;
}

// replaceBoard keeps what the viewer has typed, scrolled to and focused.
function replaceBoard(html) {
  const summary = byId("summary");
  const [search, box, active] = [byId("search"), summary.querySelector(".scroll"), document.activeElement];
  const [scrolled, unfolded] = [box.scrollTop, summary.querySelector("details")?.open];
  const focusKey = (element) => `${element.tagName} ${element.closest("tr")?.dataset.name} ${element.closest("th")?.dataset.sort}`;
  const focused = summary.contains(active) && focusKey(active);
  summary.innerHTML = html; // drawn, and escaped, by the server's template
  byId("search").replaceWith(search);
  byId("proof").replaceChildren(summary.querySelector("template").content);
  arrangeRows();
  summary.querySelector(".scroll").scrollTop = scrolled;
  if (unfolded) summary.querySelector("details").open = true;
  if (focused) [...summary.querySelectorAll("button, input, summary, [tabindex]")].find((e) => focusKey(e) === focused)?.focus({ preventScroll: true });
}

async function followRun() {
  while (data.partial) {
    await new Promise((resolve) => setTimeout(resolve, 1500 + 1000 * Math.random()));
    const update = document.hidden ? null : await ask("/api/board").catch(() => {
      byId("done").textContent = "The server does not answer";
      data.board = null;
    });
    if (update && update.board !== data.board) {
      data = update;
      replaceBoard(data.board);
      showHeat();
      dispatchEvent(new Event("boardchange"));
    }
  }
}

arrangeRows();
showHeat();
addEventListener("themechange", showHeat);
if (served) followRun();
