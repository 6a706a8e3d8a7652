// Builds the strategic graph from a survey: the gates between its regions, and the importance of its choke points.
#include "base/sort.h"
#include "space/regions/survey.h"

// In meters, and in squares of the lattice.
#define USUAL_SIZE 12.0f
#define FEWEST_SQUARES 4.0f

// Importance is sampled by the walks from this many places to everywhere.
enum { ORIGINS = 64 };

// ---- Gates

// One opening between two regions.
typedef struct region_contact_t {
    uint32_t from;
    gate_t gate;
    side_t side;
} region_contact_t;

// What the contacts of one gate share, besides their regions.
static uint64_t kind_of(const region_contact_t *contact) {
    return (uint64_t)contact->gate.choke << 1 | (contact->side == SIDE_LINK);
}

static bool is_earlier(const void *first, const void *second, void *context) {
    (void)context;
    const region_contact_t *a = first, *b = second;
    if (a->from != b->from) return a->from < b->from;
    return a->gate.to != b->gate.to ? a->gate.to < b->gate.to : kind_of(a) < kind_of(b);
}

static region_contact_t make_contact(const ground_survey_t *survey, uint32_t cell, const opening_t *opening) {
    uint32_t beyond = opening->to;
    bool is_link = opening->side == SIDE_LINK, is_border = !is_link && survey->basins[cell] != survey->basins[beyond];
    float length = survey->distances[cell] + survey->distances[beyond] + cell_distance(survey->lattice, cell, beyond);
    gate_t gate = {survey->cell_regions[beyond],
                   is_border ? MIN(survey->cell_chokes[cell], survey->cell_chokes[beyond]) : NONE,
                   survey->lattice->cells[is_link ? cell : MIN(cell, beyond)].position, opening->width,
                   MAX(length, SMALLEST_CELL)};
    return (region_contact_t){survey->cell_regions[cell], gate, opening->side};
}

// A gate is where the walk between the centers is shortest. A slanting border is a staircase, whose two kinds of step
// give its true width.
static gate_t join_contacts(const ground_survey_t *survey, const region_contact_t *contacts, uint32_t count) {
    gate_t gate = contacts[0].gate;
    float widths[2] = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        if (contacts[i].gate.length < gate.length) gate = contacts[i].gate;
        widths[contacts[i].side < SIDE_NORTH] += contacts[i].gate.width;
    }
    gate.width = sqrtf(widths[0] * widths[0] + widths[1] * widths[1]);
    if (gate.choke == NONE) return gate;
    const choke_t *choke = &survey->chokes.items[gate.choke];
    gate.width = MIN(gate.width, vec3_distance(choke->ends[0], choke->ends[1]));
    return gate;
}

static gate_t *make_gates(const ground_survey_t *survey, region_t *regions, bump_t *keep) {
    ARRAY(region_contact_t) contacts = {0};
    for (uint32_t cell = 0; cell < survey->lattice->cell_count; cell++) {
        for (const opening_t *opening = openings_of(survey->lattice, cell);
             opening < openings_of(survey->lattice, cell + 1); opening++) {
            if (survey->cell_regions[cell] != survey->cell_regions[opening->to])
                BUMP_PUSH(survey->scratch, contacts, make_contact(survey, cell, opening));
        }
    }
    wits_sort(contacts.items, BUMP_NEW(survey->scratch, region_contact_t, contacts.count), contacts.count,
              sizeof(region_contact_t), is_earlier, NULL);
    ARRAY(gate_t) gates = {0};
    for (uint32_t first = 0, end = 0; first < contacts.count; first = end) {
        while (end < contacts.count && !is_earlier(&contacts.items[first], &contacts.items[end], NULL)) end++;
        BUMP_PUSH(survey->scratch, gates, join_contacts(survey, &contacts.items[first], end - first));
        regions[contacts.items[first].from + 1].first_gate++;
    }
    for (uint32_t i = 0; i < survey->seeds.count; i++) regions[i + 1].first_gate += regions[i].first_gate;
    return wits_bump_copy(keep, gates.items, gates.count, sizeof(gate_t));
}

// ---- Importance

// The shortest walks from one region. All are by region, but for the order in which those were reached.
typedef struct walks_t {
    float *lengths, *areas; // the area is its own, and that of all which are reached through it
    uint32_t *parents, *chokes, *order;
} walks_t;

