
// Where the viewer is. The address alone holds that, so that reload, Back and a copied link all lead there:
// #bot=NAME&find=TEXT&sort=-elo&replay=A&replay=B&game=3&step=12&view=projector

const served = "served" in document.body.dataset;
let data = JSON.parse(byId("data").textContent);

const place = () => new URLSearchParams(location.hash.slice(1));

// go changes some parts of the place. A small move takes no entry in the history.
function go(changes, { isSmall } = {}) {
  const next = place();
  for (const [key, values] of Object.entries(changes)) {
    next.delete(key);
    for (const value of [values].flat().filter(Boolean)) next.append(key, value);
  }
  history[isSmall || String(next) === String(place()) ? "replaceState" : "pushState"](null, "", "#" + next);
  dispatchEvent(new Event("placechange"));
}

const noReplay = { replay: "", game: "", step: "" };
const replayLink = (names, game) => "#" + new URLSearchParams([...names.map((name) => ["replay", name]), ["game", game]]);

// reveal scrolls to the part of the page that a place is about.
function reveal(parts) {
  const target = parts.has("replay") ? byId("replay-title") : parts.has("bot") ? byId("bot-title") : null;
  if (parts.has("view")) scrollTo(0, 0);
  target?.focus({ preventScroll: true });
  target?.scrollIntoView();
}

// A link within the page keeps the rest of the place, such as the search.
function follow(href) {
  const parts = new URLSearchParams(href.slice(1));
  go({ ...(parts.has("view") ? {} : noReplay), ...Object.fromEntries([...parts.keys()].map((key) => [key, parts.getAll(key)])) });
  reveal(parts);
}

addEventListener("click", (e) => {
  const link = e.target.closest('a[href^="#"]');
  if (!link || e.ctrlKey || e.metaKey || e.shiftKey) return;
  e.preventDefault();
  follow(link.getAttribute("href"));
});
addEventListener("hashchange", () => dispatchEvent(new Event("placechange")));

const label = (i) => (data.ranks[i] ? `#${data.ranks[i]} ${data.names[i]}` : data.names[i]);

function listBots(select, chosen) {
  if (select !== document.activeElement || !select.length) { // an open menu must not change under the finger
    select.replaceChildren(...data.names.map((name, i) => make("option", { value: name }, label(i))));
  }
  if (select.value !== chosen) select.value = chosen;
}
