// `wits-bench warzone`: the whole cost of the AI in matches of examples/warzone, beside Detour's crowd and at ten times
// the size.
#include "warzone.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/readers/level.h"
#include "cli/readers/stage.h"
#include "nav_levels.h"
#include "peer/peer.h"
#include "wits/sense.h"

enum { TEAM_SIZE = 16, SCALE = 10, TOWN_STEPS = 2400 };

typedef struct request_t {
    const char *scenario, *level, *only;
    word_list_t settings;
    uint32_t seeds, steps, repeats;
    uint32_t turn; // the steps that each side of a comparison takes at a time
} request_t;

// ---- Figures

typedef struct ledger_t {
    costs_t *steps;
    uint32_t count, capacity;
} ledger_t;

// A match is the same whenever it is played, so a step keeps its least times: those that other programs disturbed
// least.
static void note_step(ledger_t *ledger, uint32_t step, const costs_t *costs) {
    if (step < ledger->count) {
        for (uint32_t i = 0; i < COST_COUNT; i++)
            ledger->steps[step].of[i] = fmin(ledger->steps[step].of[i], costs->of[i]);
        return;
    }
    if (ledger->count == ledger->capacity)
        ledger->steps = must_resize(ledger->steps, ledger->capacity = 2 * ledger->capacity + 1024, sizeof *costs);
    ledger->steps[ledger->count++] = *costs;
}

// In microseconds.
typedef struct figure_t {
    double mean, percentile;
} figure_t;

static figure_t figure_of(const ledger_t *ledger, account_t account) {
    double *times = must_allocate(ledger->count + 1, sizeof *times), sum = 0;
    for (uint32_t i = 0; i < ledger->count; i++) sum += times[i] = ledger->steps[i].of[account] / 1000;
    median(times, ledger->count);
    figure_t figure = {sum / fmax(ledger->count, 1), times[(size_t)ledger->count * 99 / 100]};
    free(times);
    return figure;
}

// ---- Scenarios

static void open_or_exit(bool is_open) {
    if (!is_open) exit(EXIT_BAD_INPUT);
}

// The user's settings come last, and so win.
static stage_desc_t describe_stage(const request_t *request, uint32_t scale, word_list_t *settings, char size[32]) {
    snprintf(size, 32, "size=%u", TEAM_SIZE * scale);
    settings->items[0] = size;
    settings->count = 1;
    for (uint32_t i = 0; i < request->settings.count; i++)
        settings->items[settings->count++] = request->settings.items[i];
    return (stage_desc_t){request->scenario, settings, request->level, .scale = 1, .up = "y", .quiet = true};
}

// ---- By system, and beside Detour

// The match and Detour's crowd take turns. `step` is the ledger's next.
static void time_match(const request_t *request, timed_match_t *match, void *detour, ledger_t *ledger, uint32_t *step) {
    shadow_t *shadow = detour ? make_shadow(detour, count_soldiers(match->arena)) : NULL;
    costs_t *turn = must_allocate(request->turn, sizeof *turn);
    for (uint32_t left = request->steps, count = 1; count; left -= count) {
        for (count = 0; count < request->turn && count < left && time_step(match); count++) {
            turn[count] = match->step;
            if (shadow) track_match(shadow, match->arena);
        }
        if (shadow) catch_up(shadow, match->step_seconds, turn);
        for (uint32_t i = 0; i < count; i++) note_step(ledger, (*step)++, &turn[i]);
    }
    free(turn);
    free_shadow(shadow);
}

// Plays each seed once more: beside Detour's crowd, or if that is null with the profiler on. Returns how many bots
// play.
static uint32_t time_matches(const request_t *request, const stage_t *stage, void *detour, ledger_t *ledger) {
    uint32_t soldiers = 0;
    for (uint32_t seed = 1, step = 0; seed <= request->seeds; seed++) {
        timed_match_t match;
        begin_match(&match, &(arena_desc_t){stage->scenario, stage->map, .seed = seed}, !detour);
        soldiers = count_soldiers(match.arena);
        time_match(request, &match, detour, ledger, &step);
        end_match(&match);
    }
    return soldiers;
}

static void print_row(const char *name, figure_t figure) {
    printf("  %-28s %8.1f %8.1f\n", name, figure.mean, figure.percentile);
}

