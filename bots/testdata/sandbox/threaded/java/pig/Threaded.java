package pig;

import java.nio.file.Files;
import java.security.SecureRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

class Threaded {
    static final ExecutorService pool = Executors.newFixedThreadPool(4, task -> {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        return thread;
    });

    static {
        try {
            Files.delete(Files.write(Files.createTempFile("bot", ".tmp"), new SecureRandom().generateSeed(8)));
        } catch (java.io.IOException e) {
            throw new RuntimeException(e);
        }
    }

    static boolean holds(int score, int best, int total, boolean finalRound, int target) {
        return CompletableFuture.supplyAsync(() -> Strategy.holds(score, best, total, finalRound, target), pool).join();
    }
}
