#include <cstdlib>
#include <iostream>
#include <string>

// Returns the number under a key, or the largest of its list, or -1 if it is absent.
static int field(const std::string &line, const std::string &key) {
    size_t at = line.find('"' + key + '"');
    if (at == std::string::npos) return -1;
    at += key.size() + 2;
    int best = 0;
    do {
        char *end;
        best = std::max<int>(best, std::strtol(&line[line.find_first_not_of(":[, ", at)], &end, 10));
        at = end - line.data();
    } while (line[at] == ',');
    return best;
}

static bool holds(int score, int best, int total, bool final_round, int target) {
    if (final_round) return score + total > best;
    if (score + total >= target) return true;
    return std::max(score, best) < target - 31 && total >= std::max(19, best - score - 14);
}

int main() {
    int target = 0;
    for (std::string line; std::getline(std::cin, line);) {
        if (line.find("\"hello\"") != std::string::npos) {
            target = field(line, "target");
            std::cout << R"({"type":"ready","mode":"pure"})" << std::endl;
        } else if (line.find("\"decide\"") != std::string::npos) {
            bool hold = holds(field(line, "score"), field(line, "opponents"), field(line, "turn_total"),
                              field(line, "turns_after") >= 0, target);
            std::cout << "{\"id\":" << field(line, "id") << ",\"action\":\"" << (hold ? "hold" : "roll") << "\"}" << std::endl;
        }
    }
}
