// Timing a snapshot of soldiers and its restore, beside a memcpy of as many bytes both ways.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "soldier_host.h"

enum { WARM_TICKS = 20, AGENTS_IN_A_SAMPLE = 2000000 };

static host_t *make_busy_host(const wits_program *program, uint32_t agents) {
    host_t *host = make_host(program, agents, NULL);
    change_t *changes = must_allocate(agents, sizeof *changes);
    spawn_soldiers(host);
    for (uint32_t tick = 0; tick < WARM_TICKS; tick++) {
        before_step(host, changes, draw_changes(&(workload_t){.agents = agents}, tick, changes));
        step_soldiers(host);
        after_step(host);
    }
    free(changes);
    return host;
}

int snapshot_bench(int count, char **words) {
    uint32_t agents, repeats;
    if (count != 2 || !read_count(words[0], 1, 1 << 24, &agents) || !read_count(words[1], 1, MAX_REPEATS, &repeats))
        return EXIT_USAGE;
    wits_program *program = compile_soldier();
    host_t *host = make_busy_host(program, agents);
    wits_world *world = world_of(host);
    wits_snapshot *snapshot = NULL;
    // What a snapshot holds is the state, without the empty room in the world's queues.
    size_t bytes = counted_bytes();
    must(wits_snapshot_take(world, &snapshot), world);
    bytes = counted_bytes() - bytes;
    char *here = memset(must_allocate(bytes, 1), 1, bytes), *there = must_allocate(bytes, 1);
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;

    double ours[MAX_REPEATS], plain[MAX_REPEATS];
    uint32_t rounds = AGENTS_IN_A_SAMPLE / agents + 1;
    for (uint32_t i = 0; i < repeats; i++) {
        double began = read_clocks().cpu;
        for (uint32_t round = 0; round < rounds; round++) {
            must(wits_snapshot_take(world, &snapshot), world);
            must(wits_snapshot_restore(world, snapshot), world);
        }
        double between = read_clocks().cpu;
        for (uint32_t round = 0; round < rounds; round++) copy(here, copy(there, here, bytes), bytes);
        ours[i] = (between - began) / rounds;
        plain[i] = (read_clocks().cpu - between) / rounds;
    }
    double snapshot_ns = median(ours, repeats), memcpy_ns = median(plain, repeats);
    printf("%-13s N=%-6u bytes=%-8zu snapshot_and_restore_ns=%-8.0f memcpy_ns=%-8.0f ratio=%.2f\n", "wits-snapshot",
           agents, bytes, snapshot_ns, memcpy_ns, snapshot_ns / memcpy_ns);
    free(here);
    free(there);
    wits_snapshot_destroy(snapshot);
    free_host(host);
    wits_program_destroy(program);
    return 0;
}
