static inline int max(int a, int b) { return a > b ? a : b; }

int holds(int score, int best, int total, int final_round, int target);
