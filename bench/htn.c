// Timing the HTN planner on a generated domain the size of Killzone 2's, for
// 1,024 agents with different facts.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "htn_domain.h"
#include "wits/plans.h"
#include "wits/relations.h"

#define STEP (WITS_SECOND / 5)

typedef struct bots_t {
    wits_world *world;
    wits_id stamp;
    int32_t steps;
    wits_agent agents[HTN_AGENTS];
    wits_ticket tickets[HTN_AGENTS]; // of their latest actions
    uint64_t checksums[HTN_AGENTS];
} bots_t;

typedef struct plan_totals_t {
    double searches, decompositions, branch_tests;
} plan_totals_t;

static wits_program *compile_domain(uint32_t seed) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    if (file) write_htn_domain(file, HTN_WITS, seed);
    if (!file || fclose(file)) must(WITS_ERROR_MEMORY, NULL);
    wits_program *program = must_compile(&(wits_source){"htn.wits", text, size}, 1);
    free(text);
    return program;
}

static void give_rows(bots_t *bots, const wits_program *program, uint32_t seed, uint32_t agent) {
    for (uint32_t relation = 0; relation < HTN_RELATIONS; relation++) {
        int32_t rows[HTN_ROWS][2];
        wits_value values[HTN_ROWS * 2];
        char name[16];
        make_htn_rows(seed, agent, relation, rows);
        for (uint32_t i = 0; i < HTN_ROWS * 2; i++)
            values[i] = (wits_value){.type = WITS_TYPE_INT, .integer = rows[i / 2][i % 2]};
        snprintf(name, sizeof name, "r%u", relation);
        must(wits_set_rows(bots->world, wits_find(program, WITS_KIND_RELATION, name), &bots->agents[agent],
                           &(uint32_t){HTN_ROWS}, 1, values),
             bots->world);
    }
}

static bots_t *make_bots(const wits_program *program, uint32_t seed) {
    bots_t *bots = must_allocate(1, sizeof *bots);
    *bots = (bots_t){.stamp = wits_find(program, WITS_KIND_FACT, "stamp")};
    must(wits_world_create(&(wits_world_desc){sizeof(wits_world_desc), .program = program}, &bots->world, NULL), NULL);
    wits_entity entities[HTN_AGENTS];
    for (uint32_t i = 0; i < HTN_AGENTS; i++) entities[i] = i + 1;
    must(wits_spawn(bots->world, wits_find(program, WITS_KIND_CHARACTER, "bot"), entities, bots->agents, HTN_AGENTS),
         bots->world);
    for (uint32_t i = 0; i < HTN_AGENTS; i++) give_rows(bots, program, seed, i);
    return bots;
}

static wits_plan_info plan_of(const bots_t *bots, uint32_t agent) {
    wits_plan_info plan = {.size = sizeof plan};
    must(wits_get_plan(bots->world, bots->agents[agent], &plan, NULL, 0, 0), bots->world);
    return plan;
}

static plan_totals_t add_up_plans(const bots_t *bots) {
    plan_totals_t totals = {0};
    for (uint32_t i = 0; i < HTN_AGENTS; i++) {
        wits_plan_info plan = plan_of(bots, i);
        totals.searches += plan.searches;
        totals.decompositions += plan.decompositions;
        totals.branch_tests += plan.branch_tests;
    }
    return totals;
}

static void read_actions(bots_t *bots) {
    wits_request request;
    while (wits_read_requests(bots->world, &request, sizeof request, 1)) {
        uint32_t agent = (uint32_t)request.entity - 1;
        bots->tickets[agent] = request.ticket;
        for (uint32_t i = 0; i < request.argument_count; i++)
            bots->checksums[agent] = add_to_checksum(bots->checksums[agent], (uint64_t)request.arguments[i].integer);
    }
}

// Changes a fact that every plan reads, and steps. Returns the nanoseconds that
// both took.
static double replan(bots_t *bots) {
    int32_t stamps[HTN_AGENTS];
    bots->steps++;
    for (uint32_t i = 0; i < HTN_AGENTS; i++) stamps[i] = bots->steps;
    double began = read_clocks().cpu;
    must(wits_set_ints(bots->world, bots->stamp, bots->agents, stamps, HTN_AGENTS), bots->world);
    must(wits_step(bots->world, STEP), bots->world);
    double took = read_clocks().cpu - began;
    read_actions(bots);
    return took;
}

// Carries out each plan as far as its last action. There is one to each task.
static uint64_t checksum_plans(bots_t *bots) {
    for (uint32_t left = plan_of(bots, 0).task_count; left > 1; left--) {
        for (uint32_t i = 0; i < HTN_AGENTS; i++)
            must(wits_finish(bots->world, bots->tickets[i], WITS_SUCCESS), bots->world);
        must(wits_step(bots->world, STEP), bots->world);
        read_actions(bots);
    }
    uint64_t checksum = 0;
    for (uint32_t i = 0; i < HTN_AGENTS; i++) checksum = add_to_checksum(checksum, bots->checksums[i]);
    return checksum;
}

static void measure(uint32_t rounds, uint32_t seed) {
    wits_program *program = compile_domain(seed);
    bots_t *bots = make_bots(program, seed);
    double first = replan(bots), searches = add_up_plans(bots).searches, times[MAX_REPEATS];
    for (uint32_t i = 0; i < rounds; i++) times[i] = replan(bots);
    plan_totals_t totals = add_up_plans(bots);
    searches = (totals.searches - searches) / rounds;
    printf("wits-htn tasks=%d branches=%d agents=%d plans_per_step=%.0f "
           "decompositions_per_plan=%.1f "
           "branch_tests_per_plan=%.1f\n",
           HTN_TASKS, HTN_BRANCHES, HTN_AGENTS, searches, totals.decompositions / HTN_AGENTS,
           totals.branch_tests / HTN_AGENTS);
    printf("wits-htn plans_per_second=%.0f first_plans_per_second=%.0f "
           "checksum=%016" PRIx64 "\n",
           searches * 1e9 / median(times, rounds), HTN_AGENTS * 1e9 / first, checksum_plans(bots));
    wits_world_destroy(bots->world);
    free(bots);
    wits_program_destroy(program);
}

int htn_bench(int count, char **words) {
    uint32_t rounds = MAX_REPEATS, seed = 1;
    if (count > 2 || (count > 1 && !read_count(words[1], 0, UINT32_MAX, &seed))) return EXIT_USAGE;
    if (count && !strcmp(words[0], "--print-wits"))
        write_htn_domain(stdout, HTN_WITS, seed);
    else if (count && !strcmp(words[0], "--print-derplanner"))
        write_htn_domain(stdout, HTN_DERPLANNER, seed);
    else if (!count || read_count(words[0], 1, MAX_REPEATS, &rounds))
        measure(rounds, seed);
    else
        return EXIT_USAGE;
    return 0;
}
