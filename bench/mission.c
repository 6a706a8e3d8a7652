// Timing the plan of examples/assault, beside full Dijkstra searches of the graph that it is planned on.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "arena.h"
#include "bench.h"
#include "wits/chain.h"
#include "wits/missions.h"

enum { REPEATS = 3, FLOODS = 9, LONGEST_PLANNING = 100, FOOT = 0 };

static const char arena_text[] = {
#include "arena.wits.inc"
};
static const char units_text[] = {
#include "units.wits.inc"
};
static const char plan_text[] = {
#include "plan.wits.inc"
};
static const char transport_text[] = {
#include "transport.wits.inc"
};
static const char operations_text[] = {
#include "operations.wits.inc"
};

static void must_play(wits_status status, const char *message) {
    if (!status) return;
    fprintf(stderr, "wits-bench: %s\n", message);
    exit(1);
}

// All of a new match's steps, until the first orders have been given and their routes found.
static double time_planning(arena_t *arena, wits_mission *mission) {
    wits_world *world = arena_world(arena);
    arena_body_t body;
    wits_agent commander;
    wits_error error;
    arena_get_body(arena, 0, &body);
    must(wits_get_dispatchers(world, body.agent, &commander, 1, &(uint32_t){0}), world);
    *mission = (wits_mission){.size = sizeof *mission};
    double began = read_clocks().cpu;
    for (uint32_t step = 0; mission->stage != WITS_MISSION_UNDER_WAY; step++) {
        must_play(step == LONGEST_PLANNING ? WITS_ERROR_LIMIT : WITS_OK, "the commander found no plan");
        must_play(arena_step(arena, &error), error.message);
        must(wits_get_mission(world, commander, mission), world);
    }
    return read_clocks().cpu - began;
}

static double time_flood(const wits_waypoints *graph) {
    wits_waypoints_desc desc = {.size = sizeof desc};
    wits_waypoint_query *query;
    must(wits_waypoints_describe(graph, &desc), NULL);
    must(wits_waypoint_query_create(graph, NULL, &query), NULL);
    uint32_t *times = must_allocate(desc.waypoint_count, sizeof *times), from;
    double took[FLOODS];
    for (uint32_t i = 0; i < FLOODS; i++) {
        must(wits_waypoints_nearest(graph, FOOT, &desc.positions[i * desc.waypoint_count / FLOODS], INFINITY, &from),
             NULL);
        double began = read_clocks().cpu;
        must(wits_waypoints_flood(query, FOOT, from, times), NULL);
        took[i] = read_clocks().cpu - began;
    }
    free(times);
    wits_waypoint_query_destroy(query);
    return median(took, FLOODS);
}

// Each repeat has a new world and a new graph, so nothing is cached. Setting up is making the map and its graph.
static double measure_seed(const arena_scenario_t *scenario, uint64_t seed) {
    double set_ups[REPEATS], plans[REPEATS], floods[REPEATS];
    wits_mission mission;
    for (uint32_t i = 0; i < REPEATS; i++) {
        arena_t *arena;
        wits_error error;
        double began = read_clocks().cpu;
        must_play(arena_create(&(arena_desc_t){.scenario = scenario, .seed = seed}, &arena, &error), error.message);
        set_ups[i] = read_clocks().cpu - began;
        plans[i] = time_planning(arena, &mission);
        floods[i] = time_flood(arena_waypoints(arena));
        arena_destroy(arena);
    }
    double plan = median(plans, REPEATS), flood = median(floods, REPEATS);
    printf("%-13s seed=%-3u plan_ms=%-7.2f dijkstra_ms=%-6.3f ratio=%-6.1f partial_plans=%-6u set_up_ms=%.1f\n",
           "wits-mission", (unsigned)seed, plan / 1e6, flood / 1e6, plan / flood, mission.generated,
           median(set_ups, REPEATS) / 1e6);
    return plan / flood;
}

int mission_bench(int count, char **words) {
    uint32_t seeds = 10;
    if (count > 1 || (count && !read_count(words[0], 1, MAX_REPEATS, &seeds))) return EXIT_USAGE;
    const wits_source sources[] = {{"arena.wits", arena_text, sizeof arena_text},
                                   {"operations.wits", operations_text, sizeof operations_text},
                                   {"plan.wits", plan_text, sizeof plan_text},
                                   {"transport.wits", transport_text, sizeof transport_text},
                                   {"units.wits", units_text, sizeof units_text}};
    wits_program *program = must_compile(sources, sizeof sources / sizeof *sources);
    arena_scenario_t *scenario;
    wits_error error;
    must_play(arena_scenario_create(program, &scenario, &error), error.message);
    double ratios[MAX_REPEATS];
    for (uint32_t i = 0; i < seeds; i++) ratios[i] = measure_seed(scenario, i + 1);
    double middle = median(ratios, seeds);
    printf("%-13s seeds=%u median_ratio=%.1f worst_ratio=%.1f\n", "wits-mission", seeds, middle, ratios[seeds - 1]);
    arena_scenario_destroy(scenario);
    wits_program_destroy(program);
    return 0;
}
