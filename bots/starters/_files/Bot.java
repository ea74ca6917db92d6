// A Pig bot. Edit choose(), then try its folder with: pigarena check DIR

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Random;

public class Bot {
    enum Action { ROLL, HOLD }

    // "pure" promises that the same scores and turn total always get the same choice.
    // Change it to "interleaved" if choose() uses random or rolls, and to
    // "sequential" if it remembers anything from one call to the next.
    static final String MODE = "pure";

    // Use this, not Math.random(), so that your games can be played again.
    static final Random random = new Random();

    /**
     * Return Action.ROLL to roll again, or Action.HOLD to bank the turn total.
     * It is safe to use System.out.println() here.
     *
     * @param myScore       the points that you have banked
     * @param opponentScore the points that the best opponent has banked
     * @param turnTotal     this turn's points, which you lose if you pig out
     * @param goal          the score that you need to win, usually 100
     * @param rolls         how many times you have rolled in this turn
     */
    static Action choose(int myScore, int opponentScore, int turnTotal, int goal, int rolls) {
        if (turnTotal >= 10 || myScore + turnTotal >= goal) {
            return Action.HOLD;
        }
        return Action.ROLL;
    }

    // ---- The rest talks to the arena. You need not change it. ----

    public static void main(String[] args) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"), 1 << 16);
        PrintStream arena = System.out;
        System.setOut(System.err); // so that printing cannot disturb the arena
        System.setIn(InputStream.nullInputStream()); // nor a Scanner take its messages
        StringBuilder replies = new StringBuilder();
        long flushed = System.nanoTime();
        int target = 100;
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            if (line.startsWith("\"decide\"", find(line, "\"type\":"))) {
                int best = (int) number(line, "\"opponents\":");
                Action action = choose((int) number(line, "\"score\":"), best, (int) number(line, "\"turn_total\":"),
                        Math.max(target, best + 1), (int) number(line, "\"rolls\":"));
                if (best >= target && number(line, "\"score\":") + number(line, "\"turn_total\":") <= best) {
                    action = Action.ROLL; // behind in a final round, holding can only lose
                }
                replies.append("{\"id\":").append(number(line, "\"id\":")).append(",\"action\":")
                        .append(action == null ? "null" : action == Action.HOLD ? "\"hold\"" : "\"roll\"").append("}\n");
            } else if (line.startsWith("\"hello\"", find(line, "\"type\":"))) {
                target = (int) number(line, "\"target\":");
                random.setSeed(number(line, "\"seed\":"));
                replies.append("{\"type\":\"ready\",\"mode\":\"").append(MODE).append("\"}\n");
            }
            if (!input.ready() || System.nanoTime() - flushed > 25_000_000) { // a slow bot must not look silent
                arena.print(replies);
                arena.flush();
                replies.setLength(0);
                flushed = System.nanoTime();
            }
        }
    }

    /** Returns where a key's value starts. */
    static int find(String line, String key) {
        int at = line.indexOf(key);
        at = at < 0 ? line.length() : at + key.length();
        return line.startsWith(" ", at) ? at + 1 : at;
    }

    /** Returns a key's number, or the largest in its list. */
    static long number(String line, String key) {
        int at = find(line, key);
        String ends = line.startsWith("[", at) ? "]" : ",}";
        long value = 0, largest = 0;
        for (; at < line.length() && ends.indexOf(line.charAt(at)) < 0; at++) {
            value = Character.isDigit(line.charAt(at)) ? 10 * value + line.charAt(at) - '0' : 0;
            largest = Math.max(largest, value);
        }
        return largest;
    }
}
