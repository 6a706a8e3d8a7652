// A thousand agents on each level, in Wits's crowd and in Detour's, judged from their positions alone.
//
// Each agent walks between two places of its own, and is sent back as soon as it arrives, so that all of them are under
// way all the time. Both crowds get the same places.
#include "nav_crowd.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { AGENTS = 1000, STEPS_PER_SECOND = 30, SECONDS = 60, STEPS_PER_CENSUS = 10, MOST_DRAWS = 2000000 };

#define NEAR_ENOUGH CROWD_RADIUS
// Bodies overlap when their centers are nearer than this: nine tenths of the distance at which they touch.
#define OVERLAPPING (1.8f * CROWD_RADIUS)

typedef struct trips_t {
    uint32_t count;
    wits_vec3 ends[2][AGENTS]; // the starts, and the first goals
} trips_t;

typedef struct result_t {
    double microseconds; // for one agent and one update
    double overlaps;     // pairs, on average
    uint32_t arrivals;
} result_t;

static bool is_near(wits_vec3 a, wits_vec3 b, float distance) {
    return (a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z) < distance * distance &&
           fabsf(a.y - b.y) < CROWD_HEIGHT * 0.75f;
}

static float draw_between(uint64_t *random, float low, float high) {
    return low + (high - low) * (float)(wits_random(random) >> 40) * 0x1p-24f;
}

// Draws from the level's box until it hits ground, so that every square meter is about as likely.
static bool draw_point(const nav_level_t *level, const wits_nav_info *info, uint64_t *random, wits_nav_point *point) {
    wits_vec3 position;
    position.x = draw_between(random, info->low.x, info->high.x);
    position.y = draw_between(random, info->low.y - 1, info->high.y + 1);
    position.z = draw_between(random, info->low.z, info->high.z);
    return !wits_nav_nearest(level->navmesh, &position, 1, point) && is_near(position, point->position, 0.01f);
}

// Starts do not overlap, until a small level has no room left for that.
static void plan_trips(const nav_level_t *level, trips_t *trips) {
    wits_nav_info info = {.size = sizeof info};
    must(wits_nav_get_info(level->navmesh, &info), NULL);
    uint64_t random = 1;
    wits_nav_point start = {0}, point;
    trips->count = 0;
    for (uint32_t draws = 0; draws < MOST_DRAWS && trips->count < AGENTS; draws++) {
        if (!draw_point(level, &info, &random, &point)) continue;
        if (!start.polygon) {
            bool is_free = true;
            for (uint32_t i = 0; i < trips->count && is_free; i++)
                is_free =
                    !is_near(trips->ends[0][i], point.position, draws < MOST_DRAWS / 4 ? OVERLAPPING : CROWD_RADIUS);
            if (is_free) start = point;
            continue;
        }
        if (point.island == start.island && !is_near(start.position, point.position, 5) &&
            detour_joins(level->detour, &start.position, &point.position)) {
            trips->ends[0][trips->count] = start.position;
            trips->ends[1][trips->count++] = point.position;
        }
        start.polygon = 0;
    }
}

static uint32_t count_overlaps(const wits_vec3 *positions, uint32_t count) {
    uint32_t overlaps = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) overlaps += is_near(positions[i], positions[j], OVERLAPPING);
    }
    return overlaps;
}

// ---- The two crowds

typedef struct driver_t {
    void *(*create)(const nav_level_t *level, const wits_vec3 *starts, uint32_t count);
    void (*send)(void *crowd, uint32_t agent, const wits_vec3 *goal);
    void (*update)(void *crowd, float seconds, wits_vec3 *positions, uint32_t count);
    void (*destroy)(void *crowd);
} driver_t;

typedef struct ours_t {
    wits_crowd *crowd;
    wits_walker walkers[AGENTS];
} ours_t;

static void *create_ours(const nav_level_t *level, const wits_vec3 *starts, uint32_t count) {
    ours_t *ours = must_allocate(1, sizeof *ours);
    wits_crowd_settings settings = {.size = sizeof settings, .flags = WITS_CROWD_MOVES_BODIES};
    must(wits_crowd_create(level->navmesh, &settings, &ours->crowd, NULL), NULL);
    // Detour's agents never give up, and one that did would cost less.
    wits_walker_settings walker = {.size = sizeof walker,
                                   .radius = CROWD_RADIUS,
                                   .height = CROWD_HEIGHT,
                                   .speed = CROWD_SPEED,
                                   .acceleration = CROWD_ACCELERATION,
                                   .patience = INFINITY};
    for (uint32_t i = 0; i < count; i++)
        must(wits_crowd_add(ours->crowd, &starts[i], &walker, &ours->walkers[i]), NULL);
    return ours;
}

