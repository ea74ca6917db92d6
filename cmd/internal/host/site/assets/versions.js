
// A team's history.

function versionChips(v) {
  const state = { unjudged: ["Being checked…", "busy"], cannot_play: ["Cannot play", "bad"], can_play: ["Can play"], entering: ["Being ranked…", "busy"], ranked: ["On the ladder", "good"] }[v.state];
  return [chip(...state), " ", v.is_late ? chip(v.accepted ? "Late, accepted" : "Late: does not count", v.accepted ? "" : "bad") : ""];
}

function versionList(versions, buttonsOf, authorOf) {
  if (!versions.length) return make("p", { className: "empty" }, "Nothing has been submitted yet.");
  return make("ol", { className: "versions" }, ...versions.map((v) => {
    const rating = v.elo && `rated ${v.elo.toFixed(1)}, ${v.state === "ranked" ? "in" : "then in"} ${ordinal(v.place)} place`;
    const item = make("li", {},
      make("div", {}, make("p", {}, make("strong", {}, `Version ${v.number} `), ...versionChips(v)),
        make("p", { className: "note" }, [when(v.arrived), v.label, authorOf(v), rating].filter(Boolean).join(" · "))),
      make("div", { className: "controls" }, ...buttonsOf(v).filter(Boolean)),
      make("div", { className: "problem" }, v.problem ? fold(v.problem) : ""));
    item.dataset.key = v.id;
    return item;
  }));
}

async function showSource(path, title) {
  const files = await ask(path);
  const part = ({ file, size, text }) => [make("h3", {}, file),
    text === null ? make("p", { className: "note" }, `${size.toLocaleString("en")} bytes, which are too many or no plain text. Download it to see them.`) : showListing(newListing(), file, text)];
  const dialog = make("dialog", { id: "source", onclose: () => dialog.remove() },
    make("form", { method: "dialog", className: "headline" }, make("h2", {}, title),
      make("div", { className: "controls" }, make("a", { className: "button quiet", href: path + "/zip", download: "bot.zip" }, "Download"), make("button", {}, "Close"))),
    ...files.flatMap(part));
  dialog.style.width = "min(60rem, 96vw)";
  document.body.appendChild(dialog).showModal();
}
