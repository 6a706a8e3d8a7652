// Parts the ground at its choke points.
//
// Cells are taken from the most clearance to the least, so that a basin grows from the middle of each open space. Two
// basins first meet at the widest way between them. They stay apart if that is much narrower than both, and otherwise
// become one. Each border that is left in the end is a choke point.
#include "base/sets.h"
#include "space/regions/survey.h"

// Both sides of a choke point are at least this many times as wide as it is, and this many meters more.
#define WIDENING 1.4f
#define MARGIN 0.6f
// In square meters: less ground than this is a nook, and the way into it is no choke point.
#define SMALLEST_ROOM 6.0f

static bool is_much_wider(const ground_survey_t *survey, uint32_t peak, float width) {
    return 2 * (survey->clearances[peak] + survey->mesh->settings.radius) >= WIDENING * width + MARGIN;
}

// ---- Growing

// Two basins meet at a cell. `is_room` marks those that have been kept apart from another.
static void meet(ground_survey_t *survey, bool *is_room, uint32_t cell, uint32_t other) {
    uint32_t a = find_set(survey->basins, cell), b = find_set(survey->basins, other);
    if (a == b) return;
    uint32_t lesser = survey->clearances[a] < survey->clearances[b] ? a : b, greater = a ^ b ^ lesser;
    float least_width = 2 * (survey->clearances[cell] + survey->mesh->settings.radius);
    choke_t neck;
    if (is_room[lesser] || (is_much_wider(survey, lesser, least_width) && wits_measure_neck(survey, cell, &neck) &&
                            is_much_wider(survey, lesser, neck.width)))
        is_room[a] = is_room[b] = true;
    else
        survey->basins[lesser] = greater;
}

static void add_cell(ground_survey_t *survey, bool *is_room, uint32_t cell) {
    uint32_t best = cell;
    for (const opening_t *opening = openings_of(survey->lattice, cell);
         opening < openings_of(survey->lattice, cell + 1); opening++) {
        if (opening->side == SIDE_LINK || survey->basins[opening->to] == NONE) continue;
        if (best == cell || survey->clearances[opening->to] > survey->clearances[best]) best = opening->to;
    }
    survey->basins[cell] = best;
    for (const opening_t *opening = openings_of(survey->lattice, cell);
         opening < openings_of(survey->lattice, cell + 1); opening++) {
        if (opening->side != SIDE_LINK && survey->basins[opening->to] != NONE) meet(survey, is_room, cell, opening->to);
    }
}

// Gives the cells from the least clearance to the most.
static const uint32_t *grow_basins(ground_survey_t *survey) {
    uint32_t count = survey->lattice->cell_count, *order = BUMP_NEW(survey->scratch, uint32_t, count);
    bool *is_room = BUMP_NEW(survey->scratch, bool, count);
    survey->basins = BUMP_NEW(survey->scratch, uint32_t, count);
    for (uint32_t cell = 0; cell < count; cell++) {
        survey->basins[cell] = NONE;
        grow_and_push_cost(survey->scratch, &survey->heap, survey->clearances[cell], cell);
    }
    for (uint32_t i = 0; i < count; i++) order[i] = pop_cheapest(&survey->heap, survey->clearances);
    for (uint32_t i = count; i--;) add_cell(survey, is_room, order[i]);
    for (uint32_t cell = 0; cell < count; cell++) survey->basins[cell] = find_set(survey->basins, cell);
    return order;
}

// ---- Borders

// The two basins that meet at the cell, or zero.
static uint64_t pair_at(const ground_survey_t *survey, uint32_t cell) {
    for (const opening_t *opening = openings_of(survey->lattice, cell);
         opening < openings_of(survey->lattice, cell + 1); opening++) {
        uint32_t own = survey->basins[cell], other = survey->basins[opening->to];
        if (opening->side != SIDE_LINK && own != other) return (uint64_t)MAX(own, other) << 32 | MIN(own, other);
    }
    return 0;
}

// A pillar cuts a border in two, and both parts find the same neck.
static uint32_t add_choke(ground_survey_t *survey, uint32_t cell, uint64_t pair) {
    choke_t neck;
    if (!wits_measure_neck(survey, cell, &neck) || !is_much_wider(survey, (uint32_t)pair, neck.width) ||
        !is_much_wider(survey, (uint32_t)(pair >> 32), neck.width))
        return NONE;
    for (uint32_t i = 0; i < survey->chokes.count; i++) {
        const choke_t *known = &survey->chokes.items[i];
        wits_vec3 offset = to_upright(survey->lattice->up, vec3_subtract(known->position, neck.position));
        if (fabsf(offset.y) < survey->mesh->settings.height && vec3_length(offset) < MIN(known->width, neck.width) / 2)
            return i;
    }
    return BUMP_PUSH(survey->scratch, survey->chokes, neck);
}

void wits_find_basins(ground_survey_t *survey) {
    const uint32_t *order = grow_basins(survey);
    uint32_t count = survey->lattice->cell_count, *border = BUMP_NEW(survey->scratch, uint32_t, count);
    uint64_t *pairs = BUMP_NEW(survey->scratch, uint64_t, count);
    survey->cell_chokes = BUMP_NEW(survey->scratch, uint32_t, count);
    for (uint32_t cell = 0; cell < count; cell++) pairs[cell] = pair_at(survey, cell), survey->cell_chokes[cell] = NONE;
    float *areas = BUMP_NEW(survey->scratch, float, count);
    for (uint32_t cell = 0; cell < count; cell++) areas[survey->basins[cell]] += survey->lattice->cells[cell].area;
    // Each border is met first at its clearest cell, and is then struck out.
    for (uint32_t i = count; i--;) {
        uint64_t pair = pairs[order[i]];
        if (!pair) continue;
        bool is_nook = MIN(areas[(uint32_t)pair], areas[pair >> 32]) < SMALLEST_ROOM;
        uint32_t choke = is_nook ? NONE : add_choke(survey, order[i], pair);
        pairs[border[0] = order[i]] = 0;
        for (uint32_t at = 0, length = 1; at < length; at++) {
            survey->cell_chokes[border[at]] = choke;
            for (const opening_t *opening = openings_of(survey->lattice, border[at]);
                 opening < openings_of(survey->lattice, border[at] + 1); opening++) {
                if (opening->side != SIDE_LINK && pairs[opening->to] == pair) pairs[border[length++] = opening->to] = 0;
            }
        }
    }
}
