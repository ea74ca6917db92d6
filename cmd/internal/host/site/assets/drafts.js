
// Drafts, one for each language. They are kept on the server, so that they follow the student and no shared browser has them.

const workplace = JSON.parse(byId("workplace").textContent);
const starters = workplace.starters ?? [];
const mine = (path) => `api/me${path}?as=${workplace.student}`;
const extensionOf = (file) => file.match(/\.[^./]*$/)?.[0] ?? "";
const languages = { ".py": "Python", ".js": "JavaScript", ".java": "Java", ".c": "C", ".cpp": "C++", ".go": "Go" };
const drafts = new Map(starters.map((starter) => [extensionOf(starter.file), starter]));
const [unsaved, revisions] = [new Set(), new Map()]; // by extension
let [saveTimer, saving] = [0, Promise.resolve()];

function chooseDraft(extension) {
  byId("language").replaceChildren(...[...drafts].map(([value, { file }]) => make("option", { value }, `${languages[value] ?? value}: ${file}`)));
  byId("language").value = extension;
  openInEditor(drafts.get(extension));
}

function noteEdit() {
  const extension = extensionOf(fileName);
  drafts.set(extension, { file: fileName, text: code.value });
  unsaved.add(extension);
  byId("saved").textContent = "Saving…";
  saveTimer ||= setTimeout(saveDrafts, 2000);
}

// saveDrafts sends one after another, so that an older text never overtakes a newer.
function saveDrafts() {
  clearTimeout(saveTimer);
  saveTimer = 0;
  return (saving = saving.then(async () => {
    for (const extension of [...unsaved]) {
      const draft = drafts.get(extension);
      try {
        const body = JSON.stringify({ ...draft, revision: revisions.get(extension) ?? 0 });
        revisions.set(extension, await ask(mine("/drafts"), { method: "POST", body, keepalive: body.length < 15000 }, 20));
        if (drafts.get(extension) === draft) unsaved.delete(extension);
        if (!unsaved.size) byId("saved").textContent = "Draft saved";
      } catch (error) {
        byId("saved").textContent = `Not saved yet: ${error.message}`;
        if (error.status === 409) await settleConflict(extension);
        saveTimer ||= setTimeout(saveDrafts, error.status === 409 ? 0 : 5000);
      }
    }
  }));
}

async function settleConflict(extension) {
  const keepsOwn = await isConfirmed("Replace your other draft?", "This draft has been changed in another tab or browser too. Cancel shows that one instead, and drops what you typed here.", "Keep this one");
  const other = (await fetchDrafts())?.find(({ file }) => extensionOf(file) === extension);
  if (other && keepsOwn) revisions.set(extension, other.revision);
  else if (other) adopt(other);
}

const fetchDrafts = () => ask(mine("/drafts"), {}, 20).then((all) => all ?? [], () => null);

function adopt(draft) {
  const extension = extensionOf(draft.file);
  drafts.set(extension, draft);
  revisions.set(extension, draft.revision);
  unsaved.delete(extension);
  if (extension !== extensionOf(fileName)) return;
  chooseDraft(extension);
  byId("saved").textContent = "";
}

async function replaceDraft(draft, question) {
  const now = drafts.get(extensionOf(draft.file));
  const isOwnWork = now && now.text !== draft.text && !starters.some(({ text }) => text === now.text);
  if (isOwnWork && !await isConfirmed(question, "That replaces what is in the editor. Your submitted versions stay.", "Replace it")) return false;
  drafts.set(extensionOf(draft.file), draft);
  chooseDraft(extensionOf(draft.file));
  noteEdit();
  return true;
}

// The editor stays locked until the drafts have come, or a starter could be saved over one.
// Later calls take up what was written elsewhere meanwhile.
async function loadDrafts() {
  const kept = await fetchDrafts();
  if (!kept) return code.disabled && setTimeout(loadDrafts, 2000);
  const isNewer = ({ file, revision }) => !unsaved.has(extensionOf(file)) && revision > (revisions.get(extensionOf(file)) ?? 0);
  kept.filter(isNewer).forEach(adopt);
  if (drafts.size && code.disabled) chooseDraft(extensionOf((kept[0] ?? starters[0]).file));
}

code.addEventListener("input", noteEdit);
code.addEventListener("blur", saveDrafts);
byId("language").onchange = () => chooseDraft(byId("language").value);
const startAgain = () => replaceDraft(starters.find(({ file }) => extensionOf(file) === extensionOf(fileName)) ?? starters[0], "Start again?");
document.addEventListener("visibilitychange", saveDrafts);
addEventListener("beforeunload", (e) => unsaved.size && (saveDrafts(), e.preventDefault()));
// Another page of the contest waits for the draft, and so needs no warning.
addEventListener("click", async (e) => {
  const link = e.target.closest("a[href]");
  if (!link || !unsaved.size || link.download || e.ctrlKey || e.metaKey) return;
  e.preventDefault();
  await saveDrafts();
  location.assign(link.href);
});
addEventListener("focus", loadDrafts);
window.saveFirst = saveDrafts;
loadDrafts();
