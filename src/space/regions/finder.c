// A* over the strategic graph, and the passage between a chain of regions and a corridor's points.
#include "space/regions/finder.h"

#include "lang/type.h"

// ---- Memory

bool wits_fit_finder(finder_t *finder, const wits_allocator *allocator, const wits_terrain *terrain) {
    // Each region is queued once at first, and once by each gate into it.
    size_t regions = terrain->graph.region_count, entries = regions + terrain->graph.gate_count + 1;
    size_t size =
        entries * sizeof(uint64_t) + regions * (sizeof(region_visit_t) + 4 * sizeof(uint32_t) + 2 * sizeof(float));
    size += terrain->graph.gate_count * sizeof(gate_note_t);
    if (size != finder->size || finder->heap.capacity != entries) {
        wits_free_finder(finder, allocator);
        finder->memory = wits_allocate_zeroed(allocator, size, 1);
        if (!finder->memory) return false;
        finder->size = size;
        finder->heap = (heap_t){finder->memory, 0, (uint32_t)entries};
        finder->notes = (gate_note_t *)(finder->heap.items + entries);
        finder->visits = (region_visit_t *)(finder->notes + terrain->graph.gate_count);
        uint32_t *words = (uint32_t *)(finder->visits + regions);
        finder->visited = (index_set_t){words, words + regions, 0};
        finder->chain = (index_set_t){words + 2 * regions, words + 3 * regions, 0};
        finder->estimates = (float *)(words + 4 * regions);
        finder->loads = finder->estimates + regions;
    }
    finder->terrain = terrain;
    finder->digest = terrain->digest;
    return true;
}

void wits_free_finder(finder_t *finder, const wits_allocator *allocator) {
    wits_release(allocator, finder->memory, finder->size, 1);
    *finder = (finder_t){0};
}

// ---- Searching

static float toll_of(const finder_t *finder, uint32_t region) {
    if (place_in(&finder->visited, region) != NONE) return finder->visits[region].toll;
    return finder->quest.toll ? bounded_toll(finder->quest.toll(finder->quest.context, region)) : 0;
}

// No gate is shorter than the straight line between its centers, so the estimate is never too high.
static void note_visit(finder_t *finder, region_visit_t visit) {
    const region_t *regions = finder->terrain->graph.regions;
    uint32_t goal = finder->quest.goal;
    float rest = goal == NONE ? 0 : vec3_distance(regions[visit.region].center, regions[goal].center);
    if (place_in(&finder->visited, visit.region) == NONE) enrol(&finder->visited, visit.region);
    finder->visits[visit.region] = visit;
    finder->estimates[visit.region] = visit.cost + rest * finder->quest.distance_weight;
    if (!visit.is_settled) push_cost(&finder->heap, finder->estimates[visit.region], visit.region);
}

void wits_begin_finding(finder_t *finder, quest_t quest, uint32_t start) {
    finder->quest = quest;
    finder->heap.count = finder->visited.count = 0;
    if (start != NONE) note_visit(finder, (region_visit_t){start, NONE, NONE, 0, toll_of(finder, start), false});
}

// A parent may have been visited later than its child, so it is checked only when it is followed.
void wits_restore_visit(finder_t *finder, region_visit_t visit) {
    const graph_t *graph = &finder->terrain->graph;
    if (visit.region < graph->region_count && place_in(&finder->visited, visit.region) == NONE)
        note_visit(finder, visit);
}

static void settle(finder_t *finder, uint32_t region) {
    const graph_t *graph = &finder->terrain->graph;
    const quest_t *quest = &finder->quest;
    region_visit_t *here = &finder->visits[region];
    here->is_settled = true;
    for (uint32_t i = graph->regions[region].first_gate; i < graph->regions[region + 1].first_gate; i++) {
        const gate_t *gate = &graph->gates[i];
        bool is_known = place_in(&finder->visited, gate->to) != NONE;
        if (is_known && finder->visits[gate->to].is_settled) continue;
        float toll = toll_of(finder, gate->to);
        float cost = here->cost + gate->length * (quest->distance_weight + (here->toll + toll) / 2);
        if (quest->surcharge) cost += quest->surcharge(quest->context, region, gate);
        if (!is_known || cost < finder->visits[gate->to].cost)
            note_visit(finder, (region_visit_t){gate->to, region, i, cost, toll, false});
    }
}

