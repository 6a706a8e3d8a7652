// Timing characters that choose by motives in every step, at two sizes: as they live, and with their plans made.
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

static const char source[] = {
#include "motives.wits.inc"
};

// Warming lasts until the villagers are out of step with one another.
enum { SAMPLES = 2000, WARM_STEPS = 100, STEPS_IN_TURN = 20 };

// The time between two choices.
#define STEP (WITS_SECOND / 10)

typedef struct village_t {
    wits_world *world;
    double times[SAMPLES];
} village_t;

// Returns the nanoseconds that it took.
static double step_village(village_t *village) {
    double began = thread_clock();
    must(wits_step(village->world, STEP), village->world);
    return thread_clock() - began;
}

static village_t *make_village(const wits_program *program, const char *character, uint32_t count) {
    village_t *village = must_allocate(1, sizeof *village);
    wits_agent *agents = must_allocate(count, sizeof *agents);
    must(wits_world_create(&(wits_world_desc){sizeof(wits_world_desc), .program = program}, &village->world, NULL),
         NULL);
    must(wits_spawn(village->world, wits_find(program, WITS_KIND_CHARACTER, character), NULL, agents, count),
         village->world);
    wits_id friend = wits_find(program, WITS_KIND_FACT, "friend");
    for (uint32_t i = 0; i < count; i++)
        must(wits_set(village->world, friend, agents[i], &(wits_value){WITS_TYPE_ENTITY, .entity = 1}), village->world);
    free(agents);
    for (uint32_t step = 0; step < WARM_STEPS; step++) step_village(village);
    return village;
}

// The two villages take turns, so that whatever else the machine is doing slows both alike. A turn is as long as an
// action, after which all plan at once, so its mean counts the planning that the median of single steps would hide.
static void compare(const wits_program *program, const char *character, const uint32_t sizes[2], uint32_t turns) {
    village_t *villages[2] = {make_village(program, character, sizes[0]), make_village(program, character, sizes[1])};
    double medians[2];
    for (uint32_t turn = 0; turn < turns; turn++) {
        for (uint32_t i = 0; i < 2; i++) {
            double sum = 0;
            for (uint32_t step = 0; step < STEPS_IN_TURN; step++) sum += step_village(villages[i]);
            villages[i]->times[turn] = sum / STEPS_IN_TURN;
        }
    }
    for (uint32_t i = 0; i < 2; i++) {
        wits_stats stats = {.size = sizeof stats};
        must(wits_world_stats(villages[i]->world, &stats), villages[i]->world);
        medians[i] = median(villages[i]->times, turns);
        printf("wits-motives %-9s N=%-7u ns_per_agent=%-6.0f bytes_per_agent=%.0f\n", character, sizes[i],
               medians[i] / sizes[i], (double)stats.bytes / sizes[i]);
        wits_world_destroy(villages[i]->world);
        free(villages[i]);
    }
    printf("wits-motives %-9s step_ratio=%.2f\n", character, medians[1] / medians[0]);
}

int motives_bench(int count, char **words) {
    uint32_t sizes[2] = {1000, 10000}, turns = 7;
    if (count && (count != 3 || !read_count(words[0], 1, 1 << 18, &sizes[0]) ||
                  !read_count(words[1], 1, 1 << 18, &sizes[1]) || !read_count(words[2], 1, SAMPLES, &turns)))
        return EXIT_USAGE;
    wits_program *program = must_compile(&(wits_source){"motives.wits", source, sizeof source}, 1);
    compare(program, "villager", sizes, turns);
    compare(program, "ponderer", sizes, turns);
    wits_program_destroy(program);
    return 0;
}
