// The protocol loop of a C or C++ function. It compiles as either.
// PIG_YES is the letter for true from should_hold or should_roll, or 0 for choose. PIG_READS_ROLLS is 0 or 1.

#include <ctype.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __linux__
#include <unwind.h>
#endif

enum { MOST = 4096 }; // positions in a line

struct pig_arena pig_arena;

// slip is the letter of a line's first error or wrong value, and said its text.
static char slip, said[1024];
static jmp_buf next_position;

unsigned pig_entropy(void) { return (unsigned)rand() << 17 ^ (unsigned)rand() << 8 ^ (unsigned)rand(); }

char pig_word(const char *word, int length) {
    char lower[5] = "";
    if (word && length < 0) length = (int)strnlen(word, 100);
    for (int i = 0; word && length == 4 && i < 4; i++) lower[i] = (char)(word[i] | ' ');
    if (!PIG_YES && (!memcmp(lower, "roll", 4) || !memcmp(lower, "hold", 4))) return lower[0];
    if (!slip) snprintf(said, 100, word ? "\"%.*s\"" : "NULL", length, word);
    return 0;
}

char pig_number(long number, int is_roll, int is_hold) {
    if (PIG_YES) return number ? PIG_YES : 'r' + 'h' - PIG_YES;
    if (is_roll || is_hold) return is_hold ? 'h' : 'r';
    if (slip) return 0;
    if ((number | ' ') == 'r' || (number | ' ') == 'h') snprintf(said, 100, "'%c'", (int)number);
    else snprintf(said, 100, "%ld", number);
    return 0;
}

#ifdef __linux__
// The arena turns these distances from pig_ask into the bot's files and lines.
static _Unwind_Reason_Code note_frame(struct _Unwind_Context *frame, void *unused) {
    int is_exact = 0;
    long distance = (long)(_Unwind_GetIPInfo(frame, &is_exact) - (_Unwind_Ptr)pig_ask);
    size_t used = strlen(said);
    snprintf(said + used, sizeof said - used, "\n@%ld", distance - !is_exact);
    return used < sizeof said - 50 ? _URC_NO_REASON : _URC_END_OF_STACK;
}
#endif

void pig_fail(const char *cause, const char *detail) {
    if (!slip) {
        slip = 'e';
        snprintf(said, sizeof said, "%s: %.300s", cause, detail);
#ifdef __linux__
        _Unwind_Backtrace(note_frame, NULL);
#endif
    }
    longjmp(next_position, 1);
}

#ifndef _WIN32
static void on_signal(int number) {
    pig_fail("Error", number == SIGFPE    ? "division by zero"
                      : number == SIGABRT ? "an assertion failed, or abort() was called"
                      : number == SIGILL || number == SIGTRAP
                          ? "an impossible operation, such as dividing by zero or following NULL"
                          : "segmentation fault");
}

static void catch_signals(void) {
    static char room[1 << 18]; // endless recursion leaves none on the stack
    static stack_t stack;
    static struct sigaction action;
    stack.ss_sp = room;
    stack.ss_size = sizeof room;
    sigaltstack(&stack, NULL);
    action.sa_handler = on_signal;
    action.sa_flags = SA_NODEFER | SA_ONSTACK;
    const int numbers[] = {SIGFPE, SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT};
    for (int i = 0; i < 6; i++) sigaction(numbers[i], &action, NULL);
}
#else
static void catch_signals(void) {}
#endif

// Reads the numbers of a key's value up to its end, with -1 for null, and returns where that is.
static const char *numbers(const char *at, int *values, int *count) {
    for (*count = 0; *count < MOST; at++) {
        int value = 0;
        while (*at == '[' || *at == ',') at++;
        for (; *at >= '0' && *at <= '9'; at++) value = 10 * value + *at - '0';
        if (*at == 'n') value = -1, at += 4;
        values[(*count)++] = value;
        if (*at != ',') break;
    }
    return at + 1;
}

// Reads a column if it comes next, and else makes it all -1.
static const char *column(const char *at, const char *key, int *values, int count) {
    if (strncmp(at, key, strlen(key)) == 0) return numbers(at + strlen(key), values, &count);
    memset(values, -1, count * sizeof *values);
    return at;
}

