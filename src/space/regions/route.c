// The job that finds a route. Between slices, the regions that it has visited are in the agent's rows.
#include "move/walk.h"
#include "nav/change/digest.h"
#include "space/regions/crossing.h"
#include "space/regions/routing.h"

// A gate that is shut costs as much as this many meters, so it is tried only if there is no other way.
#define SHUT_DOOR 1e4f

typedef struct visit_row_t {
    uint64_t node;
    region_visit_t visit;
} visit_row_t;

#define FIELD(name, type) \
    { #name, type, offsetof(visit_row_t, visit.name) / 4, FIELD_VALUE }
static const field_t visit_fields[] = {
    {"node", &wits_bits_type, 0, FIELD_RUNNING_NODE},
    FIELD(region, INT_TYPE),
    FIELD(parent, INT_TYPE),
    FIELD(gate, INT_TYPE),
    FIELD(cost, FLOAT_TYPE),
    FIELD(toll, FLOAT_TYPE),
    FIELD(is_settled, BOOL_TYPE),
};
const table_t wits_visit_table = {"regions visited", visit_fields, COUNT_OF(visit_fields),
                                  .row_words = sizeof(visit_row_t) / 4};

const phrasing_t wits_route_phrasings[ROUTE_SAYINGS] = {
    [ROUTE_SAYS_NO_TERRAIN] = {.text = "the world has no terrain, so the route is a straight line"},
    [ROUTE_SAYS_NO_REGION] = {"there is no ground near " SLOT, {VEC3_TYPE}, 1, .overrules = true},
    [ROUTE_SAYS_NO_WAY] = {"no route leads to " SLOT, {VEC3_TYPE}, 1, .overrules = true},
    [ROUTE_SAYS_SHUT] = {"gates on the way that are shut: " SLOT, {INT_TYPE}, .count = 1},
    [ROUTE_SAYS_GROUND_COST] = {"surfaces and links cost " SLOT, {FLOAT_TYPE}, .count = 1},
    [ROUTE_SAYS_WAITING] = {.text = "waiting to see the routes that others take in this step"},
};

typedef struct router_t {
    think_t *think;
    const node_t *node;
    const route_call_t *call;
    finder_t *finder;
    const layer_t *layer; // the agent's navmesh, or null
    uint32_t start;
    filter_t filter;
    uint64_t outlook, ground; // digests of the terrain and the filter, and of those with the navmesh
} router_t;

// ---- Costs

static float weight_of(const router_t *router, uint32_t line) {
    return bounded_toll(float_from_bits(router->think->machine.frames[router->call->weights + line]));
}

// What one line after the first adds to a meter in the region.
static float line_toll(const router_t *router, uint32_t line, uint32_t region) {
    const avoidance_t *avoidance = &router->call->avoidances[line];
    float weight = weight_of(router, line);
    if (weight == 0 || avoidance->kind == AVOID_OVERLAP) return weight * router->finder->loads[region];
    store_vec3(frame_of(router->think, router->node) + ROUTE_IT, router->finder->terrain->graph.regions[region].center);
    uint32_t value = *run_code(&router->think->machine, avoidance->value);
    return bounded_toll(weight * (avoidance->kind == AVOID_CONDITION ? (float)value : float_from_bits(value)));
}

static float toll_of(void *context, uint32_t region) {
    const router_t *router = context;
    float toll = 0;
    for (uint32_t line = 1; line < router->call->count; line++) toll += line_toll(router, line, region);
    return toll;
}

// A door may part a region, so in the first and the last it matters on which side the route's ends are.
static gate_note_t try_gate(const router_t *router, uint32_t region, const gate_t *gate) {
    const finder_t *finder = router->finder;
    if (!router->layer) return (gate_note_t){0};
    gate_trip_t trip = {finder->terrain, router->layer->navmesh, &router->filter, region, gate};
    gate_note_t *kept = &finder->notes[gate - finder->terrain->graph.gates];
    if (kept->ground != router->ground) {
        uint64_t tiles = hash_word(router->outlook, wits_digest_trip(&trip));
        if (kept->tiles != tiles)
            *kept = (gate_note_t){0, tiles, wits_trip_surcharge(&trip), wits_is_trip_shut(&trip, NULL, NULL)};
        kept->ground = router->ground;
    }
    gate_note_t note = *kept;
    bool is_first = region == router->start, is_last = gate->to == finder->quest.goal;
    if (!is_first && !is_last) return note;
    wits_vec3 from = load_vec3(router->think->machine.frames + router->call->from),
              to = load_vec3(frame_of(router->think, router->node) + ROUTE_ARGUMENTS);
    note.is_shut = wits_is_trip_shut(&trip, is_first ? &from : NULL, is_last ? &to : NULL);
    return note;
}

static float ground_cost(const router_t *router, gate_note_t note) {
    return bounded_toll(note.surcharge) * weight_of(router, 0);
}

static float surcharge_of(void *context, uint32_t region, const gate_t *gate) {
    gate_note_t note = try_gate(context, region, gate);
    return ground_cost(context, note) + (note.is_shut ? SHUT_DOOR * MAX(weight_of(context, 0), 1) : 0);
}

// ---- Working

static void write_corridor(think_t *think, const node_t *node, const finder_t *finder) {
    const route_call_t *call = node->data;
    uint32_t *frames = think->machine.frames, count = 2;
    wits_vec3 points[MAX_LIST_CAPACITY] = {load_vec3(frames + call->from),
                                           load_vec3(frame_of(think, node) + ROUTE_ARGUMENTS)};
    if (finder) count = wits_chain_to_points(finder, points[0], points[1], points, call->target.type->count);
    memset(frames + call->corridor, 0, call->target.type->words * sizeof *frames);
    frames[call->corridor] = count;
    for (size_t i = 0; i < count; i++) store_vec3(frames + call->corridor + 1 + 3 * i, points[i]);
}

static void write_costs(const router_t *router) {
    const finder_t *finder = router->finder;
    const graph_t *graph = &finder->terrain->graph;
    float costs[MAX_AVOIDANCES + 1] = {0}, tolls[MAX_AVOIDANCES + 1] = {0};
    float ground = 0;
    uint32_t shut = 0;
    for (uint32_t i = 0; i < finder->chain.count; i++) {
        uint32_t region = finder->chain.items[i], gate = finder->visits[region].gate;
        float length = gate < graph->gate_count ? graph->gates[gate].length : 0;
        uint32_t before = finder->chain.items[i ? i - 1 : 0]; // a save may say that the gate is another region's
        if (gate >= graph->regions[before].first_gate && gate < graph->regions[before + 1].first_gate) {
            gate_note_t note = try_gate(router, before, &graph->gates[gate]);
            shut += note.is_shut;
            ground += ground_cost(router, note);
        }
        for (uint32_t line = 0; line < router->call->count; line++) {
            float toll = line ? line_toll(router, line, region) : weight_of(router, 0);
            costs[line] += length * (tolls[line] + toll) / 2;
            tolls[line] = toll;
        }
    }
    frame_of(router->think, router->node)[ROUTE_SHUT_DOORS] = shut;
    frame_of(router->think, router->node)[ROUTE_GROUND_COST] = stored_float(ground);
    for (uint32_t line = 0; line < router->call->count; line++)
        router->think->machine.frames[router->call->costs + line] = stored_float(costs[line]);
}

static void take_up(router_t *router, uint32_t table, uint32_t start, uint32_t goal) {
    quest_t quest = {goal, weight_of(router, 0), toll_of, surcharge_of, router};
    rows_t rows = rows_of(router->think, table);
    wits_begin_finding(router->finder, quest, NONE);
    for (uint32_t i = 0; i < rows.count; i++) {
        const visit_row_t *row = (const visit_row_t *)rows.items + i;
        if (row->node == router->node->info->identity) wits_restore_visit(router->finder, row->visit);
    }
    if (!router->finder->visited.count) wits_begin_finding(router->finder, quest, start);
    wits_drop_rows_of(router->think, table, router->node);
}

static void put_aside(const router_t *router, uint32_t table) {
    const finder_t *finder = router->finder;
    for (uint32_t i = 0; i < finder->visited.count; i++) {
        visit_row_t *row = add_row(router->think, table);
        if (row) *row = (visit_row_t){router->node->info->identity, finder->visits[finder->visited.items[i]]};
    }
}

static void look_at_ground(router_t *router) {
    const think_t *think = router->think;
    const moving_t *moving = moving_of(think->state->program);
    const uint32_t *parameters = think->machine.parameters;
    wits_nav_filter filter = moving ? wits_filter_of(moving, parameters) : (wits_nav_filter){.size = sizeof filter};
    const layer_t *layer = wits_layer_for(think->world, moving ? wits_gait_of(moving, parameters).radius : 0);
    if (!layer || wits_nav_read_filter(&router->filter, &filter, NULL)) return;
    router->layer = layer;
    router->outlook = wits_hash_bytes(router->finder->digest, &filter, sizeof filter);
    router->ground = hash_word(router->outlook, wits_nav_digest_ground(layer->navmesh));
}

static finding_t search(router_t *router, uint32_t start, uint32_t goal, uint32_t quota, uint32_t *work) {
    finder_t *finder = router->finder;
    uint32_t table = routing_of(router->think->state->program)->visits;
    router->start = start;
    look_at_ground(router);
    wits_add_loads(router->think, finder, 1);
    take_up(router, table, start, goal);
    finding_t finding = wits_go_on_finding(finder, quota, work);
    if (finding == FINDING_UNFINISHED) put_aside(router, table);
    if (finding == FINDING_FOUND) {
        finder->chain.count = 0;
        wits_extend_chain(finder);
        write_costs(router);
        write_corridor(router->think, router->node, finder);
    }
    wits_add_loads(router->think, finder, -1);
    return finding;
}

// It always succeeds in the end, so that the tick can say why there is no route.
static wits_outcome work_on_route(think_t *think, const node_t *node, uint32_t quota, uint32_t *work) {
    router_t router = {think, node, node->data, .finder = wits_finder_of(think)};
    uint32_t *frame = frame_of(think, node);
    if (!router.finder) {
        write_corridor(think, node, NULL);
        frame[ROUTE_STAGE] = STAGE_TAKEN;
        return WITS_SUCCESS;
    }
    const uint32_t *from = think->machine.frames + router.call->from, *to = frame + ROUTE_ARGUMENTS;
    uint32_t start = region_of(router.finder->terrain, load_vec3(from)),
             goal = region_of(router.finder->terrain, load_vec3(to));
    if (start == NONE || goal == NONE) {
        copy_words(frame + ROUTE_IT, start == NONE ? from : to, 3);
        frame[ROUTE_STAGE] = STAGE_NO_REGION;
        return WITS_SUCCESS;
    }
    finding_t finding = search(&router, start, goal, quota, work);
    if (finding == FINDING_NO_WAY) frame[ROUTE_STAGE] = STAGE_NO_WAY;
    return finding == FINDING_UNFINISHED ? WITS_RUNNING : WITS_SUCCESS;
}

// ---- In a tick

static void halt_route(think_t *think, const node_t *node) {
    const routing_t *routing = routing_of(think->state->program);
    wits_drop_rows_of(think, routing->visits, node);
    if (routing->offers != NONE) wits_drop_rows_of(think, routing->offers, node);
}

static void explain_route(think_t *think, const node_t *node) {
    const route_call_t *call = node->data;
    const uint32_t *shut = frame_of(think, node) + ROUTE_SHUT_DOORS,
                   *ground = frame_of(think, node) + ROUTE_GROUND_COST;
    if (!wits_terrain_of(think->world)) {
        explain(think, node, &wits_route_phrasings[ROUTE_SAYS_NO_TERRAIN], NULL);
        return;
    }
    for (uint32_t line = 0; line < call->count; line++)
        explain(think, node, call->avoidances[line].phrasing, think->machine.frames + call->costs + line);
    if (*ground) explain(think, node, &wits_route_phrasings[ROUTE_SAYS_GROUND_COST], ground);
    if (*shut) explain(think, node, &wits_route_phrasings[ROUTE_SAYS_SHUT], shut);
}

static wits_outcome wait_on_offer(think_t *think, const node_t *node, uint32_t table) {
    uint32_t *stage = frame_of(think, node) + ROUTE_STAGE;
    if (*stage != STAGE_OFFERED) {
        commit(think);
        uint64_t *offer = add_row(think, table);
        if (offer) *offer = node->info->identity;
        *stage = STAGE_OFFERED;
    }
    explain(think, node, &wits_route_phrasings[ROUTE_SAYS_WAITING], NULL);
    return WITS_RUNNING;
}

static wits_outcome conclude_route(think_t *think, const node_t *node) {
    const route_call_t *call = node->data;
    uint32_t *frame = frame_of(think, node), stage = frame[ROUTE_STAGE];
    uint32_t offers = routing_of(think->state->program)->offers;
    if (stage <= STAGE_OFFERED && offers != NONE) return wait_on_offer(think, node, offers);
    commit(think);
    halt_route(think, node);
    if (stage == STAGE_OVERTAKEN) {
        frame[ROUTE_STAGE] = STAGE_SEARCHING;
        return wits_begin_job(think, node);
    }
    if (stage == STAGE_NO_REGION) explain(think, node, &wits_route_phrasings[ROUTE_SAYS_NO_REGION], frame + ROUTE_IT);
    if (stage == STAGE_NO_WAY) explain(think, node, &wits_route_phrasings[ROUTE_SAYS_NO_WAY], frame + ROUTE_ARGUMENTS);
    if (stage > STAGE_TAKEN) return WITS_FAILURE;
    explain_route(think, node);
    assign(think, &call->target, think->machine.frames + call->corridor);
    return WITS_SUCCESS;
}

static wits_outcome start_route(think_t *think, const node_t *node) {
    const route_call_t *call = node->data;
    uint32_t *frames = think->machine.frames, *frame = frame_of(think, node);
    commit(think);
    memset(frame, 0, (call->corridor + call->target.type->words - node->frame) * sizeof *frame);
    copy_words(frame + ROUTE_ARGUMENTS, run_code(&think->machine, call->arguments), call->arguments->type->words);
    for (uint32_t line = 0; line < call->count; line++)
        frames[call->weights + line] = *run_code(&think->machine, call->avoidances[line].weight);
    return wits_begin_job(think, node);
}

const job_t wits_route_job = {work_on_route, conclude_route, "paths"};
const runner_t wits_route_runner = {.name = "route", start_route, wits_tick_job, halt_route};