static void send_ours(void *crowd, uint32_t agent, const wits_vec3 *goal) {
    ours_t *ours = crowd;
    must(wits_crowd_set_goal(ours->crowd, ours->walkers[agent], goal, 0), NULL);
}

static void update_ours(void *crowd, float seconds, wits_vec3 *positions, uint32_t count) {
    ours_t *ours = crowd;
    must(wits_crowd_update(ours->crowd, seconds), NULL);
    must(wits_crowd_get_positions(ours->crowd, ours->walkers, positions, NULL, count), NULL);
}

static void destroy_ours(void *crowd) {
    ours_t *ours = crowd;
    wits_crowd_destroy(ours->crowd);
    free(ours);
}

static void *create_theirs(const nav_level_t *level, const wits_vec3 *starts, uint32_t count) {
    return detour_crowd_create(level->detour, starts, count);
}

// Sending agents, and so finding their paths, is timed along with the updates.
static result_t run_crowd(const driver_t *driver, const nav_level_t *level, const trips_t *trips) {
    uint32_t count = trips->count, steps = SECONDS * STEPS_PER_SECOND, legs[AGENTS] = {0};
    void *crowd = driver->create(level, trips->ends[0], count);
    wits_vec3 positions[AGENTS];
    result_t result = {0};
    for (uint32_t step = 0; step < steps; step++) {
        double before = read_clocks().cpu;
        for (uint32_t i = 0; i < count; i++) {
            if (step && !is_near(positions[i], trips->ends[legs[i] % 2][i], NEAR_ENOUGH)) continue;
            result.arrivals += step > 0;
            driver->send(crowd, i, &trips->ends[++legs[i] % 2][i]);
        }
        driver->update(crowd, 1.0f / STEPS_PER_SECOND, positions, count);
        result.microseconds += (read_clocks().cpu - before) / 1000 / steps / count;
        if ((step + 1) % STEPS_PER_CENSUS == 0)
            result.overlaps += count_overlaps(positions, count) * (double)STEPS_PER_CENSUS / steps;
    }
    driver->destroy(crowd);
    return result;
}

void nav_crowd_bench(const nav_level_t *levels, uint32_t count) {
    static const driver_t ours = {create_ours, send_ours, update_ours, destroy_ours};
    static const driver_t theirs = {create_theirs, detour_crowd_send, detour_crowd_update, detour_crowd_destroy};
    printf("crowd, %d s at %d Hz      us an agent-update            arrivals    overlapping pairs\n", SECONDS,
           STEPS_PER_SECOND);
    printf("%-12s %6s %8s %7s %6s %9s %7s %11s %8s\n", "level", "agents", "detour", "wits", "times", "detour", "wits",
           "detour", "wits");
    trips_t *trips = must_allocate(1, sizeof *trips);
    double speed = 0, arrivals = 0, overlaps = 0;
    uint32_t measured = 0;
    for (uint32_t i = 0; i < count; i++) {
        plan_trips(&levels[i], trips);
        if (!trips->count) continue;
        result_t wits = run_crowd(&ours, &levels[i], trips), detour = run_crowd(&theirs, &levels[i], trips);
        printf("%-12s %6u %8.2f %7.2f %6.2f %9u %7u %11.1f %8.1f\n", levels[i].name, trips->count, detour.microseconds,
               wits.microseconds, detour.microseconds / wits.microseconds, detour.arrivals, wits.arrivals,
               detour.overlaps, wits.overlaps);
        (void)fflush(stdout);
        speed += log(detour.microseconds / wits.microseconds);
        // One is added to each count, since either may be zero.
        arrivals += log((wits.arrivals + 1.0) / (detour.arrivals + 1.0));
        overlaps += log((wits.overlaps + 1) / (detour.overlaps + 1));
        measured++;
    }
    if (measured) {
        printf("geometric mean: %.2f times as fast, with %.2f times the arrivals and %.2f times the overlaps\n",
               exp(speed / measured), exp(arrivals / measured), exp(overlaps / measured));
    }
    free(trips);
}
