#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "strategy.h"

/* Returns the number under a key, or the largest of its list, or -1 if it is absent. */
static int field(const char *line, const char *key) {
    char *at = strstr(line, key);
    if (!at) return -1;
    at += strlen(key);
    int best = 0;
    do {
        at += strspn(at, ":[, ");
        best = max(best, (int)strtol(at, &at, 10));
    } while (*at == ',');
    return best;
}

int main(void) {
    static char line[1 << 16];
    int target = 0;
    while (fgets(line, sizeof line, stdin)) {
        if (strstr(line, "\"hello\"")) {
            target = field(line, "\"target\"");
            puts("{\"type\":\"ready\",\"mode\":\"pure\"}");
        } else if (strstr(line, "\"decide\"")) {
            int hold = holds(field(line, "\"score\""), field(line, "\"opponents\""), field(line, "\"turn_total\""),
                             field(line, "\"turns_after\"") >= 0, target);
            printf("{\"id\":%d,\"action\":\"%s\"}\n", field(line, "\"id\""), hold ? "hold" : "roll");
        }
        fflush(stdout);
    }
    return 0;
}
