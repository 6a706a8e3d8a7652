// What the stages of a crowd's step share.
//
// 1. Follow: each walker finds its footing, and the velocity that its path asks for.
// 2. The bodies are sorted into a grid.
// 3. Avoid: each looks at its neighbors and walls, and picks a move.
// 4. Press: in a few rounds, moves that would make bodies overlap are shortened or turned aside.
// 5. Each walker takes its move.
//
// In every stage a walker writes only its own entries, and reads of others only what an earlier stage wrote.
#ifndef WITS_NAV_CROWD_STEP_H
#define WITS_NAV_CROWD_STEP_H

#include "nav/crowd/ground.h"

enum { MAX_NEIGHBORS = 8 };

// A walker as others see it during a step.
typedef struct crowd_body_t {
    pair_t at, velocity;
    pair_t wish; // the velocity that its path asks for, or at which it is making room for another
    float feet, head, radius;
    pair_t course; // the way that its path goes, taken over a few strides; or zero
    float right_of_way, stalled;
    float squeeze;   // 0 to 1
    uint32_t walker; // its index
    uint8_t priority, state;
    bool is_fixed, is_rigid;
} crowd_body_t;

// What else the first stage finds out, which others seldom need.
typedef struct intent_t {
    spot_t spot;    // its polygon is NONE without ground
    pair_t heading; // that its path asks for, even while it makes room for another; or zero
    float to_end;   // along its path; infinite without one
    pair_t goal;    // from the walker
    float within, since_flow;
    uint32_t bucket;
    bool has_arrived; // and has not been moved away since
    bool is_chasing;  // its goal is moving away
} intent_t;

// Two bodies may close by `gap` along `toward`. This one makes `share` of whatever correction that takes.
typedef struct contact_t {
    pair_t toward;
    float gap, share;
    uint32_t body;
} contact_t;

// What a move must respect.
typedef struct bounds_t {
    pen_t pen;
    uint32_t contact_count;
    contact_t contacts[MAX_NEIGHBORS];
} bounds_t;

// Where a body is, packed tightly for the search for neighbors.
typedef struct dot_t {
    pair_t at;
    float feet, head;
} dot_t;

// Square cells on a torus, so that its size depends on the number of bodies and not on how far they spread.
typedef struct crowd_grid_t {
    uint32_t *starts; // for each bucket and one more, its first body
    dot_t *dots;
    uint32_t side;                  // a power of two
    float per_cell, largest_radius; // cells to a meter; meters
} crowd_grid_t;

typedef struct throng_t {
    const crowd_step_t *step;
    uint32_t up, body_count;
    crowd_body_t *unsorted; // these two by walker
    intent_t *intents;
    crowd_body_t *bodies; // the rest in the grid's order
    bounds_t *bounds;
    pair_t *moves, *next_moves;
    crowd_grid_t grid;
} throng_t;

static inline bool is_under_way(uint32_t state) {
    return state == WITS_WALKER_GOING || state == WITS_WALKER_STEERED;
}

// How near two bodies may come. Those who are held up squeeze past each other, but not into someone who goes their
// way.
static inline float distance_to_keep(const crowd_body_t *a, const crowd_body_t *b) {
    float apart = a->radius + b->radius;
    if (a->is_rigid | b->is_rigid) return apart;
    float alike = pair_dot(a->course, b->course);
    return apart * (1 - MAX(a->squeeze, b->squeeze) * CLAMP(2 * (0.9f - alike), 0.0f, 1.0f));
}

// Whether `other` carries the walker's goal along. There is no way round such a body, and touching it is arriving.
static inline bool is_quarry(const intent_t *intent, const crowd_body_t *body, const crowd_body_t *other) {
    return intent->is_chasing && other->is_fixed && other->state != WITS_WALKER_AT_LINK &&
           !(pair_is_zero(other->velocity) && pair_is_zero(other->wish)) &&
           pair_length(pair_subtract(intent->goal, pair_subtract(other->at, body->at))) < body->radius + other->radius;
}

// Fills in the walker's entries in `unsorted` and `intents`.
void wits_follow_path(const throng_t *throng, uint32_t index);

// The most buckets that a grid of this many bodies has.
size_t wits_bucket_count(uint32_t bodies);
void wits_sort_bodies(throng_t *throng);

typedef struct neighbors_t {
    uint32_t count;
    uint32_t bodies[MAX_NEIGHBORS];
} neighbors_t;

// The nearest bodies on its storey, nearest first. It looks at least `reach` from its own edge to theirs.
void wits_find_neighbors(const throng_t *throng, uint32_t index, float reach, neighbors_t *neighbors);

// Fills in the body's entries in `bounds` and `moves`.
void wits_avoid(const throng_t *throng, uint32_t index);

// The velocity near to the body's wish that gets it farthest before it meets someone.
pair_t wits_pick_velocity(const throng_t *throng, const crowd_body_t *body, const neighbors_t *neighbors,
                          walls_t *walls);

#endif
