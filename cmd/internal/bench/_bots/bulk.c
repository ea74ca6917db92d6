// Holds at 20, and writes once for each read.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(void) {
    static char input[1 << 17];
    size_t kept = 0;
    ssize_t got;
    while ((got = read(0, input + kept, sizeof input - kept)) > 0) {
        char *line = input, *limit = input + kept + got, *end;
        for (; (end = memchr(line, '\n', limit - line)); line = end + 1) {
            *end = '\0';
            const char *total = strstr(line, "\"turn_total\":");
            if (total)
                printf("{\"id\":%ld,\"action\":\"%s\"}\n", atol(strstr(line, "\"id\":") + 5), atoi(total + 13) >= 20 ? "hold" : "roll");
            else if (strstr(line, "\"hello\""))
                puts("{\"type\":\"ready\",\"mode\":\"interleaved\"}");
        }
        fflush(stdout);
        memmove(input, line, kept = limit - line);
    }
}
