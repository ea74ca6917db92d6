package pig;

class Strategy {
    static boolean holds(int score, int best, int total, boolean finalRound, int target) {
        if (finalRound) return score + total > best;
        if (score + total >= target) return true;
        return Math.max(score, best) < target - 31 && total >= Math.max(19, best - score - 14);
    }
}
