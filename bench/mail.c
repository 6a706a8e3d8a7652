// Timing mail with one dispatcher for all, at two sizes: dining philosophers, and bare reports with their answers.
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "wits/chain.h"

static const char source[] = {
#include "mail.wits.inc"
};

// The wheel is longer than the longest meal. Warming lasts until the philosophers are out of step with one another.
enum { SAMPLES = 2000, WARM_STEPS = 100, WHEEL = 16, STEPS_IN_TURN = 10 };

#define STEP (WITS_SECOND / 10)

typedef struct hall_t {
    wits_world *world;
    uint32_t count, steps;
    wits_agent *agents;
    wits_ticket *meals[WHEEL]; // by the step in which they end
    uint32_t meal_counts[WHEEL];
    uint64_t exchanges; // meals that began, or replies
    double times[SAMPLES];
} hall_t;

static hall_t *make_hall(const wits_program *program, const char *leader, const char *member, uint32_t count) {
    hall_t *hall = must_allocate(1, sizeof *hall);
    *hall = (hall_t){.count = count, .agents = must_allocate(count, sizeof(wits_agent))};
    for (uint32_t i = 0; i < WHEEL; i++) hall->meals[i] = must_allocate(count, sizeof(wits_ticket));
    must(wits_world_create(&(wits_world_desc){sizeof(wits_world_desc), .program = program}, &hall->world, NULL), NULL);
    wits_world *world = hall->world;
    wits_agent dispatcher;
    must(wits_spawn(world, wits_find(program, WITS_KIND_CHARACTER, leader), NULL, &dispatcher, 1), world);
    must(wits_spawn(world, wits_find(program, WITS_KIND_CHARACTER, member), NULL, hall->agents, count), world);
    for (uint32_t i = 0; i < count; i++) must(wits_join(world, hall->agents[i], dispatcher), world);
    return hall;
}

static void free_hall(hall_t *hall) {
    wits_world_destroy(hall->world);
    for (uint32_t i = 0; i < WHEEL; i++) free(hall->meals[i]);
    free(hall->agents);
    free(hall);
}

// Returns the nanoseconds that the step itself took.
static double step_hall(hall_t *hall) {
    uint32_t now = hall->steps++ % WHEEL;
    for (uint32_t i = 0; i < hall->meal_counts[now]; i++)
        must(wits_finish(hall->world, hall->meals[now][i], WITS_SUCCESS), hall->world);
    hall->meal_counts[now] = 0;
    double began = read_clocks().cpu;
    must(wits_step(hall->world, STEP), hall->world);
    double took = read_clocks().cpu - began;
    wits_request requests[256];
    for (uint32_t count; (count = wits_read_requests(hall->world, requests, sizeof *requests, 256)) != 0;) {
        for (const wits_request *request = requests; request < requests + count; request++) {
            if (request->kind != WITS_REQUEST_START) must(WITS_ERROR_LIMIT, NULL); // a mailbox was full
            uint32_t end = (now + 1 + (uint32_t)(request->arguments[0].integer / STEP)) % WHEEL;
            hall->meals[end][hall->meal_counts[end]++] = request->ticket;
            hall->exchanges++;
        }
    }
    return took;
}

static uint64_t count_replies(const hall_t *hall, wits_id calls) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < hall->count; i++) {
        wits_value value;
        must(wits_get(hall->world, calls, hall->agents[i], &value), hall->world);
        sum += (uint64_t)value.integer;
    }
    return sum;
}

// The two halls take turns, a few steps at a time, so that whatever else the machine is doing slows both alike.
static void compare(const wits_program *program, const char *leader, const char *member, const char *unit,
                    const uint32_t sizes[2], uint32_t steps) {
    wits_id calls = wits_find(program, WITS_KIND_MEMORY, "calls");
    hall_t *halls[2] = {make_hall(program, leader, member, sizes[0]), make_hall(program, leader, member, sizes[1])};
    uint64_t before[2];
    double medians[2];
    for (uint32_t i = 0; i < 2; i++) {
        for (uint32_t step = 0; step < WARM_STEPS; step++) step_hall(halls[i]);
        before[i] = halls[i]->exchanges + count_replies(halls[i], calls);
    }
    for (uint32_t first = 0; first < steps; first += STEPS_IN_TURN) {
        for (uint32_t i = 0; i < 2; i++) {
            for (uint32_t step = first; step < steps && step < first + STEPS_IN_TURN; step++)
                halls[i]->times[step] = step_hall(halls[i]);
        }
    }
    for (uint32_t i = 0; i < 2; i++) {
        double per_step = (double)(halls[i]->exchanges + count_replies(halls[i], calls) - before[i]) / steps;
        wits_stats stats = {.size = sizeof stats};
        must(wits_world_stats(halls[i]->world, &stats), halls[i]->world);
        medians[i] = median(halls[i]->times, steps);
        printf("wits-mail %-12s N=%-7u %ss_per_step=%-7.0f ns_per_%s=%-5.0f ns_per_agent=%-6.1f bytes_per_agent=%.0f\n",
               member, sizes[i], unit, per_step, unit, medians[i] / per_step, medians[i] / sizes[i],
               (double)stats.bytes / sizes[i]);
        free_hall(halls[i]);
    }
    printf("wits-mail %-12s step_ratio=%.2f\n", member, medians[1] / medians[0]);
}

int mail_bench(int count, char **words) {
    uint32_t sizes[2] = {10000, 100000}, steps = 100;
    if (count && (count != 3 || !read_count(words[0], 100, 1 << 18, &sizes[0]) ||
                  !read_count(words[1], 100, 1 << 18, &sizes[1]) || !read_count(words[2], 1, SAMPLES, &steps)))
        return EXIT_USAGE;
    wits_program *program = must_compile(&(wits_source){"mail.wits", source, sizeof source}, 1);
    compare(program, "server", "philosopher", "meal", sizes, steps);
    compare(program, "operator", "caller", "exchange", sizes, steps);
    wits_program_destroy(program);
    return 0;
}
