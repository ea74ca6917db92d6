
// A student's page.

let desk = null;
let chosen = null; // the files that take the editor's place
let sent = null; // the try that was made from this page: { number, chosen, file, text }
let busySince = 0;
let isRenaming = false;

const isWaiting = () => ["waiting", "running"].includes(desk?.try?.state) || desk?.team.versions.some((v) => ["unjudged", "entering"].includes(v.state));
const refresh = follow(mine(""), showDesk, () => (isWaiting() ? Math.min(3000, 200 + (Date.now() - busySince) / 10) : 5000));

function timeLeft() {
  const minutes = Math.floor((new Date(desk.team.deadline) - new Date(desk.now)) / 60000);
  return minutes >= 2880 ? count(Math.floor(minutes / 1440), "day") : minutes >= 120 ? count(Math.floor(minutes / 60), "hour") : minutes ? count(minutes, "minute") : "under a minute";
}

function showDesk(now) {
  const [before, { team }] = [desk, (desk = now)];
  [byId("team").textContent, byId("who").textContent, byId("link").value] = [team.name, desk.name, desk.link];
  const mayRename = !team.is_fixed && !desk.is_over;
  byId("name").hidden = !mayRename || (team.name !== team.key && !isRenaming);
  byId("rename").hidden = !mayRename || !byId("name").hidden;
  const deadline = team.deadline && !desk.is_late && chip(`Deadline: ${whenExactly(team.deadline)}, in ${timeLeft()}`, "bad");
  fill(byId("chips"), chip(desk.name + (team.members > 1 ? `, with ${count(team.members - 1, "partner")}` : "")), deadline || "");
  const ranked = team.versions.find((v) => v.state === "ranked" && v.place);
  byId("errs").textContent = ranked?.brief && !desk.is_over ? `Version ${ranked.number} is the one that counts, but it ${ranked.brief}. Mend it, or go back to an earlier version below.` : "";
  byId("warning").textContent = team.removed ? "Your team has been taken out of the contest. Ask your instructor."
    : desk.is_over ? "The contest is over. You can still try bots."
    : desk.is_late ? "The deadline has passed. What you submit now is kept and marked late, and counts only if your instructor accepts it." : "";
  byId("submit").disabled = desk.is_over || team.removed;
  const [place, about] = desk.is_over ? [desk.final_place, desk.final_place ? "in the final" : "No place in the final"]
    : ranked ? [ranked.place, `of ${desk.teams} on the ladder, with version ${ranked.number}`]
    : [0, team.versions.some((v) => v.state === "entering") ? "Being ranked…" : "Not on the ladder yet"];
  fill(byId("standing"), place && make("strong", {}, ordinal(place)), make("p", { className: "note" }, about));
  byId("feedback").hidden = !desk.feedback;
  if (desk.feedback !== before?.feedback) byId("feedback").lastChild.textContent = desk.feedback;
  const buttons = (v) => [actionButton("Open", "open", v.id),
    v.state === "can_play" && v !== team.versions[0] && !desk.is_over && actionButton("Go back to this", "restore", v.id)];
  fill(byId("versions"), versionList(team.versions, buttons, (v) => v.author !== desk.student && "by your partner"));
  if (!before) byId("how").open = !desk.try && !team.versions.length;
  if (!before || JSON.stringify(desk.try) !== JSON.stringify(before.try)) showTry();
  const [newest, was] = [team.versions[0], before?.team.versions[0]];
  if (was?.id === newest?.id && was?.state !== newest?.state) announce(newest, ranked);
}

function announce(newest, ranked) {
  if (newest.state === "cannot_play") tell(`Version ${newest.number} cannot play: it ${newest.brief}.${ranked ? `\nVersion ${ranked.number} stays on the ladder.` : ""}`, "bad");
  else if (newest === ranked) tell(`Version ${newest.number} is on the ladder, in ${ordinal(newest.place)} place.${newest.brief ? `\nBut it ${newest.brief}.` : ""}`, newest.brief ? "bad" : "good");
}

function showTry() {
  const attempt = desk.try;
  fill(byId("verdict"), ...verdictOf(attempt));
  markStaleTry();
  if (attempt?.state !== "done") return;
  byId("strategy").replaceChildren(...(attempt.strategy ? strategyCards(attempt.strategy) : []));
  const isOfThisText = sent?.number === attempt.number && sent.file === fileName && sent.text === code.value;
  if (isOfThisText) markLine(attempt.steps.find((step) => step.file === fileName)?.line ?? 0);
}

function markStaleTry() {
  const isCurrent = sent && sent.number === desk?.try?.number && sent.chosen === chosen && (chosen || sent.text === code.value);
  byId("verdict").classList.toggle("stale", desk?.try?.state === "done" && !isCurrent);
}

