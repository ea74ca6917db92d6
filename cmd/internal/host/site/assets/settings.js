
// The settings. Only what has been changed here is sent, so that contest.toml keeps the rest as it is written.

const settings = byId("settings").elements;
let shown = null; // the form as it was read from the page after the last load

function addOpponent({ bot = "", weight = 10, zero_at = "", full_at = "" } = {}) {
  const cell = (value, ariaLabel, more) => make("td", {}, make("input", { value, ariaLabel, required: true, ...more }));
  byId("opponents").tBodies[0].append(make("tr", {}, cell(bot, "Against"), cell(weight, "Marks", { type: "number", min: 0, step: "any" }), cell(zero_at, "None at"), cell(full_at, "All at"),
    make("td", {}, Object.assign(actionButton("✕", "dropOpponent"), { ariaLabel: "Remove this opponent" }))));
}

function readSettings({ values, rubric }) {
  const rules = (name) => ({ name: settings[name].value, text: settings[name].value === "own" ? settings[name + "-text"].value : "" });
  const opponents = [...byId("opponents").tBodies[0].rows].map((row) => [...row.querySelectorAll("input")].map((input) => input.value.trim()))
    .map(([bot, weight, zero_at, full_at]) => ({ bot, weight: Number(weight), zero_at, full_at }));
  return {
    values: Object.fromEntries(Object.keys(values).map((key) => [key, key === "deadline" ? fromField(settings.deadline.value) : settings[key].value])),
    announcement: settings.announcement.value, rules: rules("rules"), final_rules: rules("final_rules"),
    rubric: { plays: Number(settings.plays.value), bonus: Number(settings.bonus.value), games: rubric.games, opponents },
  };
}

function changedSettings() {
  const differing = (now, before) => Object.fromEntries(Object.entries(now).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(before[key])));
  const now = readSettings(shown);
  const changed = differing(now, shown);
  return changed.values ? { ...changed, values: differing(now.values, shown.values) } : changed;
}

const hasChanges = () => Boolean(shown) && Object.keys(changedSettings()).length > 0;

function noteChanges() {
  for (const name of ["rules", "final_rules"]) {
    settings[name + "-text"].parentNode.hidden = settings[name].value !== "own" && !settings[name].selectedOptions[0].dataset.text;
  }
  byId("changes").textContent = hasChanges() ? "Not saved yet" : "";
}

async function loadSettings() {
  const form = await ask("api/class/settings");
  for (const [key, value] of Object.entries(form.values)) settings[key].value = key === "deadline" ? toField(value) : value;
  settings.title.value ||= byId("title").textContent;
  byId("title").textContent = settings.title.value;
  for (const name of ["rules", "final_rules"]) [settings[name].value, settings[name + "-text"].value] = [form[name].name, form[name].text];
  [settings.announcement.value, settings.plays.value, settings.bonus.value] = [form.announcement, form.rubric.plays, form.rubric.bonus];
  byId("opponents").tBodies[0].replaceChildren();
  (form.rubric.opponents ?? []).forEach(addOpponent);
  shown = readSettings(form);
  noteChanges();
}

// An example is a starting point: editing its text makes it one's own.
for (const name of ["rules", "final_rules"]) {
  const text = settings[name + "-text"];
  settings[name].oninput = () => (text.value = settings[name].selectedOptions[0].dataset.text ?? (text.value || settings[name].querySelector("[data-text]").dataset.text));
  text.oninput = () => (settings[name].value = "own");
}
byId("settings").oninput = noteChanges;
byId("zone").textContent = "In your time zone, " + Intl.DateTimeFormat().resolvedOptions().timeZone;
addEventListener("beforeunload", (e) => hasChanges() && e.preventDefault());

async function saveSettings(changes) {
  await change("settings", changes);
  await loadSettings();
  tell("Saved.");
}

Object.assign(actions, {
  settings: () => saveSettings(changedSettings()),
  addOpponent: () => addOpponent(),
  dropOpponent(_, button) {
    button.closest("tr").remove();
    noteChanges();
  },
  defaultRubric: () => saveSettings({ ...changedSettings(), rubric: {} }),
  async newLink() {
    if (!await isConfirmed("Make a new instructor's link?", "The old one stops working, and every other browser is signed out.", "Reset it")) return;
    Object.assign(byId("own-link"), { value: await post("api/class/link"), hidden: false }).select();
    tell("Keep the new link. The server also prints it when it starts.");
  },
});