static void add_traffic(ground_survey_t *survey, const graph_t *graph, const walks_t *walks, uint32_t origin,
                        float unit) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->region_count; i++)
        walks->lengths[i] = INFINITY, walks->areas[i] = graph->regions[i].area;
    walks->lengths[origin] = 0;
    grow_and_push_cost(survey->scratch, &survey->heap, 0, origin);
    for (uint32_t at; (at = pop_cheapest(&survey->heap, walks->lengths)) != NONE;) {
        walks->order[count++] = at;
        for (uint32_t i = graph->regions[at].first_gate; i < graph->regions[at + 1].first_gate; i++) {
            const gate_t *gate = &graph->gates[i];
            float length = walks->lengths[at] + gate->length;
            if (length >= walks->lengths[gate->to]) continue;
            walks->lengths[gate->to] = length;
            walks->parents[gate->to] = at;
            walks->chokes[gate->to] = gate->choke;
            grow_and_push_cost(survey->scratch, &survey->heap, length, gate->to);
        }
    }
    while (--count) {
        uint32_t at = walks->order[count];
        walks->areas[walks->parents[at]] += walks->areas[at];
        if (walks->chokes[at] == NONE) continue;
        float *importance = &survey->chokes.items[walks->chokes[at]].importance;
        *importance = MIN(*importance + walks->areas[at] * unit, 1.0f);
    }
}

// The origins are spread evenly by area, so a large region may be several of them.
static void weigh_chokes(ground_survey_t *survey, const graph_t *graph) {
    bump_t *scratch = survey->scratch;
    uint32_t count = graph->region_count, taken = 0;
    walks_t walks = {BUMP_NEW(scratch, float, count), BUMP_NEW(scratch, float, count),
                     BUMP_NEW(scratch, uint32_t, count), BUMP_NEW(scratch, uint32_t, count),
                     BUMP_NEW(scratch, uint32_t, count)};
    double total = 0, passed = 0;
    for (uint32_t i = 0; i < count; i++) total += graph->regions[i].area;
    for (uint32_t i = 0; i < count; i++) {
        passed += graph->regions[i].area;
        uint32_t due = (uint32_t)(passed / total * ORIGINS + 0.5);
        if (due > taken) add_traffic(survey, graph, &walks, i, (float)((due - taken) / total / ORIGINS));
        taken = due;
    }
}

static bool is_more_important(const void *first, const void *second, void *context) {
    const choke_t *chokes = context;
    return chokes[*(const uint32_t *)first].importance > chokes[*(const uint32_t *)second].importance;
}

static const choke_t *rank_chokes(const ground_survey_t *survey, gate_t *gates, uint32_t gate_count, bump_t *keep) {
    uint32_t count = survey->chokes.count;
    uint32_t *order = BUMP_NEW(survey->scratch, uint32_t, count), *ranks = BUMP_NEW(survey->scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) order[i] = i;
    wits_sort(order, ranks, count, sizeof *order, is_more_important, survey->chokes.items);
    choke_t *chokes = BUMP_NEW(keep, choke_t, count);
    for (uint32_t i = 0; i < count; i++) chokes[ranks[order[i]] = i] = survey->chokes.items[order[i]];
    for (uint32_t i = 0; i < gate_count; i++) {
        if (gates[i].choke != NONE) gates[i].choke = ranks[gates[i].choke];
    }
    return chokes;
}

// ---- The whole

// A cell's ground is within the diagonal of a square from its position.
void wits_measure_regions(region_t *regions, const uint32_t *cell_regions, const lattice_t *lattice) {
    for (uint32_t i = 0; i < lattice->cell_count; i++) {
        region_t *region = &regions[cell_regions[i]];
        float distance = vec3_distance(lattice->cells[i].position, region->center);
        region->radius = MAX(region->radius, distance + 1.5f * lattice->spacing);
    }
}

graph_t wits_build_graph(const wits_navmesh *navmesh, const lattice_t *lattice, float size, bump_t *keep,
                         bump_t *scratch) {
    ground_survey_t survey = {navmesh, lattice, scratch, .cell_regions = BUMP_NEW(keep, uint32_t, lattice->cell_count)};
    wits_measure_clearance(&survey);
    wits_find_basins(&survey);
    wits_divide_basins(&survey, MAX(size > 0 ? size : USUAL_SIZE, FEWEST_SQUARES * lattice->spacing));

    uint32_t count = survey.seeds.count;
    region_t *regions = BUMP_NEW(keep, region_t, count + 1);
    for (uint32_t i = 0; i < count; i++) regions[i].center = lattice->cells[survey.seeds.items[i]].position;
    for (uint32_t i = 0; i < lattice->cell_count; i++) regions[survey.cell_regions[i]].area += lattice->cells[i].area;
    wits_measure_regions(regions, survey.cell_regions, lattice);
    gate_t *gates = make_gates(&survey, regions, keep);
    graph_t graph = {count, regions[count].first_gate, survey.chokes.count, survey.cell_regions, regions, gates, NULL};
    if (graph.choke_count) weigh_chokes(&survey, &graph);
    graph.chokes = rank_chokes(&survey, gates, graph.gate_count, keep);
    return graph;
}
