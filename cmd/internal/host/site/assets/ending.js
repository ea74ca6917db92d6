
// The final, the grades and publishing.

const fileLabels = { "gradebook.csv": "The filled gradebook", "grades.csv": "All grades", "feedback.zip": "Feedback", "final.db": "The record" };

// reservations say why the final that has been run may not be the last word.
function reservations() {
  const extended = course.teams.filter((team) => course.is_past && !team.removed && new Date(team.deadline) > Date.now());
  return [
    extended.length && `An extension has not ended for ${extended.flatMap(membersOf).map((student) => student.name).join("; ")}.`,
    course.is_stale && "The entries or the settings have changed since the final was run, so it should be run again.",
  ].filter(Boolean);
}

function showEnding() {
  const { final, deadline, is_past } = course;
  const note = (text) => make("p", { className: "note" }, text);
  const undecided = course.teams.filter(({ removed, versions: [newest] }) => !removed && newest?.is_late && !newest.accepted).length;
  fill(byId("run"),
    note(is_past ? `The deadline was ${whenExactly(deadline)}. Each team plays its newest version that counts and can play.`
      : deadline ? `The contest is open until ${whenExactly(deadline)}.` : "The contest has no deadline yet."),
    undecided ? make("p", { className: "trouble" }, make("a", { href: "#class=late" }, `${count(undecided, "team")} submitted late.`), " Such a version plays only if you accept it.") : "",
    ...reservations().map((text) => make("p", { className: "trouble" }, text)),
    !is_past ? actionButton("Close the contest now", "close", "", "quiet") : actionButton(final ? "Run it again" : "Run the final", "final", "", final ? "quiet" : ""));
  fill(byId("downloads"), ...course.downloads.map((file, i) => make("a", { className: i ? "button quiet" : "button", href: "api/class/files/" + file, download: file }, fileLabels[file])));
  fill(byId("stage"), make("a", { className: "button quiet", href: "finale" }, "Open the finale"));
  fill(byId("publishing"), ...(course.is_published
    ? [make("p", {}, "The results, the report and the record are on ", make("a", { href: "./" }, "the front page"), "."),
      actionButton(course.shows_feedback ? "Hide the students' feedback" : "Show each student their grade and feedback", "feedback", course.shows_feedback ? "" : "on", "quiet")]
    : [note("Everybody gets the results, the seed, the final's rules and a record that they can verify. It shows how each bot plays, but no code and no real name."), actionButton("Publish", "publish", "", "")]));
  for (const stage of [...byId("stages").children].slice(1)) stage.inert = !final;
  fill(byId("results"), final ? ladderTable(final.rows) : make("p", { className: "empty" }, "The results will stand here, for you alone."),
    final?.excluded ? make("p", { className: "empty" }, "Could not play: " + final.excluded.join(", ")) : "");
}

Object.assign(actions, {
  close: async () => await isConfirmed("Close the contest now?", "That sets the deadline to this moment. You can move it again in the settings.", "Close it") && change("close"),
  async final() {
    const again = "That replaces these results and downloads, so fill the gradebook again afterwards. Whatever you have published stays until you publish again.";
    if (!course.final || await isConfirmed("Run the final again?", again, "Run it again")) await change("final");
  },
  grades: async (_, form) => (!reservations().length || await isConfirmed("Grade this final all the same?", reservations().join(" "), "Grade it")) && change("grades", new FormData(form)),
  publish: async () => await isConfirmed("Publish the final?", [...reservations(), "Publishing reveals the seed, and ends submissions for good."].join(" "), reservations().length ? "Publish all the same" : "Publish") && change("publish"),
  feedback: (on) => change("feedback", { on: Boolean(on) }),
  stop: () => change("stop"),
});
