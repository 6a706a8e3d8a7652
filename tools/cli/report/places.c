// Ranks places by their traces. docs/level-testing.md gives the statistic.
#include "cli/report/places.h"

#include <stdlib.h>

#include "base/vec3.h"

#define FALSE_DISCOVERIES 0.1 // the share of the places that pass which may have done so by luck
#define CRITICAL_Z 1.645      // for a bound that holds 95% of the time
#define NEXT_TO 1.5f          // in squares
#define SPREAD 6.0f           // the least distance between two vantages
#define ONE_SNAG 3.0f         // and between two snags
#define SNIPING_RANGE 20      // as for the hints that a terrain generates
#define FULL_CIRCLE 6.283185307179586

static float gap_between(const floor_t *floor, uint32_t a, uint32_t b) {
    return vec3_distance(floor->tiles[a].middle.position, floor->tiles[b].middle.position);
}

static trace_t sum_around(const floor_t *floor, const trace_t *traces, uint32_t tile, float reach) {
    uint32_t near[MAX_NEAR_TILES], count = find_near_tiles(floor, tile, reach, near);
    trace_t sum = {0};
    for (uint32_t i = 0; i < count; i++) add_trace(&sum, &traces[near[i]]);
    return sum;
}

bool is_unused(const floor_t *floor, const trace_t *traces, uint32_t tile) {
    if (steps_in(&traces[tile])) return false;
    trace_t around = sum_around(floor, traces, tile, FLOOR_REACH);
    return !steps_in(&around);
}

// A fight is a kill or a death. Each team is held to its own share of wins over the whole level, or else wherever the
// stronger team stood would look good.
static double excess_of_kills(const trace_t *here, const trace_t *level, double *deviation) {
    double excess = 0, variance = 0;
    for (uint32_t team = 0; team < ARENA_TEAMS; team++) {
        const side_traces_t *own = &here->sides[team], *all = &level->sides[team];
        double fights = (double)(own->kills + own->deaths);
        // The one and the two keep a team that never lost from having no variance.
        double usual = (double)(all->kills + 1) / (double)(all->kills + all->deaths + 2);
        excess += (double)own->kills - fights * usual;
        variance += fights * usual * (1 - usual);
    }
    *deviation = sqrt(variance);
    return excess;
}

// The mean of the busiest three neighboring bearings. The mean of all would face the wall between two doors.
static wits_vec3 facing_of(const floor_t *floor, const trace_t *trace) {
    double x = 0, z = 0;
    for (uint32_t first = 0; first < BEARINGS; first++) {
        double sum_x = 0, sum_z = 0;
        for (uint32_t i = first; i < first + 3; i++) {
            sum_x += trace->bearings[i % BEARINGS] * cos(i * FULL_CIRCLE / BEARINGS);
            sum_z += trace->bearings[i % BEARINGS] * sin(i * FULL_CIRCLE / BEARINGS);
        }
        if (hypot(sum_x, sum_z) <= hypot(x, z)) continue;
        x = sum_x;
        z = sum_z;
    }
    return in_level_axes(floor, (wits_vec3){(float)(x / hypot(x, z)), 0, (float)(z / hypot(x, z))});
}

// Where the tile's killers stood on average, which may be closer to cover than its middle is.
static wits_vec3 stance_of(const floor_t *floor, const trace_t *trace, uint32_t tile) {
    wits_nav_point point = floor->tiles[tile].middle;
    wits_vec3 sum = {(float)trace->stance[0], (float)trace->stance[1], (float)trace->stance[2]};
    wits_vec3 mean = vec3_add(point.position, vec3_scale(sum, 0.01f / (float)kills_in(trace)));
    wits_nav_move(floor->query, &point, &mean);
    return point.position;
}

static int compare_vantages(const void *first, const void *second) {
    const vantage_t *a = first, *b = second;
    return a->score != b->score ? (a->score < b->score) - (a->score > b->score)
                                : (a->tile > b->tile) - (a->tile < b->tile);
}

