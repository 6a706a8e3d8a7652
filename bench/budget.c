// Timing the step of busy soldiers under a budget on the clock, beside the same step with none.
#include <stdio.h>
#include <stdlib.h>

#include "soldier_host.h"
#include "wits/slices.h"

typedef struct timing_t {
    double median, high; // microseconds; `high` is the 99th percentile
    double turns;        // in the mean step
} timing_t;

static uint64_t wall_time(void *context) {
    (void)context;
    return (uint64_t)wall_clock();
}

// It leaves out the time for which the system ran something else, which no budget can bound.
static uint64_t thread_time(void *context) {
    (void)context;
    return (uint64_t)read_clocks().cpu;
}

static timing_t time_steps(const wits_program *program, const workload_t *workload, const wits_jobs *jobs,
                           const wits_budget *budget) {
    change_t *changes = must_allocate(workload->agents, sizeof *changes);
    double *lengths = must_allocate(workload->ticks, sizeof *lengths), turns = 0;
    host_t *host = make_host(program, workload->agents, jobs);
    spawn_soldiers(host);
    must(wits_set_budget(world_of(host), budget), world_of(host));
    for (uint32_t tick = 0; tick < UNTIMED_TICKS + workload->ticks; tick++) {
        before_step(host, changes, draw_changes(workload, tick, changes));
        uint64_t began = budget->clock(NULL);
        step_soldiers(host);
        uint64_t length = budget->clock(NULL) - began;
        after_step(host);
        wits_spent spent = {.size = sizeof spent};
        must(wits_get_spent(world_of(host), &spent), NULL);
        if (tick < UNTIMED_TICKS) continue;
        lengths[tick - UNTIMED_TICKS] = (double)length / 1000;
        turns += spent.turns;
    }
    double middle = median(lengths, workload->ticks);
    timing_t timing = {middle, lengths[(size_t)workload->ticks * 99 / 100], turns / workload->ticks};
    free_host(host);
    free(changes);
    free(lengths);
    return timing;
}

static void compare(const wits_program *program, const workload_t *workload, const wits_jobs *jobs,
                    wits_budget budget) {
    timing_t free_step = time_steps(program, workload, jobs, &(wits_budget){sizeof budget, .clock = budget.clock});
    timing_t step = time_steps(program, workload, jobs, &budget);
    printf("%-13s N=%-6u threads=%u clock=%-6s budget_us=%-5u median_us=%-7.0f p99_us=%-7.0f overrun_p99=%+.1f%% "
           "turns=%-6.0f unbudgeted_median_us=%-7.0f unbudgeted_p99_us=%.0f\n",
           "wits-budget", workload->agents, jobs ? jobs->threads : 1, budget.clock == wall_time ? "wall" : "thread",
           budget.microseconds, step.median, step.high, 100 * (step.high / budget.microseconds - 1), step.turns,
           free_step.median, free_step.high);
}

int budget_bench(int count, char **words) {
    workload_t workload = {.agents = 50000, .ticks = 1000};
    wits_budget budget = {sizeof budget, .microseconds = 1000, .clock = wall_time};
    uint32_t threads = 1;
    if (count &&
        (count < 3 || count > 4 || !read_count(words[0], 1, 1 << 24, &workload.agents) ||
         !read_count(words[1], 1, 1 << 24, &budget.microseconds) ||
         !read_count(words[2], 1, 1 << 24, &workload.ticks) || (count == 4 && !read_count(words[3], 1, 64, &threads))))
        return EXIT_USAGE;
    wits_program *program = compile_soldier();
    wits_pool *pool = NULL;
    if (threads > 1) must(wits_pool_create(threads, NULL, &pool), NULL);
    compare(program, &workload, pool ? wits_pool_jobs(pool) : NULL, budget);
    budget.clock = thread_time;
    if (!pool) compare(program, &workload, NULL, budget);
    wits_pool_destroy(pool);
    wits_program_destroy(program);
    return 0;
}
