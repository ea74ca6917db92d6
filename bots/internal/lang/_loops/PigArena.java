package pigarena;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;

/** The protocol loop of a Java method: PigArena CLASS METHOD PARAMETERS IGNORES. Its public fields are for the bot. */
public final class PigArena {
    public static int[] opponents;
    /** How many players move after this one in a final round, or -1 before it. */
    public static int turnsAfter;
    public static int target, players;
    public static boolean finalRound;
    public static String variant;
    /** The JSON of house rules, or "". */
    public static String house = "";
    /** What a roll can do under them. */
    public static Outcome[] outcomes = {};

    public static final class Outcome {
        public int add;
        public String then;
        public double chance;
    }

    /** Stands in for each generator that the bot makes without a seed. */
    public static final Random random = new Random();

    /** What a bot may use without defining it. */
    public static final class Words {
        public static final String ROLL = "roll", HOLD = "hold";
    }

    public enum Action { ROLL, HOLD }

    /** Java 25's console, for any Java. Nobody is there to type. */
    public static final class IO {
        public static void print(Object text) { System.out.print(text); }
        public static void println(Object text) { System.out.println(text); }
        public static void println() { System.out.println(); }
        public static String readln(String... prompt) { return null; }
    }

    private static Method strategy;
    private static Object owner;

    private static void readHouse(String hello) {
        int start = hello.indexOf("\"house\":{");
        if (start < 0) return;
        int list = hello.indexOf("\"outcomes\":[", start), end = hello.indexOf("]}", list);
        house = hello.substring(start + "\"house\":".length(), end + 2);
        String[] items = hello.substring(list, end).split("\\{");
        outcomes = new Outcome[items.length - 1];
        for (int i = 0; i < outcomes.length; i++) {
            String[] words = items[i + 1].split("[\":,}]+");
            outcomes[i] = new Outcome();
            outcomes[i].add = Integer.parseInt(words[2]);
            outcomes[i].then = words[4];
            outcomes[i].chance = Double.parseDouble(words[6]);
        }
    }

