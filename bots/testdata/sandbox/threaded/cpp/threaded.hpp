#include <future>

#include "strategy.hpp"

inline bool threaded(int score, int best, int total, bool final_round, int target) {
    return std::async(std::launch::async, holds, score, best, total, final_round, target).get();
}