static int number_after(const char *line, const char *key) { return atoi(strstr(line, key) + strlen(key)); }

static void answer(const char *line, FILE *arena) {
    static int scores[MOST], others[5][MOST], totals[MOST], rolls[MOST], after[MOST], seeds[MOST], count;
    static char letters[MOST + 1];
    static volatile int i;
    const char *at = numbers(strstr(line, "\"score\":") + 8, scores, &count) + strlen(",\"opponents\":");
    for (int n = 0; n < pig_arena.players - 1; n++) at = numbers(at, others[n], &count);
    at = column(column(at + 1, ",\"turn_total\":", totals, count), ",\"rolls\":", rolls, count);
    column(column(at, ",\"turns_after\":", after, count), ",\"reseed\":", seeds, count);
    slip = 0;
    i = 0;
    if (setjmp(next_position)) {
        letters[i] = slip;
        i = i + 1;
    }
    for (; i < count; i = i + 1) {
        int best = 0;
        for (int n = 0; n < pig_arena.players - 1; n++) {
            pig_arena.opponents[n] = others[n][i];
            if (others[n][i] > best) best = others[n][i];
        }
        pig_arena.turns_after = after[i];
        if (seeds[i] > 0) srand(seeds[i] * 2654435761u >> 1); // near seeds may give near draws
        const int goal = best < pig_arena.target ? pig_arena.target : best + 1;
        const int given[] = {scores[i], best, totals[i], goal, rolls[i]};
        char letter = pig_ask(given, slip);
        if (!letter && !slip) slip = 'v';
        letters[i] = letter ? letter : slip;
    }
    fprintf(arena, "{\"id\":%d,\"actions\":\"%.*s", number_after(line, "\"id\":"), count, letters);
    if (slip) fputs("\",\"errors\":[\"", arena);
    for (at = said; slip && *at; at++) {
        fprintf(arena, iscntrl(*at & 255) || strchr("\"\\", *at) ? "\\u%04x" : "%c", *at & 255);
    }
    fputs(slip ? "\"]}\n" : "\"}\n", arena);
}

static void read_house(const char *hello) {
    static char house[1 << 16];
    const char *at = strstr(hello, "\"house\":{");
    pig_arena.house = house;
    if (!at) return;
    at += strlen("\"house\":");
    snprintf(house, sizeof house, "%.*s", (int)(strstr(strstr(at, "\"outcomes\":["), "]}") + 2 - at), at);
    for (at = house; (at = strstr(at + 1, "{\"add\":")); pig_arena.outcomes++) {
        int n = pig_arena.outcomes;
        sscanf(at, "{\"add\":%d,\"then\":\"%15[^\"]\",\"chance\":%lf",
               &pig_arena.outcome[n].add, pig_arena.outcome[n].then, &pig_arena.outcome[n].chance);
    }
}

int main(void) {
    static char line[1 << 17], buffer[1 << 16];
    FILE *input = fdopen(dup(0), "r"), *arena = fdopen(dup(1), "w");
    setvbuf(input, buffer, _IOFBF, sizeof buffer);
    dup2(2, 1); // so that printing cannot disturb the arena
    // Nor may scanf() take its messages. This avoids close() and open(), which are likely names in a bot.
    if (!freopen("/dev/null", "r", stdin)) clearerr(stdin);
    if (!fgets(line, sizeof line, input)) return 0;
    pig_arena.target = number_after(line, "\"target\":");
    pig_arena.players = number_after(line, "\"players\":");
    pig_arena.final_round = strstr(line, "\"final_round\":true") != NULL;
    sscanf(strstr(line, "\"variant\":"), "\"variant\":\"%31[^\"]", pig_arena.variant);
    read_house(line);
    srand(number_after(line, "\"seed\":"));
    catch_signals();
    fprintf(arena, "{\"type\":\"ready\",\"mode\":\"auto\",\"bulk\":true,\"ignores\":[\"game\"%s]}\n",
            PIG_READS_ROLLS ? "" : ",\"rolls\"");
    while (fflush(stdout), fflush(arena), fgets(line, sizeof line, input)) answer(line, arena);
    _exit(0);
}
