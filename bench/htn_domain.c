// Generating the planning benchmark's domain and facts.
//
// The tasks stand in five levels, and a plan has 1, 1, 2, 4 and 8 of them. A task's last branch always holds, and each
// of the others joins three relations. Half of the joins begin at the task's argument. The others end at it, and so
// try every row of their first relation.
#include "htn_domain.h"

#include <stdbool.h>

// With this many values to a column, about one join in seven holds.
enum { VALUES = 14, LEVELS = 5, SHORT_TASKS = 3 * HTN_TASKS - HTN_BRANCHES };

static const uint32_t level_starts[LEVELS + 1] = {0, 1, 4, 22, 130, HTN_TASKS};
static const uint32_t subtask_counts[LEVELS] = {1, 2, 2, 2, 0};

typedef struct htn_writer_t {
    FILE *file;
    bool wits;
    uint64_t random;
    uint32_t branches;      // written so far
    uint32_t calls[LEVELS]; // to each level, which take its tasks in turn
} htn_writer_t;

static uint32_t draw(uint64_t *random, uint32_t bound) {
    *random = add_to_checksum(add_to_checksum(*random, 0), 0);
    return (uint32_t)((*random >> 32) * bound >> 32);
}

static void write_join(htn_writer_t *writer, const char *argument) {
    const char *from_argument[] = {argument, "x", "y", "z"}, *to_argument[] = {"x", "y", "z", argument};
    const char **chain = draw(&writer->random, 2) ? from_argument : to_argument;
    const char *between = writer->wits ? ", " : " & ";
    for (uint32_t i = 0; i < 3; i++)
        fprintf(writer->file, "%sr%u(%s, %s)", i ? between : "", draw(&writer->random, HTN_RELATIONS), chain[i],
                chain[i + 1]);
}

static void write_branch(htn_writer_t *writer, uint32_t level, uint32_t index, bool is_last) {
    FILE *file = writer->file;
    const char *argument = level ? "p" : "0", *a = is_last ? argument : "x", *b = is_last ? "1" : "z";
    if (writer->wits)
        fprintf(file, "  b%u: %s", index, is_last ? "do" : "for ");
    else
        fputs("  case(", file);
    if (!is_last) write_join(writer, argument);
    // Wits plans again only when something that it read has changed.
    if (writer->wits && !writer->branches) fputs(" when stamp >= 0", file);
    fputs(writer->wits ? " { act" : ") -> [ act!", file);
    fprintf(file, "(%u, %s, %s)", writer->branches++, a, b);
    for (uint32_t i = 0; i < subtask_counts[level]; i++) {
        uint32_t first = level_starts[level + 1], count = level_starts[level + 2] - first;
        fprintf(file, "%s t%u(%s)", writer->wits ? ";" : ",", first + writer->calls[level + 1]++ % count, i ? b : a);
    }
    fputs(writer->wits ? " }\n" : " ]\n", file);
}

void write_htn_domain(FILE *file, htn_language_t language, uint32_t seed) {
    htn_writer_t writer = {.file = file, .wits = language == HTN_WITS, .random = seed};
    fputs(writer.wits ? "fact stamp: int\naction act(branch: int, a: int, b: int)\n"
                      : "domain htn {\nprim act!(int32, int32, int32)\n",
          file);
    for (uint32_t i = 0; i < HTN_RELATIONS; i++)
        fprintf(file, writer.wits ? "relation r%u(a: int, b: int)\n" : "fact r%u(int32, int32)\n", i);
    for (uint32_t task = 0, level = 0; task < HTN_TASKS; task++) {
        level += task == level_starts[level + 1];
        uint32_t count = task < HTN_TASKS - SHORT_TASKS ? 3 : 2;
        fprintf(file, "task t%u(%s) {\n", task, !level ? "" : writer.wits ? "p: int" : "p");
        for (uint32_t i = 0; i < count; i++) write_branch(&writer, level, i, i + 1 == count);
        fputs("}\n", file);
    }
    fputs(writer.wits ? "behavior think { plan t0() every 0s }\ncharacter bot { runs think }\n" : "}\n", file);
}

void make_htn_rows(uint32_t seed, uint32_t agent, uint32_t relation, int32_t rows[HTN_ROWS][2]) {
    uint64_t random = add_to_checksum(add_to_checksum(add_to_checksum(0, seed), agent), relation);
    bool taken[VALUES * VALUES] = {false};
    for (uint32_t count = 0; count < HTN_ROWS;) {
        uint32_t pair = draw(&random, VALUES * VALUES);
        if (taken[pair]) continue;
        taken[pair] = true;
        rows[count][0] = (int32_t)(pair / VALUES);
        rows[count++][1] = (int32_t)(pair % VALUES);
    }
}
