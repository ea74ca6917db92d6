def choose(my_score, opponent_score, turn_total):
    if turn_total >= 10:
        return "hold"
    return "roll"
