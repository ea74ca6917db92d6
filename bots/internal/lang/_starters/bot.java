class Bot {
    // Return "roll" to roll again, or "hold" to bank the turn total.
    //
    // myScore and opponentScore are the points that each of you has banked.
    // turnTotal is this turn's points, which you lose if you pig out.
    static String choose(int myScore, int opponentScore, int turnTotal) {
        if (turnTotal >= 10) {
            return "hold";
        }
        return "roll";
    }
}