async function program() {
  const form = new FormData();
  if (!chosen && code.disabled) throw new Error("there is nothing in the editor yet: upload a file");
  const files = chosen ?? [new File([code.value], fileName)];
  if (files.reduce((sum, file) => sum + file.size, 0) > desk.max_upload) {
    throw new Error(`that is more than the limit of ${(desk.max_upload / 1024).toLocaleString("en")} KiB: hand in only the bot's own files, and clear a notebook's outputs`);
  }
  for (const file of files) {
    const content = await file.arrayBuffer().catch(() => Promise.reject(new Error(`${file.name} has changed since you chose it: choose it again`)));
    form.append("file", new Blob([content]), file.name);
  }
  return form;
}

async function handIn(send) {
  const late = "It is kept and marked, and counts only if your instructor accepts it. What you submitted in time stays as it is.";
  if (desk.is_late && !await isConfirmed("Submit after the deadline?", late, "Submit it late")) return false;
  const receipt = await send().catch((error) => Promise.reject(error.status ? error : new Error(`${error.message}, so it may not be stored: submit it again`)));
  tell(["Stored.", ...(receipt.notes ?? []).map(sentence)].join(" "));
  busySince = Date.now();
  await refresh();
  const stored = desk.team.versions[0];
  if (stored?.state === "cannot_play") announce(stored, desk.team.versions.find((v) => v.state === "ranked"));
  byId("history").scrollIntoView({ block: "nearest" });
  return true;
}

const titleOf = (id) => "Version " + desk.team.versions.find((v) => v.id === Number(id)).number;

// edit offers to put a version in the editor, and reports false if its files do not fit there.
async function edit(id) {
  const files = await ask("api/me/versions/" + id);
  if (files.length > 1 || files[0].text === null || !languages[extensionOf(files[0].file)]) return false;
  if (await replaceDraft({ file: files[0].file, text: files[0].text }, `Open ${titleOf(id).toLowerCase()} in the editor?`)) {
    useFiles(null);
    byId("bench").scrollIntoView();
  }
  return true;
}

function useFiles(files) {
  chosen = files;
  byId("upload").hidden = !files;
  byId("editor").hidden = byId("tools").hidden = byId("saved").hidden = Boolean(files);
  byId("chosen").replaceChildren(...listItems((files ?? []).map((file) => file.name)));
  markStaleTry();
}

Object.assign(actions, {
  async try() {
    const asked = chosen ? { chosen } : { chosen, file: fileName, text: code.value };
    sent = { ...asked, number: (await post(mine("/tries"), await program(), 120)).number };
    busySince = Date.now();
    await refresh();
    markStaleTry();
    byId("verdict").scrollIntoView({ block: "nearest" });
  },
  async submit() {
    const current = desk.team.versions.find((v) => v.state === "ranked");
    const isStarter = !chosen && starters.some(({ text }) => text === code.value);
    if (isStarter && current && !await isConfirmed("Submit the unchanged starter?", `It would take the place of version ${current.number}. To edit that one, open it under Your versions.`, "Submit it")) return;
    const form = await program();
    await handIn(() => post(mine("/versions"), form, 120));
  },
  restore: async (id) => await handIn(() => post(mine(`/versions/${id}/restore`))) && edit(id),
  open: async (id) => await edit(id) || showSource("api/me/versions/" + id, titleOf(id)),
  async reset() {
    await startAgain();
    markStaleTry();
  },
  choose: () => byId("files").click(),
  edit: () => useFiles(null),
  rename() {
    isRenaming = true;
    showDesk(desk);
    Object.assign(byId("name").elements.name, { value: desk.team.name }).select();
  },
  async name({ name }) {
    await post(mine("/name"), { name });
    isRenaming = false;
    await refresh();
  },
  reveal() {
    byId("link").hidden = false;
    return actions.copy("link");
  },
});

byId("files").onchange = ({ target }) => {
  if (target.files.length) useFiles([...target.files]);
  target.value = ""; // so that choosing the same file again is a change
};
code.addEventListener("input", markStaleTry);
byId("language").addEventListener("change", markStaleTry);
byId("joined").hidden = location.hash !== "#joined";
addEventListener("themechange", () => desk && showTry());

async function loadRules() {
  const front = await ask("api/front");
  byId("announcement").innerHTML = front.announcement; // the server has made it from Markdown, with no HTML of its author's
  byId("rules").replaceChildren(...listItems(front.how_to_play));
}

byId("how").ontoggle = () => byId("how").open && attempt(byId("how"), loadRules);
