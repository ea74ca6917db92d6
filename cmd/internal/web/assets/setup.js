
// The form for a new game.

const seatRows = () => [...byId("seats").children];

function freeName() {
  const taken = seatRows().map((seat) => seat.children[1].value.trim());
  let n = 1;
  while (taken.includes(`Player ${n}`)) n++;
  return `Player ${n}`;
}

function addSeat({ person, house, guest }) {
  const seat = byId("seat").content.firstElementChild.cloneNode(true);
  const [select, name, number, remove] = seat.children;
  const [, kind, count] = house?.match(/^([^:]*:?)(.*)$/) ?? [];
  if (guest) select.selectedIndex = Math.max(0, [...select.options].findIndex((option) => option.dataset.name === guest));
  else select.value = kind ?? "person";
  select.onchange = () => {
    name.hidden = name.disabled = select.value !== "person";
    name.value = name.hidden ? "" : freeName();
    number.hidden = number.disabled = !select.value.endsWith(":");
    number.value = select.value === "hold:" ? 20 : 3;
  };
  remove.onclick = () => {
    seat.remove();
    byId("add-seat").focus();
    checkSetup();
  };
  select.onchange();
  name.value = person ?? name.value;
  number.value = count || number.value;
  byId("seats").append(seat);
}

function checkSetup() {
  seatRows().forEach((seat, _, all) => (seat.lastElementChild.disabled = all.length <= 2));
  byId("add-seat").disabled = seatRows().length >= 6;
  explainSetup();
}

let explained = null;

async function explainSetup() {
  const { rules, seats } = readSetup();
  const body = (explained = JSON.stringify({ rules, seats: seats.map(() => ({})) }));
  if (!byId("target").validity.valid || !byId("game").hidden) return;
  const sentences = await ask("api/rules", { method: "POST", body }).catch((error) => [sentence(error.message)]);
  if (body === explained && byId("game").hidden) byId("rules").replaceChildren(...listItems(sentences));
}

// House rules bring their own target, which lasts only as long as they are chosen.
let hadHouse = false;

function chooseRules() {
  const house = byId("variant").selectedOptions[0].dataset;
  if (house.target || hadHouse) {
    byId("target").value = house.target ?? 100;
    byId("final-round").checked = house.final === "true";
  }
  hadHouse = Boolean(house.target);
  while (seatRows().length < house.players) addSeat({ house: "medium" });
}

function readSetup() {
  const seats = seatRows().map(({ children: [select, name, number] }) => {
    if (select.value === "person") return { person: name.value };
    if (select.value === "guest") return { guest: select.selectedOptions[0].dataset.name };
    return { house: select.value + (number.hidden ? "" : number.value) };
  });
  const [variant, house] = byId("variant").value.split(":");
  const rules = { ...(house ? { house } : { variant }), target: byId("target").valueAsNumber, final_round: byId("final-round").checked };
  return { rules, seats, hints: byId("hints").checked };
}

// writeSetup fills in the form as it was for a game that is taken up again.
function writeSetup({ request: { rules, seats, hints }, target, final_round }) {
  byId("seats").replaceChildren();
  seats.forEach(addSeat);
  byId("variant").value = rules.house ? "house:" + rules.house : rules.variant;
  hadHouse = Boolean(rules.house);
  [byId("target").value, byId("final-round").checked, byId("hints").checked] = [target, Boolean(final_round), hints];
}

addSeat({});
// A contest's rules come with its number of players, and with the student's own bot.
const contestPlayers = byId("setup-form").dataset.players;
const ownBot = contestPlayers && byId("seat").content.querySelector("[data-name]")?.dataset.name;
addSeat(ownBot ? { guest: ownBot } : { house: "medium" });
while (seatRows().length < contestPlayers) addSeat({ house: "medium" });
chooseRules();
byId("quick").checked = withStorage((_, tab) => tab.quick === "true");
byId("quick").onchange = () => withStorage((_, tab) => (tab.quick = byId("quick").checked));
byId("variant").onchange = chooseRules;
byId("setup-form").onchange = byId("target").oninput = checkSetup;
byId("add-seat").onclick = () => {
  addSeat({});
  checkSetup();
};
