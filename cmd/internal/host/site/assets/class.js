
// The instructor's list of students, and who plays alike.

let course = null; // as the server last gave it

const place = () => new URLSearchParams(location.hash.slice(1));
const teamOf = (student) => course.teams.find((team) => team.id === student.team);
const membersOf = (team) => course.students.filter((student) => student.team === team.id);

// statusOf returns a student's groups, a chip and the reason for it.
function statusOf(student) {
  const team = teamOf(student);
  const [newest, ranked] = [team.versions[0], team.versions.find((v) => v.state === "ranked")];
  const stands = ranked && ranked !== newest ? ` Version ${ranked.number} still stands.` : "";
  const status = (groups, text, tone, why = "") => ({ groups: ranked ? [...groups, "ranked"] : groups, chip: chip(text, tone), why, ranked });
  if (team.removed) return status([], "Taken out");
  if (!newest && student.stuck) return status(["missing", "stuck"], "Stuck, with nothing submitted", "bad", "Their last try: " + student.stuck);
  if (!newest) return status(["missing"], student.has_come ? "Nothing submitted" : "Has not opened the link");
  if (newest.state === "cannot_play") return status(["stuck"], `Version ${newest.number} cannot play`, "bad", `It ${newest.brief}.${stands}`);
  if (newest.is_late && !newest.accepted) return status(["late"], `Version ${newest.number} is late`, "bad", `It came ${when(newest.arrived)}.${stands}`);
  if (student.stuck) return status(["stuck"], "Their last try failed", "bad", capital(student.stuck));
  if (newest !== ranked) return status([], `Version ${newest.number} is being ranked`, "busy");
  if (newest.brief) return status(["stuck"], `Version ${newest.number} plays, but needs a look`, "bad", `It ${newest.brief}.`);
  return status([], `Version ${newest.number} is on the ladder`, "good");
}

const groups = [["", "Students"], ["ranked", "On the ladder", "good"], ["stuck", "Stuck", "bad"], ["missing", "Not submitted", "bad"], ["late", "Late, to decide", "bad"]];
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function showClass() {
  const [group, wanted] = [place().get("class") ?? "", plain(byId("search").value.trim())];
  const all = course.students.map((student) => ({ student, team: teamOf(student), ...statusOf(student) })).sort((a, b) => a.student.name.localeCompare(b.student.name));
  const inGroup = (key) => all.filter((line) => !key || line.groups.includes(key));
  fill(byId("tiles"), ...groups.map(([key, label, tone]) => {
    const tile = Object.assign(actionButton(label, "list", key, inGroup(key).length ? tone ?? "" : ""), { ariaPressed: key === group });
    tile.prepend(make("strong", {}, String(inGroup(key).length)));
    return tile;
  }));
  const lines = inGroup(group).filter(({ student, team }) => plain([student.name, student.school_id, team.name].join(" ")).includes(wanted));
  const isGraded = course.students.some((student) => student.grade !== undefined);
  const row = ({ student, team, chip, why, ranked }) => {
    const partners = membersOf(team).filter((other) => other !== student).map((other) => other.name);
    const tr = make("tr", {},
      make("th", { scope: "row" }, actionButton(student.name, "student", student.id, "link"), make("small", {}, student.school_id)),
      make("td", { className: "wide" }, make("bdi", {}, team.name), make("small", {}, partners.length ? "with " + partners.join("; ") : "")),
      make("td", {}, chip, make("small", {}, why), make("small", {}, student.extension ? "Extension until " + when(student.extension) : "")),
      make("td", { className: "number" }, ranked?.place ? ordinal(ranked.place) : ""),
      ...(isGraded ? [make("td", { className: "number" }, student.grade?.toFixed(2) ?? "")] : []));
    tr.dataset.key = student.id;
    return tr;
  };
  const headings = [["Student"], ["Team", "wide"], ["How it is going"], ["Place", "number"], ...(isGraded ? [["Grade", "number"]] : [])];
  fill(byId("students"), !lines.length ? make("p", { className: "empty" }, all.length ? "Nobody." : "No students yet. Show them the class code, or load a roster.")
    : make("table", {}, make("thead", {}, make("tr", {}, ...headings.map(([text, className = ""]) => make("th", { scope: "col", className }, text)))), make("tbody", {}, ...lines.map(row))));
  fill(byId("joining"), ...(course.class_code
    ? [make("p", { className: "class-code" }, course.class_code), make("div", { className: "controls" }, make("a", { className: "button", href: "invite" }, "Show its QR code"), actionButton("New code", "joining", "on", "quiet"), actionButton("Stop joining", "joining", "", "quiet"))]
    : [make("p", { className: "note" }, "Nobody can join by a code now. With one, students type their own name and id."), actionButton("Make a class code", "joining", "on", "quiet")]));
}

function showAlike() {
  const { alike } = course;
  if (!alike) return;
  const who = (key) => {
    const team = course.teams.find((other) => other.key === key);
    return team ? actionButton(membersOf(team).map((student) => student.name).join(" and "), "student", membersOf(team)[0].id, "link") : key;
  };
  const list = (keys) => keys.flatMap((key, i) => (i ? ["; ", who(key)] : who(key)));
  const like = (group) => (group.starter ? "Like the unchanged starter" : group.house ? "Like the house bot " + group.house : "Like each other");
  const isRepeat = (n, i) => alike.neighbours.slice(0, i).some((other) => other.bot === n.nearest && other.nearest === n.bot);
  const pairs = (alike.neighbours ?? []).filter((n, i) => !isRepeat(n, i));
  const none = (items) => (items?.length ? "" : make("p", { className: "note" }, "None."));
  fill(byId("alike-found"),
    make("section", { className: "card" }, make("h2", {}, "The same choices"), make("p", { className: "note" }, "As of " + when(alike.at)), none(alike.groups),
      ...(alike.groups ?? []).map((group) => make("p", {}, make("strong", {}, like(group) + ": "), ...list(group.bots))),
      make("h3", {}, "Within a hair of optimal play"), none(alike.near_optimal), make("p", {}, ...list(alike.near_optimal ?? []))),
    make("section", { className: "card" }, make("h2", {}, "Each bot's nearest neighbour"), none(alike.neighbours), make("div", { className: "scroll tall" }, make("table", {},
      make("tbody", {}, ...pairs.map((n) => make("tr", {}, make("td", {}, who(n.bot)), make("td", {}, who(n.nearest)), make("td", { className: "number" }, `${(Math.floor(1000 * n.alike) / 10).toFixed(1)}% alike`))))))));
}

// change has the page show what a request has done.
async function change(path, body) {
  const answer = await post("api/class/" + path, body);
  await refresh();
  return answer;
}

Object.assign(actions, {
  list: (key) => (location.hash = "class=" + key),
  joining: (on) => change("joining", { on: Boolean(on) }),
  compare: () => change("alike"),
  async roster(_, form) {
    byId("roster-notes").textContent = (await change("roster", new FormData(form))).join("\n");
    form.reset();
  },
});
byId("search").oninput = showClass;
