// What happened on each tile of a level, over many matches.
//
// It holds only sums of whole numbers and least values, so matches may be added in any order.
#ifndef WITS_CLI_REPORT_TRACES_H
#define WITS_CLI_REPORT_TRACES_H

#include "cli/report/floor.h"

enum { BEARINGS = 16 };

typedef struct side_traces_t {
    uint64_t kills, deaths;
    uint64_t passes, steps; // times that a body came onto the tile, and steps that bodies stood on it
} side_traces_t;

typedef struct moment_t {
    uint64_t seed, step;
    wits_entity body;
    uint32_t team;
    wits_vec3 position;
} moment_t;

typedef struct trace_t {
    side_traces_t sides[ARENA_TEAMS];
    // Of the kills: sums in centimeters, of the killer's offset from the tile's middle and of the range; and how many
    // went in each direction, from the x axis toward the upright z.
    int64_t stance[3], range;
    uint32_t bearings[BEARINGS];
    uint64_t stuck;
    moment_t first_stuck;
} trace_t;

// Follows one match.
typedef struct tracker_t {
    const floor_t *floor;
    trace_t *traces; // one for each tile
    uint64_t seed, step;
    uint32_t *last_tiles; // of each body, plus one; zero while it is not on its feet
    uint32_t body_count;
} tracker_t;

// The tracker must stay where it is until the match ends.
void start_tracking(tracker_t *tracker, const floor_t *floor, arena_t *arena, uint64_t seed);
// Call it after each step.
void track_bodies(tracker_t *tracker, const arena_t *arena);
void free_tracker(tracker_t *tracker);

// The middle of each team's bodies.
void find_team_centers(const arena_t *arena, wits_vec3 centers[ARENA_TEAMS]);

void add_trace(trace_t *sum, const trace_t *trace);

static inline uint64_t kills_in(const trace_t *trace) {
    return trace->sides[0].kills + trace->sides[1].kills;
}

static inline uint64_t deaths_in(const trace_t *trace) {
    return trace->sides[0].deaths + trace->sides[1].deaths;
}

static inline uint64_t steps_in(const trace_t *trace) {
    return trace->sides[0].steps + trace->sides[1].steps;
}

#endif
