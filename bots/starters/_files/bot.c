// A Pig bot. Edit choose(), then try its folder with: pigarena check DIR

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#pragma GCC diagnostic error "-Wreturn-type" // choose() must always return

typedef enum { ROLL = 'r', HOLD = 'h' } Action;

// "pure" promises that the same scores and turn total always get the same choice.
// Change it to "interleaved" if choose() uses rand() or rolls, and to
// "sequential" if it remembers anything from one call to the next.
#define MODE "pure"

// Return ROLL to roll again, or HOLD to bank the turn total.
// It is safe to printf() here.
//
//   my_score        the points that you have banked
//   opponent_score  the points that the best opponent has banked
//   turn_total      this turn's points, which you lose if you pig out
//   goal            the score that you need to win, usually 100
//   rolls           how many times you have rolled in this turn
Action choose(int my_score, int opponent_score, int turn_total, int goal, int rolls) {
    if (turn_total >= 10 || my_score + turn_total >= goal) {
        return HOLD;
    }
    return ROLL;
}

// ---- The rest talks to the arena. You need not change it. ----

// Returns where a key's value starts.
static const char *find(const char *line, const char *key) {
    const char *at = strstr(line, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), " ") : "";
}

// Returns a key's number, or the largest in its list.
static long number(const char *line, const char *key) {
    const char *at = find(line, key);
    if (*at != '[') return atol(at);
    long largest = 0;
    for (; *at == '[' || *at == ','; at += 1 + strcspn(at + 1, ",]")) {
        if (atol(at + 1) > largest) largest = atol(at + 1);
    }
    return largest;
}

static double seconds(void) {
    struct timeval now;
    gettimeofday(&now, NULL);
    return now.tv_sec + now.tv_usec / 1e6;
}

static void answer(const char *line, FILE *arena) {
    static int target = 100;
    if (strncmp(find(line, "\"type\":"), "\"decide\"", 8) == 0) {
        int best = number(line, "\"opponents\":");
        Action action = choose(number(line, "\"score\":"), best, number(line, "\"turn_total\":"),
                               best >= target ? best + 1 : target, number(line, "\"rolls\":"));
        if (best >= target && number(line, "\"score\":") + number(line, "\"turn_total\":") <= best) {
            action = ROLL; // behind in a final round, holding can only lose
        }
        fprintf(arena, "{\"id\":%ld,\"action\":%s}\n", number(line, "\"id\":"),
                action == HOLD ? "\"hold\"" : action == ROLL ? "\"roll\"" : "null");
    } else if (strncmp(find(line, "\"type\":"), "\"hello\"", 7) == 0) {
        target = number(line, "\"target\":");
        srand(number(line, "\"seed\":"));
        fprintf(arena, "{\"type\":\"ready\",\"mode\":\"%s\"}\n", MODE);
    }
}

int main(void) {
    static char input[16 << 20], output[1 << 16];
    int from_arena = dup(0);
    FILE *arena = fdopen(dup(1), "w");
    setvbuf(arena, output, _IOFBF, sizeof output);
    dup2(2, 1); // so that printf() cannot disturb the arena
    close(0);   // nor scanf() take its messages
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    long kept = 0, received;
    while ((received = read(from_arena, input + kept, sizeof input - kept)) > 0) {
        char *line = input, *limit = input + kept + received, *end;
        for (double flushed = seconds(); (end = memchr(line, '\n', limit - line)); line = end + 1) {
            *end = '\0';
            answer(line, arena);
            if (seconds() - flushed > 0.025) { // a slow bot must not look silent
                fflush(arena);
                flushed = seconds();
            }
        }
        fflush(arena);
        kept = limit - line;
        memmove(input, line, kept);
    }
    return 0;
}
