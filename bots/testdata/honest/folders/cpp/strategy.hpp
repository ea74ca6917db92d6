bool holds(int score, int best, int total, bool final_round, int target);
