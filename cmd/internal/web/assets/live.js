
// Opening the page at its place, and keeping it up to date when there is a server.

async function followRecord() {
  for (;;) {
    await sleep((data.partial ? 1500 : 4000) + 1000 * Math.random());
    if (document.hidden) continue;
    const update = await ask("/api/board", {}, 60).catch(() => null);
    byId("offline").hidden = Boolean(update);
    if (update && update.run !== data.run) return location.reload(); // the rules may differ too
    if (update && update.board !== data.board) {
      data = update;
      redraw(data.board);
      dispatchEvent(new Event("boardchange"));
    }
  }
}

async function arrive() {
  const profileShown = loadProfile(); // which decides how far down the replay lies
  dispatchEvent(new Event("placechange"));
  reveal(place());
  const before = scrollY;
  await profileShown;
  if (scrollY === before || place().has("replay")) reveal(place());
}

arrive();
// A browser may put back what its fields held, which need not be what the address says.
addEventListener("pageshow", () => setTimeout(() => dispatchEvent(new Event("placechange"))));
if (served) followRecord();
