// Plans the legs of a guided walk, and joins their paths.
#include "move/legs.h"

// A walk that is planned this often, for one goal, without getting on is going round in circles.
enum { MAX_IDLE_PLANS = 12 };

// In meters: a leg that strays for longer than the first is remarked on, and for longer than the second cuts the way.
#define SLIGHT_STRAYING 2.0f
#define MOST_STRAYING 12.0f

enum { SAYS_CUT, SAYS_LOST, SAYS_STRAYING, SAYINGS };
static const phrasing_t phrasings[SAYINGS] = {
    [SAYS_CUT] = {.text = "the corridor is cut, so this walk no longer keeps to it"},
    [SAYS_LOST] = {.text = "no way is known between the corridor and an end of this walk, so it does not keep to it"},
    [SAYS_STRAYING] = {"the path leaves the corridor for " SLOT " m", {FLOAT_TYPE}, .count = 1},
};

// ---- The table

static const table_t *describe_legs(bump_t *keep) {
    static const field_t others[] = {{"node", &wits_bits_type, 0, FIELD_RUNNING_NODE},
                                     ROW_FIELD(legs_t, guidance.count, INT_TYPE),
                                     ROW_FIELD(legs_t, guidance.last_longest, FLOAT_TYPE),
                                     ROW_FIELD(legs_t, guidance.is_lost, BOOL_TYPE),
                                     ROW_FIELD(legs_t, guidance.left, INT_TYPE),
                                     ROW_FIELD(legs_t, points[MAX_STOPS], VEC3_TYPE),
                                     ROW_FIELD(legs_t, point_count, INT_TYPE),
                                     ROW_FIELD(legs_t, leg, INT_TYPE),
                                     ROW_FIELD(legs_t, aim, VEC3_TYPE),
                                     ROW_FIELD(legs_t, least_left, INT_TYPE),
                                     ROW_FIELD(legs_t, idle_plans, INT_TYPE),
                                     ROW_FIELD(legs_t, is_cut, BOOL_TYPE),
                                     ROW_FIELD(legs_t, strayed, FLOAT_TYPE)};
    uint32_t count = COUNT_OF(others);
    field_t *fields = BUMP_NEW(keep, field_t, count + 3 * MAX_STOPS);
    memcpy(fields, others, sizeof others);
    for (uint32_t i = 0; i < MAX_STOPS; i++) {
        uint32_t stop = offsetof(legs_t, guidance.stops) / 4 + 4 * i, point = offsetof(legs_t, points) / 4 + 3 * i;
        fields[count++] = (field_t){wits_bump_format(keep, "stop %u", i), VEC3_TYPE, stop, FIELD_VALUE};
        fields[count++] = (field_t){wits_bump_format(keep, "longest %u", i), FLOAT_TYPE, stop + 3, FIELD_VALUE};
        fields[count++] = (field_t){wits_bump_format(keep, "point %u", i), VEC3_TYPE, point, FIELD_VALUE};
    }
    return wits_bump_copy(keep, &(table_t){"legs", fields, count, .row_words = sizeof(legs_t) / 4}, 1, sizeof(table_t));
}

void wits_set_guide(compiler_t *compiler, const guide_t *guide) {
    moving_t *moving = moving_of(compiler->program);
    if (!moving || moving->guide) return;
    moving->guide = guide;
    moving->legs = wits_add_table(compiler, describe_legs(&compiler->program->bump));
    for (uint32_t i = 0; i < SAYINGS; i++) wits_add_phrasing(compiler, &phrasings[i]);
}

legs_t *wits_legs_of(const moving_t *moving, think_t *think) {
    return moving->guide ? rows_of(think, moving->legs).items : NULL;
}

void wits_drop_legs(const moving_t *moving, think_t *think) {
    if (wits_legs_of(moving, think)) remove_row(think, moving->legs, 0);
}

void wits_explain_legs(const moving_t *moving, think_t *think, const node_t *node) {
    const legs_t *legs = wits_legs_of(moving, think);
    if (!legs) return;
    uint32_t strayed = float_bits(legs->strayed);
    if (legs->is_cut || legs->guidance.is_lost)
        explain(think, node, &phrasings[legs->is_cut ? SAYS_CUT : SAYS_LOST], NULL);
    else if (legs->strayed > SLIGHT_STRAYING)
        explain(think, node, &phrasings[SAYS_STRAYING], &strayed);
}

void wits_change_guidance(think_t *think) {
    const moving_t *moving = moving_of(think->state->program);
    walk_row_t *walk = moving ? walk_at(moving, think->block, think->lane) : NULL;
    if (!walk) return;
    walk->needs_path = true;
    wits_drop_legs(moving, think);
}

// ---- Searching

void wits_plan_legs(const moving_t *moving, think_t *think, wits_vec3 from) {
    const walk_row_t *walk = walk_at(moving, think->block, think->lane);
    legs_t *legs = wits_legs_of(moving, think);
    if (!moving->guide || (legs && legs->is_cut)) return;
    legs_t plan = {walk->node, .points = {from}, .point_count = 1, .aim = walk->aim};
    moving->guide->plan(think, from, walk->aim, &plan.guidance);
    if (plan.guidance.last_longest == 0 && !plan.guidance.is_lost) {
        wits_drop_legs(moving, think);
        return;
    }
    for (uint32_t i = 0; i < plan.guidance.count; i++)
        plan.guidance.stops[i].position = stored_vec3(plan.guidance.stops[i].position);
    bool is_idle = legs && plan.guidance.count && vec3_distance(legs->aim, plan.aim) == 0 &&
                   plan.guidance.left >= legs->least_left;
    plan.least_left = is_idle ? legs->least_left : plan.guidance.left;
    plan.idle_plans = is_idle ? legs->idle_plans + 1 : 0;
    plan.is_cut = plan.idle_plans >= MAX_IDLE_PLANS;
    if (legs || (legs = add_row(think, moving->legs)) != NULL) *legs = plan;
}

bool wits_add_leg(legs_t *legs, const wits_nav_path *path, float strayed, route_t *route) {
    bool is_last = legs->leg == legs->guidance.count;
    float longest = is_last ? legs->guidance.last_longest : legs->guidance.stops[legs->leg].longest;
    legs->is_cut = path->outcome != WITS_NAV_WHOLE || path->length > longest || strayed > MOST_STRAYING;
    if (legs->is_cut) return false;
    legs->strayed = MAX(legs->strayed, strayed);
    uint32_t count = path->crossing_count ? path->crossings[0].waypoint + 1 : path->count;
    if (!legs->leg++) legs->points[0] = stored_vec3(path->waypoints[0].position);
    for (uint32_t i = 1; i < count && legs->point_count <= MAX_STOPS; i++)
        legs->points[legs->point_count++] = stored_vec3(path->waypoints[i].position);
    if (legs->point_count == 1) legs->points[legs->point_count++] = legs->points[0]; // it is at a link already
    *route = (route_t){legs->points, sizeof *legs->points, .count = legs->point_count};
    if (path->crossing_count) {
        route->link = path->crossings[0].id;
        route->link_end = path->waypoints[count].position;
    }
    return is_last || path->crossing_count || legs->point_count > MAX_STOPS;
}
