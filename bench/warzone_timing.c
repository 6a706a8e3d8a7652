// Times the steps of a match. Each moment is charged to the innermost zone, of the engine's or of the arena's.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "warzone.h"

#define LONG_ZONE 50e3 // nanoseconds

const char *const account_names[COST_COUNT] = {"senses, with rays",
                                               "daemons",
                                               "plans",
                                               "running plans",
                                               "queries and claims",
                                               "paths and routes",
                                               "steering",
                                               "influence",
                                               "strategy and squads",
                                               "mail",
                                               "rest of the step",
                                               "facts, requests, hands",
                                               "whole AI",
                                               "the game itself",
                                               "DetourCrowd"};

static account_t account_of(const char *zone) {
    static const struct {
        const char *zone;
        account_t account;
    } accounts[] = {{"game", COST_GAME},
                    {"minds", COST_HOST},
                    {"senses", COST_SENSES},
                    {"daemons", COST_DAEMONS},
                    {"plans", COST_PLANS},
                    {"behaviors", COST_BEHAVIORS},
                    {"queries", COST_QUERIES},
                    {"claims", COST_QUERIES},
                    {"paths", COST_PATHS},
                    {"steering", COST_STEERING},
                    {"influence", COST_INFLUENCE},
                    {"strategy", COST_STRATEGY},
                    {"dispatchers", COST_STRATEGY},
                    {"mail", COST_MAIL}};
    for (size_t i = 0; i < sizeof accounts / sizeof *accounts; i++)
        if (*zone == *accounts[i].zone && !strcmp(zone, accounts[i].zone)) return accounts[i].account;
    return COST_REST;
}

static void start_clocks(timed_match_t *match) {
    match->agreed = read_clocks();
    match->reading = match->agreed.wall;
}

// The thread's own clock is too slow to read for every zone. So it is asked only after a long one, in which the thread
// may have been suspended, and what the wall clock has gained on it is taken off. Asking is itself a likely moment to
// be suspended, so the gain is only up to the end of the zone.
static void charge(timed_match_t *match) {
    double now = wall_clock(), took = now - match->reading;
    match->reading = now;
    if (took > LONG_ZONE) {
        clocks_t before = match->agreed;
        start_clocks(match);
        took -= fmin(fmax((now - before.wall) - (match->agreed.cpu - before.cpu), 0), took);
    }
    match->step.of[match->open[match->depth]] += took;
}

static void enter(void *context, const char *zone) {
    timed_match_t *match = context;
    charge(match);
    if (++match->depth == sizeof match->open / sizeof *match->open) exit(complain("the zones nest too deeply"));
    match->open[match->depth] = account_of(zone);
}

static void leave(void *context, const char *zone) {
    timed_match_t *match = context;
    (void)zone;
    charge(match);
    match->depth--;
}

uint32_t count_soldiers(const arena_t *arena) {
    arena_report_t report;
    arena_report(arena, &report);
    return report.teams[0].size + report.teams[1].size;
}

void begin_match(timed_match_t *match, const arena_desc_t *desc, bool is_profiled) {
    *match = (timed_match_t){.step_seconds = (float)arena_scenario_step(desc->scenario) / (float)WITS_SECOND,
                             .open = {COST_HOST}};
    wits_error error;
    if (arena_create(desc, &match->arena, &error)) exit(complain("%s", error.message));
    wits_profiler profiler = {sizeof profiler, enter, leave, match};
    arena_set_profiler(match->arena, &profiler);
    if (is_profiled) must(wits_set_profiler(arena_world(match->arena), &profiler), arena_world(match->arena));
}

bool time_step(timed_match_t *match) {
    if (arena_outcome(match->arena) != ARENA_PLAYING) return false;
    wits_error error;
    match->step = (costs_t){0};
    start_clocks(match);
    if (arena_step(match->arena, &error)) exit(complain("%s", error.message));
    charge(match);
    for (uint32_t i = 0; i < COST_AI; i++) match->step.of[COST_AI] += match->step.of[i];
    return true;
}

void end_match(timed_match_t *match) {
    arena_destroy(match->arena);
}
