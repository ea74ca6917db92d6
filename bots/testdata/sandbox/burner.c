/* Holds at once, while its threads burn CPU for as long as it lives. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void *burn(void *unused) {
    for (volatile int n = 0;; n = !n) {}
}

int main(void) {
    static char line[1 << 16];
    alarm(120);
    for (int id, threads = 0; fgets(line, sizeof line, stdin); fflush(stdout)) {
        char *at = strstr(line, "\"id\":");
        if (strstr(line, "\"hello\"")) {
            puts("{\"type\":\"ready\"}");
        } else if (at && sscanf(at + 5, "%d", &id) == 1) {
            printf("{\"id\":%d,\"action\":\"hold\"}\n", id);
            if (!threads) fprintf(stderr, "%d\n", getpid());
            for (pthread_t thread; threads < 12; threads++) pthread_create(&thread, NULL, burn, NULL);
        }
    }
}
