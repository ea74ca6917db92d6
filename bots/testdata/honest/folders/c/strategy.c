#include "strategy.h"

int holds(int score, int best, int total, int final_round, int target) {
    if (final_round) return score + total > best;
    if (score + total >= target) return 1;
    return max(score, best) < target - 31 && total >= max(19, best - score - 14);
}
