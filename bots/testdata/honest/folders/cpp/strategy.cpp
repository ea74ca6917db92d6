#include "strategy.hpp"

#include <algorithm>

bool holds(int score, int best, int total, bool final_round, int target) {
    if (final_round) return score + total > best;
    if (score + total >= target) return true;
    return std::max(score, best) < target - 31 && total >= std::max(19, best - score - 14);
}
