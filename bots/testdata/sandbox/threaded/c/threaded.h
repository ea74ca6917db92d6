#include <pthread.h>

#include "strategy.h"

static void *decide(void *data) {
    int *ask = data;
    ask[0] = holds(ask[0], ask[1], ask[2], ask[3], ask[4]);
    return NULL;
}

static int threaded(int score, int best, int total, int final_round, int target) {
    int ask[] = {score, best, total, final_round, target};
    pthread_t thread;
    if (pthread_create(&thread, NULL, decide, ask) || pthread_join(thread, NULL)) abort();
    return ask[0];
}
