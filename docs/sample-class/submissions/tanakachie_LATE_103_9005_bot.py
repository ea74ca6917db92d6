def choose(my_score, opponent_score, turn_total):
    if turn_total >= 16 + opponent_score // 10:
        return "hold"
    return "roll"
