
// The instructor's page. The address says which part is shown.

const parts = [...document.querySelectorAll("[data-part]")];
const currentPart = () => parts.find((part) => place().has(part.dataset.part))?.dataset.part ?? "class";
const jobs = { alike: "Comparing the bots", final: "Running the final", grades: "Grading", publish: "Publishing" };

function showTask({ kind, is_running, stage, done, total, notes, error }) {
  const isHere = is_running || currentPart() === (kind === "alike" ? "alike" : "final");
  if (!isHere || !(is_running || notes || error)) return byId("task").replaceChildren();
  const bar = make("progress", { ariaLabel: "Progress", ...(total ? { value: done / total } : {}) });
  fill(byId("task"), make("div", { className: error ? "trouble" : "card" },
    is_running ? make("div", { className: "progress" }, make("strong", {}, jobs[kind] + (stage && ": " + stage)), bar, actionButton("Stop", "stop"))
      : make("strong", {}, error ? `${jobs[kind]} has not finished: ${error}` : `${jobs[kind]}: done`),
    make("ul", {}, ...listItems(notes ?? []))));
}

function showCourse(now = course) {
  for (const part of parts) part.hidden = part.dataset.part !== currentPart();
  for (const tab of document.querySelectorAll(".tabs a")) tab.ariaCurrent = tab.hash === "#" + currentPart() ? "page" : null;
  if (!(course = now)) return;
  fill(byId("troubles"), ...course.troubles.map((text) => make("p", {}, text)));
  showTask(course.task);
  ({ class: showClass, alike: showAlike, final: showEnding })[currentPart()]?.();
  if (byId("student").open) showVersions().catch(() => {}); // the next update tries again
}

function arrive() {
  showCourse();
  if (currentPart() === "settings" && !hasChanges()) attempt(byId("zone"), loadSettings);
}

const refresh = follow("api/class", showCourse, () => (course?.task.is_running ? 700 : 3000));
addEventListener("hashchange", arrive);
arrive();