static uint32_t spread_out(vantage_t *all, uint32_t count, vantage_t *found) {
    qsort(all, count, sizeof *all, compare_vantages);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count && kept < MAX_PLACES; i++) {
        bool is_apart = true;
        for (uint32_t j = 0; j < kept; j++) is_apart &= vec3_distance(all[i].position, found[j].position) >= SPREAD;
        if (is_apart) found[kept++] = all[i];
    }
    return kept;
}

static int compare_chances(const void *first, const void *second) {
    const vantage_t *a = first, *b = second;
    return (a->chance > b->chance) - (a->chance < b->chance);
}

// Among thousands of tiles some are bound to be lucky. This is Benjamini and Hochberg's procedure: it puts those that
// pass first, and returns how many do.
static uint32_t drop_lucky(vantage_t *all, uint32_t count, uint32_t tried) {
    qsort(all, count, sizeof *all, compare_chances);
    while (count && all[count - 1].chance > FALSE_DISCOVERIES * count / tried) count--;
    return count;
}

uint32_t find_vantages(const floor_t *floor, const trace_t *traces, double step, vantage_t found[MAX_PLACES]) {
    trace_t level = {0};
    uint32_t walked = 0, tried = 0, count = 0;
    for (uint32_t i = 0; i < floor->tile_count; i++) {
        add_trace(&level, &traces[i]);
        walked += steps_in(&traces[i]) > 0;
        tried += kills_in(&traces[i]) + deaths_in(&traces[i]) > 0;
    }
    // The time on nine average tiles is added to each place's, so that a few good seconds do not make the best rate.
    double usual_minutes = 9 * step * (double)MAX(steps_in(&level), 1) / MAX(walked, 1);
    vantage_t *all = must_allocate(floor->tile_count, sizeof *all);
    for (uint32_t tile = 0; tile < floor->tile_count; tile++) {
        if (!kills_in(&traces[tile])) continue;
        trace_t here = sum_around(floor, traces, tile, NEXT_TO);
        double deviation, excess = excess_of_kills(&here, &level, &deviation);
        if (excess <= CRITICAL_Z * deviation) continue;
        double range = (double)here.range / 100 / (double)kills_in(&here), minutes = step * (double)steps_in(&here);
        all[count++] = (vantage_t){.position = stance_of(floor, &traces[tile], tile),
                                   .facing = facing_of(floor, &here),
                                   .hint = range > SNIPING_RANGE ? "snipe" : "defend",
                                   .tile = tile,
                                   .kills = kills_in(&here),
                                   .deaths = deaths_in(&here),
                                   .minutes = minutes,
                                   .range = range,
                                   .chance = erfc(excess / deviation / sqrt(2)) / 2,
                                   .score = (excess - CRITICAL_Z * deviation) / (minutes + usual_minutes)};
    }
    count = spread_out(all, drop_lucky(all, count, tried), found);
    free(all);
    return count;
}

uint32_t find_snags(const floor_t *floor, const trace_t *traces, snag_t found[MAX_PLACES]) {
    bool *is_counted = must_allocate(floor->tile_count, sizeof *is_counted);
    uint32_t count = 0;
    while (count < MAX_PLACES) {
        uint32_t worst = NONE;
        for (uint32_t i = 0; i < floor->tile_count; i++) {
            if (!is_counted[i] && traces[i].stuck > (worst == NONE ? 0 : traces[worst].stuck)) worst = i;
        }
        if (worst == NONE) break;
        snag_t snag = {worst, .first = traces[worst].first_stuck};
        for (uint32_t i = 0; i < floor->tile_count; i++) {
            if (is_counted[i] || gap_between(floor, i, worst) > ONE_SNAG) continue;
            is_counted[i] = true;
            snag.count += traces[i].stuck;
        }
        uint32_t at = count++;
        for (; at && found[at - 1].count < snag.count; at--) found[at] = found[at - 1];
        found[at] = snag;
    }
    free(is_counted);
    return count;
}
