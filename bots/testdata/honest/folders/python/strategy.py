def holds(ask, target):
    score, total, best = ask["score"], ask["turn_total"], max(ask["opponents"])
    if "turns_after" in ask:
        return score + total > best
    if score + total >= target:
        return True
    return max(score, best) < target - 31 and total >= max(19, best - score - 14)
