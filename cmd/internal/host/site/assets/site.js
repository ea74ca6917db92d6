
// What every page of a contest needs.

const post = (path, body = {}, seconds = 60) => ask(path, { method: "POST", body: body instanceof FormData ? body : JSON.stringify(body) }, seconds);
const when = (time) => new Date(time).toLocaleString(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
const whenExactly = (time) => new Date(time).toLocaleString(undefined, { weekday: "short", month: "short", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" });
const chip = (text, tone = "") => make("span", { className: "chip " + tone }, text);
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const ordinal = (n) => n + ({ one: "st", two: "nd", few: "rd" }[new Intl.PluralRules("en", { type: "ordinal" }).select(n)] ?? "th");

// An action's button is drawn again at each update, so it names what it does, and the page listens.
function actionButton(text, action, id = "", className = "quiet small") {
  const button = make("button", { type: "button", className }, text);
  Object.assign(button.dataset, { action, id });
  return button;
}

const actions = {};
addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  if (button) attempt(button, () => actions[button.dataset.action](button.dataset.id, button));
});
addEventListener("submit", (e) => {
  const act = actions[e.target.getAttribute("id")]; // a field may be called id too
  if (!act) return;
  e.preventDefault();
  attempt(e.target, () => act(Object.fromEntries(new FormData(e.target)), e.target));
});

// attempt does not begin again while it is under way, and shows any error.
async function attempt(source, act) {
  if (source.isBusy) return;
  source.isBusy = true;
  try {
    await act();
  } catch (error) {
    tell(sentence(error.message), "bad");
  }
  source.isBusy = false;
}

const toast = document.body.appendChild(make("p", { id: "toast", role: "alert", popover: "auto" }));

// tell leaves bad news until the next tap.
function tell(text, tone = "good") {
  clearTimeout(toast.timer);
  (document.querySelector("dialog[open]") ?? document.body).append(toast); // or it would lie behind
  Object.assign(toast, { textContent: text, className: tone }).showPopover();
  if (tone === "good") toast.timer = setTimeout(() => toast.hidePopover(), 3000 + 50 * text.length);
}

function isConfirmed(question, explanation, yes) {
  const dialog = make("dialog", { id: "confirm" }, make("form", { method: "dialog" }, make("h2", {}, question), make("p", {}, explanation),
    make("div", { className: "controls" }, make("button", { value: "yes" }, yes), make("button", { className: "quiet", autofocus: true }, "Cancel"))));
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => (dialog.onclose = () => {
    dialog.remove();
    resolve(dialog.returnValue === "yes");
  }));
}

// follow shows what a path answers, again and again. It returns a function that does so at once.
function follow(path, show, pause) {
  let [timer, latest] = [0, 0];
  async function refresh() {
    const mine = ++latest;
    clearTimeout(timer);
    const answer = document.hidden && mine > 1 ? null : await ask(path, {}, 30).catch((error) => error);
    if (mine !== latest) return;
    if (answer?.status === 401) return location.reload();
    byId("offline").hidden = !(answer instanceof Error);
    if (answer && byId("offline").hidden) show(answer);
    timer = setTimeout(refresh, pause() * (1 + Math.random() / 4));
  }
  document.addEventListener("visibilitychange", refresh);
  refresh();
  return refresh;
}

actions.copy = async (id) => {
  byId(id).select();
  await (navigator.clipboard?.writeText(byId(id).value) ?? document.execCommand("copy")); // plain HTTP has no clipboard
  tell("Copied.");
};
actions.leave = async () => {
  await window.saveFirst?.();
  await post("api/leave");
  location.replace("./");
};