static void compare_with_detour(const request_t *request) {
    word_list_t settings;
    char size[32];
    stage_desc_t desc = describe_stage(request, 1, &settings, size);
    stage_t stage;
    wits_nav_geometry geometry;
    open_or_exit(open_stage(&desc, &stage) && import_geometry(stage.level, 1, &geometry));
    dtNavMesh *detour = peer_bake(&geometry, 0);
    if (!detour) exit(complain("Recast cannot bake %s as one tile", stage.level));

    uint32_t soldiers = 0;
    ledger_t plain = {0}, profiled = {0};
    for (uint32_t repeat = 0; repeat < request->repeats; repeat++) {
        soldiers = time_matches(request, &stage, detour, &plain);
        time_matches(request, &stage, NULL, &profiled);
    }
    const char *slash = strrchr(stage.level, '/');
    printf("%u bots on %s: %u steps of %.0f ms, in %u matches\n", soldiers, slash ? slash + 1 : stage.level,
           plain.count, 1000.0 * (double)arena_scenario_step(stage.scenario) / WITS_SECOND, request->seeds);
    printf("  %-28s %8s %8s\n", "microseconds a step", "mean", "99th");
    for (account_t i = 0; i < COST_AI; i++) print_row(account_names[i], figure_of(&profiled, i));
    print_row("whole AI, profiler on", figure_of(&profiled, COST_AI));
    for (account_t i = COST_AI; i < COST_COUNT; i++) print_row(account_names[i], figure_of(&plain, i));
    printf("the whole AI costs %.2f DetourCrowd updates\n",
           figure_of(&plain, COST_AI).mean / figure_of(&plain, COST_DETOUR).mean);
    (void)fflush(stdout);

    free(plain.steps);
    free(profiled.steps);
    peer_free(detour);
    free_geometry(&geometry);
    close_stage(&stage);
}

// ---- At ten times the size

typedef struct town_plan_t {
    uint32_t scale, side;
    uint32_t columns, rows;      // of zones
    uint32_t width, depth;       // of the middle part of the town, over which those are spread
    uint32_t bases[ARENA_TEAMS]; // how far along the middle street
} town_plan_t;

// With its bases at its edges, or its zones all over it, the large town's bots would walk more and fight less.
static const town_plan_t small_town = {1, 80, 3, 1, 80, 80, {2, 78}},
                         large_town = {SCALE, 255, 10, 3, 220, 80, {80, 160}};

typedef struct town_match_t {
    uint32_t side;
    wits_mark marks[ARENA_TEAMS + 3 * SCALE];
    stage_t stage;
    timed_match_t match;
    ledger_t ledger;
    double enemies_seen; // summed over soldiers and steps
} town_match_t;

static wits_mark mark_site(const wits_navmesh *navmesh, const char *area, uint32_t x, uint32_t z) {
    wits_nav_point ground;
    must(wits_nav_nearest(navmesh, &(wits_vec3){(float)x, 0, (float)z}, 6, &ground), NULL);
    return (wits_mark){sizeof(wits_mark), .area = area, .position = ground.position, .radius = 4};
}

// The street that is nearest to one of `count` lines that are evenly spaced over the middle `span` of the town.
static uint32_t street_at(const town_plan_t *plan, uint32_t span, uint32_t line, uint32_t count) {
    return ((plan->side - span) / 2 + span * (line + 1) / (count + 1) + TOWN_PLOT / 2) / TOWN_PLOT * TOWN_PLOT;
}

// The zones are at crossroads.
static void open_town_map(stage_t *stage, const town_plan_t *plan, wits_mark *marks) {
    wits_nav_geometry geometry = generate_town(plan->side);
    stage->navmesh = must_bake(&geometry, NULL, NULL);
    free_geometry(&geometry);
    marks[0] = mark_site(stage->navmesh, "base_site", street_at(plan, 0, 0, 1), plan->bases[0]);
    marks[1] = mark_site(stage->navmesh, "base_site", street_at(plan, 0, 0, 1), plan->bases[1]);
    uint32_t count = 2;
    for (uint32_t row = 0; row < plan->rows; row++) {
        for (uint32_t column = 0; column < plan->columns; column++)
            marks[count++] = mark_site(stage->navmesh, "zone_site", street_at(plan, plan->width, column, plan->columns),
                                       street_at(plan, plan->depth, row, plan->rows));
    }
    wits_error error;
    if (arena_map_create(stage->navmesh, &stage->map, &error) ||
        (arena_map_lacks_terrain(stage->map, stage->scenario) && arena_map_add_terrain(stage->map, NULL, 0, &error)))
        exit(complain("%s", error.message));
    arena_map_set_marks(stage->map, marks, count);
}

