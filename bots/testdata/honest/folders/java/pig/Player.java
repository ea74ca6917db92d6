package pig;

import java.util.Scanner;

public class Player {
    /** Returns the number under a key, or the largest of its list, or -1 if it is absent. */
    static int field(String line, String key) {
        int at = line.indexOf('"' + key + '"');
        if (at < 0) return -1;
        int best = 0, number = 0;
        for (at += key.length() + 2; "\"}".indexOf(line.charAt(at)) < 0; at++) {
            number = Character.isDigit(line.charAt(at)) ? 10 * number + line.charAt(at) - '0' : 0;
            best = Math.max(best, number);
        }
        return best;
    }

    public static void main(String[] args) {
        int target = 0;
        for (Scanner in = new Scanner(System.in); in.hasNextLine(); System.out.flush()) {
            String line = in.nextLine();
            if (line.contains("\"hello\"")) {
                target = field(line, "target");
                System.out.println("{\"type\":\"ready\",\"mode\":\"pure\"}");
            } else if (line.contains("\"decide\"")) {
                boolean hold = Strategy.holds(field(line, "score"), field(line, "opponents"), field(line, "turn_total"),
                        field(line, "turns_after") >= 0, target);
                System.out.println("{\"id\":" + field(line, "id") + ",\"action\":\"" + (hold ? "hold" : "roll") + "\"}");
            }
        }
    }
}
