// Walks over waypoints. The walker's turns are the next few of them, and it takes each link at that link's speed.
//
// The rest of a quickest route is itself the route that a search gives, so a walk keeps only where its turns end.
#include <float.h>

#include "move/travel.h"
#include "world/parameters.h"

// In meters: a body that gets this far from where it was is not stuck.
#define PROGRESS 0.25f
// A place is on a link if a detour through it adds no more than this share of the link's length.
#define ON_LINK 0.001f

// The one row of an agent that has walked over waypoints.
typedef struct trek_t {
    float speeds[WALKER_TURNS]; // on the way to each turn
    uint32_t latest;            // the waypoint of the last turn; NONE if that is the goal
    uint32_t last;              // the waypoint for the goal
} trek_t;

#define SPEED_FIELD(i) \
    { "speed " #i, FLOAT_TYPE, i, FIELD_VALUE }

static const field_t trek_fields[WALKER_TURNS + 2] = {SPEED_FIELD(0),
                                                      SPEED_FIELD(1),
                                                      SPEED_FIELD(2),
                                                      SPEED_FIELD(3),
                                                      SPEED_FIELD(4),
                                                      SPEED_FIELD(5),
                                                      SPEED_FIELD(6),
                                                      SPEED_FIELD(7),
                                                      ROW_FIELD(trek_t, latest, INT_TYPE),
                                                      ROW_FIELD(trek_t, last, INT_TYPE)};
static const table_t trek_table = {"trek", trek_fields, COUNT_OF(trek_fields), .row_words = sizeof(trek_t) / 4};

void wits_add_mobility(compiler_t *compiler, moving_t *moving, const symbol_t *block) {
    checker_t *checker = &compiler->checker;
    symbol_t *symbol = wits_peek(checker, SPACE_TYPES, "mobility");
    if (!symbol || symbol->kind != &wits_enum_kind.symbol || !wits_resolve(checker, symbol, symbol->span)) return;
    moving->mobility = wits_add_parameter(checker, block, "mobility", symbol->data, &(uint32_t){0});
    moving->treks = wits_add_table(compiler, &trek_table);
}

// ---- Turns

static float detour_through(wits_vec3 place, wits_vec3 a, wits_vec3 b) {
    return vec3_distance(a, place) + vec3_distance(place, b) - vec3_distance(a, b);
}

static bool lies_between(wits_vec3 place, wits_vec3 a, wits_vec3 b) {
    return detour_through(place, a, b) <= ON_LINK * vec3_distance(a, b);
}

static void add_turn(walker_t *walker, trek_t *trek, wits_vec3 position, float speed, uint32_t waypoint) {
    trek->speeds[walker->turn_count] = speed;
    trek->latest = waypoint;
    walker->turns[walker->turn_count++] = position;
}

// The query's route begins at `latest`.
static void add_turns(walker_t *walker, trek_t *trek, const journey_t *journey) {
    const wits_waypoints *graph = journey->query->graph;
    const hop_t *stop = journey->query->route.items;
    const float *speeds = graph->networks[journey->mobility].speeds;
    for (; walker->turn_count < WALKER_TURNS && trek->latest != NONE; stop++) {
        if (stop->waypoint == trek->last) {
            add_turn(walker, trek, walker->goal.position, speeds[trek->last], NONE);
            return;
        }
        wits_vec3 here = waypoint_at(graph, stop->waypoint), next = waypoint_at(graph, stop[1].waypoint);
        float length = vec3_distance(here, next);
        float speed = length > 0 ? 1000 * length / (float)(stop[1].time - stop->time) : speeds[stop->waypoint];
        if (stop[1].waypoint == trek->last && lies_between(walker->goal.position, here, next))
            add_turn(walker, trek, walker->goal.position, speed, NONE);
        else
            add_turn(walker, trek, next, speed, stop[1].waypoint);
    }
}

static void drop_turn(walker_t *walker, trek_t *trek) {
    walker->behind = walker->turns[0];
    walker->turn_count--;
    memmove(walker->turns, walker->turns + 1, walker->turn_count * sizeof *walker->turns);
    memmove(trek->speeds, trek->speeds + 1, walker->turn_count * sizeof *trek->speeds);
}

// ---- Setting out

// Leaves the route in the journey's query. Returns a walk_reason_t, or zero.
static uint32_t find_route(think_t *think, journey_t *journey, float within) {
    if (journey->first == NONE) return REASON_OFF_GROUND;
    wits_status status = WITS_OK;
    if (!wits_can_make_journey(think, journey)) status = wits_nearest_reachable(journey, within, &journey->last);
    if (!status) status = wits_trace_route(journey->query, journey->mobility, journey->first, journey->last);
    think->out_of_memory |= status == WITS_ERROR_MEMORY;
    return !status ? 0 : journey->last == NONE ? REASON_NO_GROUND : REASON_UNREACHABLE;
}

static trek_t *trek_of(const moving_t *moving, const think_t *think) {
    return moving->mobility ? wits_rows(think->block, think->lane, moving->treks).items : NULL;
}

uint32_t wits_begin_trek(const moving_t *moving, think_t *think) {
    if (moving->mobility && !trek_of(moving, think) && !add_row(think, moving->treks)) return 0;
    walk_row_t *walk = walk_at(moving, think->block, think->lane);
    wits_vec3 from = position_at(moving, think->block, think->lane);
    journey_t journey;
    uint32_t failure =
        !wits_plan_journey(think, mobility_of(moving, think->machine.parameters), from, walk->aim, &journey)
            ? REASON_NO_MOBILITY
        : !is_within_bounds(from)      ? REASON_OFF_GROUND
        : !is_within_bounds(walk->aim) ? REASON_NO_GROUND
                                       : find_route(think, &journey, walk->errand.within);
    if (failure) {
        wits_fail_walk(walk, (walk_reason_t)failure);
        return 0;
    }
    const wits_waypoints *graph = journey.query->graph;
    mover_t *mover = mover_at(moving, think->block, think->lane);
    walker_t *walker = &mover->walker;
    trek_t *trek = trek_of(moving, think);
    if (!walk->has_path) walker->stalled = 0;
    wits_begin_route(walk, mover, &(wits_nav_point){.position = walk->aim}, 0);
    walker->position = walker->behind = from;
    walker->turn_count = 0;
    trek->last = journey.last;
    add_turn(walker, trek, waypoint_at(graph, journey.first), graph->networks[journey.mobility].speeds[journey.first],
             journey.first);
    add_turns(walker, trek, &journey);
    // It does not turn back for a waypoint that it has passed.
    if (journey.first == journey.last || lies_between(from, walker->turns[0], walker->turns[1]))
        drop_turn(walker, trek);
    walker->behind = from;
    return journey.query->route.count;
}

// ---- Getting on

// A save may hold any waypoints, and the mobility may have changed.
static bool find_more_turns(const moving_t *moving, think_t *think, walker_t *walker, trek_t *trek) {
    journey_t journey;
    uint32_t mobility = mobility_of(moving, think->machine.parameters);
    if (MAX(trek->latest, trek->last) >= waypoints_of(think->world)->made.waypoint_count ||
        !wits_plan_journey(think, mobility, walker->position, walker->goal.position, &journey))
        return false;
    wits_status status = wits_trace_route(journey.query, mobility, trek->latest, trek->last);
    think->out_of_memory |= status == WITS_ERROR_MEMORY;
    if (!status) add_turns(walker, trek, &journey);
    return !status;
}

static bool is_stuck(walker_t *walker, gait_t gait, float speed, float seconds) {
    float patience = (float)((double)gait.patience / WITS_SECOND);
    if (vec3_distance(walker->position, walker->rest) > MIN(PROGRESS, speed * patience / 2)) {
        walker->rest = walker->position;
        walker->stalled = 0;
    }
    bool has_waited = walker->stalled > patience;
    walker->stalled += seconds;
    return has_waited;
}

bool wits_advance_trek(const moving_t *moving, think_t *think, float seconds) {
    walk_row_t *walk = walk_at(moving, think->block, think->lane);
    walker_t *walker = &mover_at(moving, think->block, think->lane)->walker;
    trek_t *trek = trek_of(moving, think);
    gait_t gait = wits_gait_of(moving, think->machine.parameters);
    float fastest = walk->errand.speed > 0 ? walk->errand.speed : gait.speed > 0 ? LARGEST_SIZE : 0;
    if (!trek || !walker->turn_count ||
        detour_through(walker->position, walker->behind, walker->turns[0]) >
            2 * MAX(waypoints_of(think->world)->made.reach, gait.reach))
        return false;
    if (fastest == 0) return true;
    if (is_stuck(walker, gait, MIN(trek->speeds[0], fastest), seconds)) {
        walk->failure = REASON_STUCK;
        return true;
    }
    while (walker->turn_count && vec3_distance(walker->position, walker->goal.position) > walk->errand.within) {
        if (seconds <= 0) return true;
        wits_vec3 ahead = vec3_subtract(walker->turns[0], walker->position);
        float needed = vec3_length(ahead) / MAX(MIN(trek->speeds[0], fastest), FLT_MIN);
        if (needed > seconds) {
            walker->position = vec3_add(walker->position, vec3_scale(ahead, seconds / needed));
        } else {
            walker->position = walker->turns[0];
            drop_turn(walker, trek);
        }
        seconds -= needed;
        bool runs_short = walker->turn_count < 2 && trek->latest != NONE;
        if (runs_short && !find_more_turns(moving, think, walker, trek)) return false;
    }
    wits_arrive(walker, 0);
    return true;
}