static void open_town(town_match_t *town, const request_t *request, const town_plan_t *plan) {
    word_list_t settings;
    char size[32];
    stage_desc_t desc = describe_stage(request, plan->scale, &settings, size);
    settings.items[settings.count++] = "contest.score_limit=1000000";
    *town = (town_match_t){.side = plan->side};
    open_or_exit(open_scenario(&desc, &town->stage));
    open_town_map(&town->stage, plan, town->marks);
    begin_match(&town->match, &(arena_desc_t){town->stage.scenario, town->stage.map, .seed = 1}, false);
}

static uint32_t count_enemies_seen(const arena_t *arena) {
    uint32_t seen = 0;
    arena_body_t body;
    for (uint32_t i = 0, soldiers = count_soldiers(arena); i < soldiers && arena_get_body(arena, i, &body); i++) {
        wits_prop props[WITS_MAX_PROPS];
        uint32_t count = 0;
        if (body.agent)
            must(wits_get_props(arena_world(arena), body.agent, props, sizeof *props, WITS_MAX_PROPS, &count), NULL);
        for (uint32_t k = 0; k < count; k++) seen += props[k].is_visible && props[k].is_hostile;
    }
    return seen;
}

// False once its match is over.
static bool take_turn(town_match_t *town, uint32_t steps) {
    uint32_t before = town->ledger.count;
    for (uint32_t i = 0; i < steps && time_step(&town->match); i++)
        note_step(&town->ledger, town->ledger.count, &town->match.step);
    town->enemies_seen += (double)count_enemies_seen(town->match.arena) * (town->ledger.count - before);
    return town->ledger.count - before == steps;
}

// Returns its mean.
static double close_town(town_match_t *town) {
    arena_report_t report;
    arena_report(town->match.arena, &report);
    uint32_t soldiers = count_soldiers(town->match.arena);
    double turns = fmax((double)soldiers * town->ledger.count, 1), minutes = turns * town->match.step_seconds / 60;
    figure_t figure = figure_of(&town->ledger, COST_AI);
    printf("  %4u %6u %6u %8.1f %8.1f %12.2f %14.1f\n", soldiers, town->side, town->ledger.count, figure.mean,
           figure.percentile, town->enemies_seen / turns, (report.teams[0].shots + report.teams[1].shots) / minutes);
    end_match(&town->match);
    free(town->ledger.steps);
    close_stage(&town->stage);
    return figure.mean;
}

// The two take turns, so that a change in the machine's speed falls on both.
static void compare_sizes(const request_t *request) {
    town_match_t small, large;
    open_town(&small, request, &small_town);
    open_town(&large, request, &large_town);
    for (uint32_t left = request->steps < TOWN_STEPS ? request->steps : TOWN_STEPS; left;) {
        uint32_t steps = left < request->turn ? left : request->turn;
        bool goes_on = take_turn(&small, steps);
        left = take_turn(&large, steps) && goes_on ? left - steps : 0;
    }
    printf("in generated towns\n  %4s %6s %6s %8s %8s %12s %14s\n", "bots", "meters", "steps", "mean", "99th",
           "enemies seen", "shots a minute");
    double few = close_town(&small), many = close_town(&large);
    printf("%u times the bots on %u times the ground cost %.1f times as much\n", SCALE, SCALE, many / few);
}

// ---- The command

static bool read_option(request_t *request, const char *name, const char *value) {
    if (!strcmp(name, "--seeds")) return read_count(value, 1, 1000, &request->seeds);
    if (!strcmp(name, "--steps")) return read_count(value, 1, UINT32_MAX, &request->steps);
    if (!strcmp(name, "--repeats")) return read_count(value, 1, MAX_REPEATS, &request->repeats);
    if (!strcmp(name, "--turn")) return read_count(value, 1, 10000, &request->turn);
    if (!strcmp(name, "--level")) return (request->level = value) != NULL;
    if (!strcmp(name, "--only")) return !strcmp(request->only = value, "cost") || !strcmp(value, "scale");
    if (strcmp(name, "--set") != 0 || request->settings.count == MAX_WORDS / 2) return false;
    request->settings.items[request->settings.count++] = value;
    return true;
}

int warzone_bench(int count, char **words) {
    request_t request = {WITS_EXAMPLES "/warzone", .seeds = 2, .steps = UINT32_MAX, .repeats = 3, .turn = 100};
    for (; count >= 2 && words[0][0] == '-'; count -= 2, words += 2)
        if (!read_option(&request, words[0], words[1])) return EXIT_USAGE;
    if (count > 1 || (count && words[0][0] == '-')) return EXIT_USAGE;
    if (count) request.scenario = words[0];
    if (!request.only || !strcmp(request.only, "cost")) compare_with_detour(&request);
    if (!request.only || !strcmp(request.only, "scale")) compare_sizes(&request);
    return EXIT_OK;
}
