
// One student, for the instructor.

let opened = null; // { student, team, fields }, with the fields as they were shown

// A field has the browser's own time, and the server gets the zone with it.
const pad = (n) => String(Math.floor(Math.abs(n))).padStart(2, "0");
const toField = (time) => (time ? new Date(new Date(time) - 60000 * new Date(time).getTimezoneOffset()).toISOString().slice(0, 16) : "");

function fromField(local) {
  const east = -new Date(local).getTimezoneOffset();
  return local && `${local}:00${east < 0 ? "-" : "+"}${pad(east / 60)}:${pad(east % 60)}`;
}

async function showVersions() {
  const team = await ask("api/class/teams/" + opened.team.id);
  const buttons = (v) => [actionButton("Source", "source", v.id), v.is_late && actionButton(v.accepted ? "Refuse" : "Accept", v.accepted ? "refuse" : "accept", v.id)];
  const author = (v) => team.members > 1 && "by " + course.students.find((student) => student.id === v.author)?.name;
  if (team.id === opened.team.id) fill(byId("student-versions"), versionList((opened.versions = team.versions), buttons, author));
}

async function openStudent(id) {
  const student = course.students.find((other) => other.id === Number(id));
  const [team, { elements }] = [teamOf(student), byId("person")];
  const others = course.students.filter((other) => other !== student).sort((a, b) => a.name.localeCompare(b.name));
  elements.partner.replaceChildren(make("option", { value: 0 }, "None"), ...others.map((other) => make("option", { value: other.id }, `${other.name} ${other.school_id && `(${other.school_id})`}`)));
  const fields = { name: student.name, id: student.school_id, team: team.name === team.key ? "" : team.name,
    partner: String(others.find((other) => other.team === team.id)?.id ?? 0), extension: toField(student.extension) };
  for (const [name, value] of Object.entries(fields)) elements.namedItem(name).value = value;
  [elements.team.placeholder, elements.removed.checked] = [team.key, team.removed];
  [byId("student-title").textContent, byId("student-link").value] = [student.name, student.link];
  byId("student-stuck").textContent = student.stuck ? "Their last try: " + student.stuck : "";
  opened = { student, team, fields };
  await showVersions();
  if (!byId("student").open) byId("student").showModal();
}

// aboutPairing names the bot that will play only where that is sure: a student brings only their own versions, and lateness may change.
function aboutPairing(student, partner, hasOtherChanges) {
  const teams = [teamOf(student), teamOf(partner)];
  if (teams[1].removed) return `${partner.name}'s team has been taken out. Each will see all of the other's code, and neither will play until it is put back.`;
  const isSure = !hasOtherChanges && teams[0].members === 1 && teams.every(({ removed, versions: [newest] }) => !removed && (!newest || (newest.state === "ranked" && !newest.is_late)));
  const [newest] = teams.flatMap((team) => team.versions.slice(0, 1)).sort((a, b) => b.id - a.id);
  const which = isSure && newest ? ` Now that is the one that ${course.students.find((other) => other.id === newest.author).name} submitted ${when(newest.arrived)}.` : "";
  return `Each will see all of the other's code, and the newest version of either that can play will stand for both, as ${teams[1].name}.${which}`;
}

Object.assign(actions, {
  student: openStudent,
  source: (id) => showSource("api/class/versions/" + id, `${opened.student.name}, version ${opened.versions.find((v) => v.id === Number(id)).number}`),
  accept: (id) => change(`versions/${id}/accepted`, { on: true }),
  refuse: (id) => change(`versions/${id}/accepted`, { on: false }),
  async person(now) {
    const { student, team, fields } = opened;
    const ifChanged = (name, value = now[name]) => (now[name] === fields[name] ? undefined : value);
    const partner = course.students.find((other) => other.id === ifChanged("partner", Number(now.partner)));
    if (partner && !await isConfirmed(`Pair ${student.name} with ${partner.name}?`, aboutPairing(student, partner, now.removed || now.extension !== fields.extension), "Pair them")) return;
    await post("api/class/teams/" + team.id, { name: ifChanged("team"), removed: Boolean(now.removed) });
    await change("students/" + student.id, { name: ifChanged("name"), id: ifChanged("id"), partner: ifChanged("partner", Number(now.partner)), extension: ifChanged("extension", fromField(now.extension)) });
    byId("student").close();
    tell("Saved.");
  },
  async resetLink() {
    if (!await isConfirmed("Make a new link?", "The old one stops working, and every browser that used it is signed out.", "Reset it")) return;
    await change("students/" + opened.student.id, { reset_link: true });
    byId("student-link").value = course.students.find((student) => student.id === opened.student.id).link;
    tell("There is a new link: send it to the student.");
  },
});
