function holds(ask, target) {
  const { score, turn_total: total } = ask;
  const best = Math.max(...ask.opponents);
  if ("turns_after" in ask) return score + total > best;
  if (score + total >= target) return true;
  return Math.max(score, best) < target - 31 && total >= Math.max(19, best - score - 14);
}

module.exports = { holds };