finding_t wits_go_on_finding(finder_t *finder, uint32_t quota, uint32_t *work) {
    while (quota) {
        uint32_t region = finder->end = pop_cheapest(&finder->heap, finder->estimates);
        if (region == NONE) return FINDING_NO_WAY;
        if (finder->visits[region].is_settled) continue;
        quota--, ++*work;
        if (finder->quest.goal == NONE ? place_in(&finder->chain, region) != NONE : region == finder->quest.goal)
            return FINDING_FOUND;
        settle(finder, region);
    }
    return FINDING_UNFINISHED;
}

// A way that comes back on itself loses its loop only when it sets off again over new ground, so a circuit is kept.
static void lead_chain_to(finder_t *finder, uint32_t region) {
    index_set_t *chain = &finder->chain;
    if (chain->count && place_in(chain, region) == NONE) chain->count = finder->tip + 1;
    finder->tip = enrol(chain, region);
}

// The search is over, so its heap is free to turn the way round in.
void wits_extend_chain(finder_t *finder) {
    uint32_t count = 0, regions = finder->terrain->graph.region_count;
    for (uint32_t at = finder->end; at < regions && count < regions && place_in(&finder->visited, at) != NONE;
         at = finder->visits[at].parent)
        finder->heap.items[count++] = at;
    finder->heap.count = 0;
    while (count) lead_chain_to(finder, (uint32_t)finder->heap.items[--count]);
}

// ---- Corridors

uint32_t wits_chain_to_points(const finder_t *finder, wits_vec3 from, wits_vec3 to, wits_vec3 *points,
                              uint32_t capacity) {
    const index_set_t *chain = &finder->chain;
    uint32_t count = CLAMP(chain->count, 2, capacity);
    for (uint32_t i = 1; i + 1 < count; i++)
        points[i] = finder->terrain->graph.regions[chain->items[(uint64_t)i * (chain->count - 1) / (count - 1)]].center;
    points[0] = from;
    points[count - 1] = to;
    return count;
}

static bool adjoins(const graph_t *graph, uint32_t from, uint32_t to) {
    for (uint32_t i = graph->regions[from].first_gate; i < graph->regions[from + 1].first_gate; i++) {
        if (graph->gates[i].to == to) return true;
    }
    return false;
}

// False if there is no way there.
static bool add_to_chain(finder_t *finder, uint32_t region) {
    const index_set_t *chain = &finder->chain;
    if (!chain->count || adjoins(&finder->terrain->graph, chain->items[finder->tip], region)) {
        lead_chain_to(finder, region);
        return true;
    }
    wits_begin_finding(finder, (quest_t){region, .distance_weight = 1}, chain->items[finder->tip]);
    if (wits_go_on_finding(finder, UINT32_MAX, &(uint32_t){0}) != FINDING_FOUND) return false;
    wits_extend_chain(finder);
    return true;
}

static void omit(omitted_t *omitted, uint32_t index) {
    if (!omitted->count++) omitted->first = index;
}

void wits_points_to_chain(finder_t *finder, const wits_vec3 *points, uint32_t count, omitted_t *omitted) {
    uint32_t regions[MAX_LIST_CAPACITY];
    finder->chain.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        regions[i] = region_of(finder->terrain, points[i]);
        if (regions[i] != NONE && add_to_chain(finder, regions[i])) continue;
        omit(&omitted[regions[i] == NONE ? OMITTED_OFF_GROUND : OMITTED_UNREACHABLE], i);
        regions[i] = NONE;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (regions[i] != NONE && place_in(&finder->chain, regions[i]) == NONE) omit(&omitted[OMITTED_IN_LOOP], i);
    }
}
