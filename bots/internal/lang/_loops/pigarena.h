// What every file of a C or C++ function bot sees. It includes nothing, so that it takes none of the bot's names.

#ifdef __cplusplus
extern "C" {
#endif

struct pig_arena {
    int opponents[5]; // players - 1 of them, the next to play first
    int turns_after;  // how many players move after this one in a final round, or -1 before it
    int target, players, final_round;
    char variant[32];
    const char *house; // the JSON of house rules, or ""
    int outcomes;      // how many a roll has under them
    struct { int add; char then[16]; double chance; } outcome[200];
};
extern struct pig_arena pig_arena;

// pig_ask calls the strategy, and hands what it gave to one of the others. If careful, it catches exceptions.
char pig_ask(const int *given, int careful);
char pig_word(const char *word, int length);
char pig_number(long number, int is_roll, int is_hold);
void pig_fail(const char *cause, const char *detail);
unsigned pig_entropy(void);

#ifdef __cplusplus
}

namespace pigarena {
// Stands in for std::random_device, so that the bot's games can be played again.
struct random_device {
    using result_type = unsigned;
    static constexpr unsigned min() { return 0; }
    static constexpr unsigned max() { return ~0u; }
    unsigned operator()() { return pig_entropy(); }
};
}
#endif

#ifdef PIG_ROLL
#define ROLL "roll"
#endif
#ifdef PIG_HOLD
#define HOLD "hold"
#endif
#ifdef PIG_ACTION
#ifdef __cplusplus
enum Action { ROLL = 'r', HOLD = 'h' };
#else
typedef enum { ROLL = 'r', HOLD = 'h' } Action;
#endif
#endif
