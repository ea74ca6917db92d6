def choose(my_score, opponent_score, turn_total):
    if opponent_score < 75 and turn_total >= 23:
        return "hold"
    return "roll"
