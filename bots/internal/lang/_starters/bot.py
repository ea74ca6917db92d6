def choose(my_score, opponent_score, turn_total):
    """Return "roll" to roll again, or "hold" to bank the turn total.

    my_score and opponent_score are the points that each of you has banked.
    turn_total is this turn's points, which you lose if you pig out.
    """
    if turn_total >= 10:
        return "hold"
    return "roll"
