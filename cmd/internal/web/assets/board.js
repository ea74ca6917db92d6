
// The leaderboard: its order, its search, and the projector's view of it.

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// arrange puts a drawing of the summary in the order, and to the search, of the place.
function arrange(summary) {
  const [sort, wanted] = [place().get("sort") ?? "place", plain(place().get("find")?.trim() ?? "")];
  const [key, sign] = [sort.replace(/^-/, ""), sort.startsWith("-") ? -1 : 1];
  const byName = new Intl.Collator(undefined, { numeric: true }).compare;
  const compare = ({ dataset: a }, { dataset: b }) => sign * (key === "name" ? byName(a.key, b.key) : a[key] - b[key]) || a.place - b.place;
  const body = summary.querySelector("#board tbody");
  const [rows, excluded] = [[...body.rows].sort(compare), [...summary.querySelectorAll("#excluded li")]];
  body.replaceChildren(...rows);
  for (const bot of [...rows, ...excluded]) bot.hidden = !plain(bot.dataset.key).includes(wanted);
  const [playing, out] = [rows, excluded].map((bots) => bots.filter((bot) => !bot.hidden).length);
  summary.querySelector("#found").textContent = !wanted ? "" : out ? `Found among the bots that were excluded before play: ${out}. See below.` : playing ? "" : "No bot has that in its name.";
  for (const heading of summary.querySelectorAll("[data-sort]")) {
    heading.ariaSort = heading.dataset.sort !== key ? null : sign < 0 ? "descending" : "ascending";
  }
  for (const time of summary.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  }
  return summary;
}

let drawn = byId("summary").cloneNode(true);
let arranged = null;

function showBoard() {
  const [find, isProjected] = [place().get("find") ?? "", place().get("view") === "projector"];
  document.body.classList.toggle("projected", isProjected);
  if (byId("search").value !== find) byId("search").value = find;
  const now = [drawn, find, place().get("sort")];
  if (now.every((part, i) => part === arranged?.[i])) return;
  fill(byId("summary"), ...arrange(drawn.cloneNode(true)).childNodes);
  if (find && find !== arranged?.[1] && byId("excluded")?.querySelector("li:not([hidden])")) byId("excluded").open = true;
  arranged = now;
}

// redraw takes HTML that the server's template has drawn, and escaped.
function redraw(html) {
  drawn = make("div", { innerHTML: html });
  fill(byId("proof"), ...drawn.querySelector("template").content.childNodes);
}

byId("summary").oninput = () => go({ find: byId("search").value }, { isSmall: place().has("find") });
byId("summary").onclick = ({ target }) => {
  const key = target.closest("[data-sort]")?.dataset.sort;
  if (!key) return;
  const [first, second] = key === "place" || key === "name" ? [key, "-" + key] : ["-" + key, key];
  go({ sort: (place().get("sort") ?? "place") === first ? second : first }, { isSmall: true });
};
addEventListener("keydown", (e) => e.key === "Escape" && place().has("view") && go({ view: "" }));
addEventListener("placechange", showBoard);
addEventListener("boardchange", showBoard);