    public static void main(String[] args) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"), 1 << 16);
        PrintStream arena = System.out;
        System.setOut(new PrintStream(new BufferedOutputStream(System.err), false, "UTF-8"));
        System.setIn(InputStream.nullInputStream());
        String hello = input.readLine();
        target = numbers(hello, "target", 1)[0];
        players = numbers(hello, "players", 1)[0];
        finalRound = hello.contains("\"final_round\":true");
        variant = hello.split("\"variant\":\"")[1].split("\"")[0];
        readHouse(hello);
        random.setSeed(numbers(hello, "seed", 1)[0]);
        try {
            load(args[0], args[1], Integer.parseInt(args[2]));
        } catch (ExceptionInInitializerError | InvocationTargetException error) {
            fail(trace(error.getCause()));
        } catch (ReflectiveOperationException error) {
            fail("Error: make " + args[1] + "() static, or give its class a constructor without parameters");
        }
        random.setSeed(numbers(hello, "seed", 1)[0]);
        String ignores = args[3].equals("rolls") ? "\"game\",\"rolls\"" : "\"game\"";
        String reply = "{\"type\":\"ready\",\"mode\":\"auto\",\"bulk\":true,\"ignores\":[" + ignores + "]}\n";
        while (true) {
            System.out.flush();
            arena.print(reply);
            arena.flush();
            String line = input.readLine();
            if (line == null) {
                Runtime.getRuntime().halt(0); // the bot's threads must not keep it alive
            }
            reply = answer(line);
        }
    }

    private static void fail(String text) {
        System.out.println(text);
        System.out.flush();
        System.exit(1);
    }

    private static void load(String className, String name, int parameters) throws ReflectiveOperationException {
        Class<?> bot = Class.forName(className);
        for (Method method : bot.getDeclaredMethods()) {
            if (method.getName().equals(name) && method.getParameterCount() == parameters) {
                strategy = method;
            }
        }
        if (strategy == null) {
            throw new NoSuchMethodException();
        }
        strategy.setAccessible(true);
        if (!Modifier.isStatic(strategy.getModifiers())) {
            Constructor<?> constructor = bot.getDeclaredConstructor();
            constructor.setAccessible(true);
            owner = constructor.newInstance();
        }
    }

    /** Returns the first numbers after a key, with -1 for null and for a missing key. */
    private static int[] numbers(String line, String key, int count) {
        int[] values = new int[count];
        Arrays.fill(values, -1);
        int at = line.indexOf("\"" + key + "\":");
        for (int n = 0, i = at + key.length() + 3; at >= 0 && n < count; n++, i++) {
            while (line.charAt(i) == '[' || line.charAt(i) == ',') {
                i++;
            }
            for (char c; (c = line.charAt(i)) != ',' && c != ']' && c != '}'; i++) {
                values[n] = c > '9' ? -1 : 10 * Math.max(values[n], 0) + c - '0';
            }
        }
        return values;
    }

    private static String answer(String line) throws IllegalAccessException {
        int count = 1;
        for (int i = line.indexOf("\"score\":"); line.charAt(i) != ']'; i++) {
            count += line.charAt(i) == ',' ? 1 : 0;
        }
        int[] scores = numbers(line, "score", count), others = numbers(line, "opponents", count * (players - 1));
        int[] totals = numbers(line, "turn_total", count), rolls = numbers(line, "rolls", count);
        int[] after = numbers(line, "turns_after", count), seeds = numbers(line, "reseed", count);
        StringBuilder reply = new StringBuilder("{\"id\":").append(numbers(line, "id", 1)[0]).append(",\"actions\":\"");
        char slip = 0;
        String said = null;
        for (int i = 0; i < count; i++) {
            int best = 0;
            opponents = new int[players - 1];
            for (int n = 0; n < opponents.length; n++) {
                opponents[n] = others[n * count + i];
                best = Math.max(best, opponents[n]);
            }
            turnsAfter = after[i];
            if (seeds[i] > 0) {
                random.setSeed(seeds[i] * 0x9e3779b97f4a7c15L >>> 16); // near seeds would give near draws
            }
            Object[] given = {scores[i], best, totals[i], Math.max(target, best + 1), rolls[i]};
            char letter = 0;
            try {
                Object value = strategy.invoke(owner, Arrays.copyOf(given, strategy.getParameterCount()));
                letter = letterOf(value);
                if (letter == 0 && slip == 0) {
                    slip = 'v';
                    said = value instanceof String ? "\"" + value + "\"" : String.valueOf(value);
                }
            } catch (InvocationTargetException error) {
                if (slip == 0) {
                    slip = 'e';
                    said = trace(error.getCause());
                }
            }
            reply.append(letter == 0 ? slip : letter);
        }
        if (said != null) {
            reply.append("\",\"errors\":[\"");
            said.chars().limit(2000).forEach(c -> reply.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5));
        }
        return reply.append(said == null ? "\"}\n" : "\"]}\n").toString();
    }

    private static char letterOf(Object value) {
        String name = strategy.getName();
        if (name.equals("choose")) {
            String word = String.valueOf(value instanceof Enum ? ((Enum<?>) value).name() : value);
            word = word.trim().toLowerCase(Locale.ROOT);
            return word.equals("roll") || word.equals("hold") ? word.charAt(0) : 0;
        }
        return !(value instanceof Boolean) ? 0 : (Boolean) value == name.endsWith("old") ? 'h' : 'r';
    }

    /** Words an error with the frames from the bot's own method up. */
    private static String trace(Throwable error) {
        StringBuilder text = new StringBuilder(error.toString());
        StackTraceElement[] frames = error.getStackTrace();
        int end = Math.min(frames.length, 10);
        while (end > 0 && (frames[end - 1].getModuleName() != null
                || frames[end - 1].getClassName().matches("(pigarena|jdk[.]internal)[.].*"))) {
            end--;
        }
        for (int i = 0; i < end; i++) {
            text.append(frames[i].getClassName().startsWith("pigarena.") ? "" : "\n\tat " + frames[i]);
        }
        return text.toString();
    }
}
