
// The table, for a game and for a replay. The server has applied the rules.

// A face that no ordinary die has is written out. Under house rules a 1 need not be bad, so a die is red if its roll was.
function die(face, isBad) {
  const pips = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]][face - 1];
  return draw("svg", { viewBox: "0 0 100 100", class: isBad ? "die one" : "die", role: "img", "aria-label": `a ${face}` },
    draw("rect", { x: 3, y: 3, width: 94, height: 94, rx: 18 }),
    ...(pips?.map((pip) => draw("circle", { cx: 27 + 23 * (pip % 3), cy: 27 + 23 * Math.floor(pip / 3), r: 9 }))
      ?? [draw("text", { x: 50, y: 50, "font-size": face > 99 ? 34 : 56 }, String(face))]));
}

const diceOf = (step, house) => (step?.dice ?? []).map((face) => die(face, house ? ["pig_out", "wipe"].includes(step.outcome) : face === 1));

const seatBadge = (seat) => make("span", { className: `badge seat-${seat}` }, String(seat + 1));

function describeStep(name, step) {
  const rolled = step.dice ? `rolled ${step.dice.join(" and ")}` : "";
  switch (step.outcome) {
    case "hold": return `${name} ${rolled && rolled + " and "}banked ${step.total}.`;
    case "pig_out": return `${name} ${rolled} and pigged out${step.total ? ", losing " + step.total : ""}.`;
    case "wipe": return `${name} ${rolled} and lost the whole score.`;
    case "forfeit": return `${name} dropped out: it ${step.message}`;
    default: return `${name} ${rolled}: ${step.total} this turn.`;
  }
}

function describeFinalRound({ rules, names, steps, winner }, scores) {
  const closer = steps.find((step) => step.scores?.[step.seat] >= rules.target)?.seat;
  if (closer === undefined) return { text: `Once a player banks ${rules.target}, the others get one last turn.` };
  const best = Math.max(...scores);
  const leaders = names.map((_, n) => (closer + n) % names.length).filter((seat) => scores[seat] === best).map((seat) => names[seat]);
  if (winner === undefined) return { isOn: true, text: `Final round! The score to beat is ${best}, by ${leaders[0]}.` };
  if (leaders.length === 1 || winner < 0) return { isOn: true, text: "The final round is over." };
  return { isOn: true, text: `${new Intl.ListFormat("en").format(leaders)} tie at ${best}: ${names[winner]} banked it first, and so wins.` };
}

// showStage draws a game after some steps. Its winner is undefined until it is over.
function showStage(stage, game) {
  const { rules, names, steps, winner } = game;
  const [step, scores] = [steps.at(-1), steps.findLast((past) => past.scores)?.scores ?? names.map(() => 0)];
  stage.querySelector(".players").replaceChildren(...names.map((name, seat) => {
    const atStake = step?.seat === seat && !step.outcome ? step.total : 0;
    const isOut = steps.some((past) => past.seat === seat && past.outcome === "forfeit");
    const bar = (kind, points) => draw("rect", { class: kind, height: "100%", width: `${Math.min(100, 100 * points / rules.target)}%` });
    return make("div", { className: `player${step?.seat === seat ? " moving" : ""}${winner === seat ? " winner" : ""}` },
      make("span", { className: "who" }, seatBadge(seat), make("span", { className: "name" }, name)),
      make("span", { className: "score" }, String(scores[seat]), make("small", {}, isOut ? " out" : atStake ? ` +${atStake}` : "")),
      draw("svg", { "aria-hidden": "true" }, bar("stake", scores[seat] + atStake), bar("banked", scores[seat])));
  }));
  const final = rules.final_round ? describeFinalRound(game, scores) : {};
  const banner = stage.querySelector(".final");
  banner.hidden = !rules.final_round;
  banner.classList.toggle("on", Boolean(final.isOn));
  if (banner.textContent !== final.text) banner.textContent = final.text ?? ""; // or it would be read out at every roll
  const dice = stage.querySelector(".dice");
  if (step?.dice || !steps.at(-2)?.dice || dice.shown !== steps.at(-2)) { // the same dice do not tumble again
    dice.shown = steps.findLast((past) => past.dice);
    dice.replaceChildren(...diceOf(dice.shown, rules.house));
  }
  dice.classList.toggle("spent", !step?.dice);
  stage.classList.toggle("house", Boolean(rules.house));
  stage.querySelector(".caption").replaceChildren(step ? describeStep(names[step.seat], step) : `${names[0]} to start.`,
    ...(step?.rules ?? []).map((rule) => make("span", { className: "rule" }, ` Rule: ${rule}`)));
}

// faultsOf sets out why bots dropped out.
const faultsOf = ({ names, steps }) => steps.filter((step) => step.message)
  .map((step) => fold([describeStep(names[step.seat], step), ...(step.details ?? [])].join("\n")));
