// Leads a walk through the agent's corridor: from gate to gate, but past any that a straight line within it can skip.
#include "move/legs.h"
#include "space/regions/routing.h"

// How many gates one leg may skip.
enum { MOST_SKIPPED = 8 };
// A stretch of a path is sampled every meter, but no more often than this.
enum { MOST_SAMPLES = 1024 };

// The part of the chain that a walk follows, which may run backward.
typedef struct guided_course_t {
    const finder_t *finder;
    uint32_t first, gate_count;
    bool is_backward;
} guided_course_t;

static uint32_t cell_at(const wits_terrain *terrain, wits_vec3 position) {
    return wits_cell_at(&terrain->lattice, terrain->navmesh, position, REGION_REACH);
}

// Where the nearest way from a cell meets the chain, or NONE. It adds the length of that way.
static uint32_t join_chain(finder_t *finder, uint32_t cell, float *length) {
    uint32_t work = 0;
    if (cell == NONE) return NONE;
    wits_begin_finding(finder, (quest_t){NONE, .distance_weight = 1}, finder->terrain->graph.cell_regions[cell]);
    if (wits_go_on_finding(finder, UINT32_MAX, &work) != FINDING_FOUND) return NONE;
    *length += finder->visits[finder->end].cost;
    return place_in(&finder->chain, finder->end);
}

// The shortest of those between two regions; null past the end, and against a one-way link.
static const gate_t *gate_of(const guided_course_t *course, uint32_t index) {
    if (index >= course->gate_count) return NULL;
    const graph_t *graph = &course->finder->terrain->graph;
    const uint32_t *here =
        &course->finder->chain.items[course->is_backward ? course->first - index : course->first + index];
    const gate_t *best = NULL;
    for (uint32_t i = graph->regions[*here].first_gate; i < graph->regions[*here + 1].first_gate; i++) {
        const gate_t *gate = &graph->gates[i];
        if (gate->to == here[course->is_backward ? -1 : 1] && (!best || gate->length < best->length)) best = gate;
    }
    return best;
}

static uint32_t step_within(const finder_t *finder, uint32_t cell, side_t side) {
    const lattice_t *lattice = &finder->terrain->lattice;
    for (uint32_t i = lattice->cells[cell].first_opening; i < lattice->cells[cell + 1].first_opening; i++) {
        const opening_t *opening = &lattice->openings[i];
        if (opening->side == side && place_in(&finder->chain, finder->terrain->graph.cell_regions[opening->to]) != NONE)
            return opening->to;
    }
    return NONE;
}

// Whether the cells along the line between two others adjoin, and are all in the chain.
static bool is_straight_within(const finder_t *finder, uint32_t cell, uint32_t end) {
    if (cell == NONE || end == NONE) return false;
    const lattice_t *lattice = &finder->terrain->lattice;
    int64_t width = lattice->width, from = lattice->cells[cell].square, to = lattice->cells[end].square;
    int64_t east = to % width - from % width, south = to / width - from / width;
    int64_t columns = MAX(east, -east), rows = MAX(south, -south);
    for (int64_t x = 0, z = 0; cell != NONE && x + z < columns + rows;) {
        bool goes_across = (2 * x + 1) * rows < (2 * z + 1) * columns;
        cell = step_within(finder, cell,
                           goes_across ? (east > 0 ? SIDE_EAST : SIDE_WEST) : (south > 0 ? SIDE_SOUTH : SIDE_NORTH));
        ++*(goes_across ? &x : &z);
    }
    return cell == end;
}

// A gate's length is about that of a walk across a region. A leg is allowed those of the gates at both its ends and
// between them, and half as much again. Gives the sum so far for the leg to the goal.
static float list_stops(const guided_course_t *course, uint32_t from, uint32_t to, float lead, guidance_t *guidance) {
    const wits_terrain *terrain = course->finder->terrain;
    for (uint32_t next = 0; guidance->count < MAX_STOPS; next++) {
        const gate_t *gate = gate_of(course, next);
        if (!gate) break;
        float length = lead + gate->length;
        for (uint32_t skipped = 0; skipped < MOST_SKIPPED; skipped++, next++) {
            const gate_t *after = gate_of(course, next + 1);
            if (!is_straight_within(course->finder, from, after ? cell_at(terrain, after->position) : to)) break;
            if (!after) return length;
            gate = after;
            length += gate->length;
        }
        guidance->stops[guidance->count++] = (leg_stop_t){gate->position, 1.5f * length};
        from = cell_at(terrain, gate->position);
        lead = gate->length;
    }
    return lead;
}

// The walk to the middle of its own region and back.
static float allowance_at(const wits_terrain *terrain, uint32_t cell, wits_vec3 position) {
    wits_vec3 center = terrain->graph.regions[terrain->graph.cell_regions[cell]].center;
    return 2 * vec3_distance(position, center);
}

static void plan(think_t *think, wits_vec3 from, wits_vec3 to, guidance_t *guidance) {
    finder_t *finder = wits_finder_of(think);
    if (finder) wits_load_corridor(think, finder);
    if (!finder || !finder->chain.count) return;
    const wits_terrain *terrain = finder->terrain;
    uint32_t start = cell_at(terrain, from), end = cell_at(terrain, to);
    float lead = 0, tail = 0;
    uint32_t first = join_chain(finder, start, &lead), last = join_chain(finder, end, &tail);
    guidance->is_lost = first == NONE || last == NONE;
    if (guidance->is_lost) return;
    guided_course_t course = {finder, first, MAX(first, last) - MIN(first, last), last < first};
    guidance->left = course.gate_count;
    tail += allowance_at(terrain, end, to) + terrain->graph.regions[finder->chain.items[last]].radius;
    lead = list_stops(&course, start, end, lead + allowance_at(terrain, start, from), guidance);
    guidance->last_longest = 1.5f * (lead + tail);
}

// The way into the corridor does not count, nor that out of it to a goal.
static float measure_straying(think_t *think, const wits_nav_path *path) {
    float longest = 0, stretch = 0;
    bool has_joined = wits_in_corridor(think, path->waypoints[0].position);
    for (uint32_t i = 1, crossing = 0; i < path->count; i++) {
        bool is_link = crossing < path->crossing_count && path->crossings[crossing].waypoint == i - 1;
        crossing += is_link;
        wits_vec3 from = path->waypoints[i - 1].position, line = vec3_subtract(path->waypoints[i].position, from);
        float length = vec3_length(line);
        uint32_t count = is_link ? 0 : 1 + (uint32_t)MIN(length, MOST_SAMPLES);
        for (uint32_t sample = 1; sample <= count; sample++) {
            wits_vec3 position = vec3_add(from, vec3_scale(line, (float)sample / (float)count));
            if (wits_in_corridor(think, position)) {
                longest = MAX(longest, stretch);
                stretch = 0;
                has_joined = true;
            } else if (has_joined && region_of(wits_terrain_of(think->world), position) != NONE) {
                stretch += length / (float)count; // over a hill, the line between two corners is far from the ground
            }
        }
    }
    return longest;
}

void wits_guide_by_corridors(compiler_t *compiler) {
    static const guide_t guide = {plan, measure_straying};
    wits_set_guide(compiler, &guide);
}
