// The nodes with which a member does his part: keep_formation() and go_to_areas().
//
// Each works out a goal into its frame, and has a `follow` of that for its child.
#include "move/walk.h"
#include "space/annotations/annotations.h"
#include "team/squads/squads.h"

// The frame: the running child, and its goal and speed.
enum { CHILD, PLACE, SPEED = PLACE + 3, FRAME_WORDS };

// In meters: how near he goes, and how far off his slot he may then be before he walks again.
#define WITHIN 0.25f
#define DRIFT 0.45f

static const phrasing_t no_slot_phrasing = {"he has no slot in a formation", .overrules = true};
static const phrasing_t in_slot_phrasing = {.text = "he is at his slot"};
static const phrasing_t inside_phrasing = {"he is in the order's areas, or it has none", .overrules = true};
static const phrasing_t nowhere_phrasing = {"the order's areas have no zone and no position", .overrules = true};

static wits_vec3 own_position(think_t *think, const squads_t *squads) {
    watch_variable(think, squads->position);
    return vector_at(think->block, think->lane, squads->position);
}

static wits_vec3 on_own_ground(think_t *think, wits_vec3 place) {
    gait_t gait = wits_gait_of(moving_of(think->state->program), think->machine.parameters);
    const layer_t *layer = wits_layer_for(think->world, gait.radius);
    wits_nav_point point;
    return layer && wits_find_ground(think->world, layer, place, gait.reach, &point) ? point.position : place;
}

// ---- keep_formation(). Whatever changes his slot comes as mail, which wakes him.

// So the squad knows that he marches, and how fast he can.
static void answer_slot(think_t *think, const squads_t *squads, float speed) {
    const squad_post_t *post = rows_of(think, squads->post_table).items;
    if (!post || !post->owes_answer || !(speed > 0)) return;
    commit(think);
    squad_post_t *moved = rows_of(think, squads->post_table).items;
    if (moved) moved->owes_answer = false;
    wits_post_report(think, squads->messages[REPORT_MARCHING], &(uint32_t){stored_float(speed)}, 0);
}

static wits_outcome keep_slot(think_t *think, const node_t *node) {
    const squads_t *squads = node->data;
    const squad_post_t *post = rows_of(think, squads->post_table).items;
    uint32_t *frame = frame_of(think, node);
    if (!post || !(post->slot.speed > 0)) {
        wits_halt_chosen(think, node);
        return WITS_SUCCESS;
    }
    wits_vec3 place = post->slot.place;
    float speed = wits_gait_of(moving_of(think->state->program), think->machine.parameters).speed;
    frame[SPEED] = stored_float(MIN(post->slot.speed, speed));
    answer_slot(think, squads, speed);
    if (!frame[CHILD] && vec3_distance(own_position(think, squads), place) <= DRIFT) {
        explain(think, node, &in_slot_phrasing, NULL);
        return WITS_RUNNING;
    }
    store_vec3(frame + PLACE, on_own_ground(think, place));
    wits_outcome outcome = frame[CHILD] ? tick_node(think, node + 1) : start_node(think, node + 1);
    frame[CHILD] = outcome == WITS_RUNNING;
    if (outcome == WITS_SUCCESS) tick_again(think);
    if (outcome != WITS_FAILURE) return WITS_RUNNING;
    commit(think);
    wits_post_report(think, squads->messages[REPORT_NO_WAY], NULL, 0);
    return WITS_FAILURE;
}

static bool has_no_slot(think_t *think, const node_t *node) {
    const squad_post_t *post = rows_of(think, ((const squads_t *)node->data)->post_table).items;
    if (post && post->slot.speed > 0) return false;
    explain(think, node, &no_slot_phrasing, NULL);
    return true;
}

static wits_outcome start_keeping(think_t *think, const node_t *node) {
    if (has_no_slot(think, node)) return WITS_FAILURE;
    commit(think);
    memset(frame_of(think, node), 0, FRAME_WORDS * sizeof(uint32_t));
    return keep_slot(think, node);
}

static const runner_t keep_runner = {
    .name = "keep formation", start_keeping, keep_slot, wits_halt_chosen, .is_barred = has_no_slot};

bool wits_keeps_formation(const character_t *character) {
    // A tree has no nodes after an error.
    for (uint32_t i = 0; character->tree && character->tree->nodes && i < character->tree->nodes->size; i++) {
        if (character->tree->nodes[i].info->runner == &keep_runner) return true;
    }
    return false;
}

// ---- go_to_areas()

// Halfway into the nearest zone, from his side, so that those who come from different places do not meet.
static bool find_in_zones(const atlas_t *atlas, const uint32_t *areas, wits_vec3 from, wits_vec3 *goal) {
    const zone_t *best = NULL;
    float least = 0;
    for (const zone_t *zone = atlas->zones; zone < atlas->zones + atlas->zone_count; zone++) {
        float gap = vec3_distance(from, zone->center) - zone->radius;
        for (uint32_t i = 1; i <= *areas; i++) {
            if (areas[i] == zone->area && (!best || gap < least)) best = zone, least = gap;
        }
    }
    if (!best) return false;
    float share = least > 0 ? best->radius / 2 / (least + best->radius) : 0;
    *goal = vec3_add(best->center, vec3_scale(vec3_subtract(from, best->center), share));
    return true;
}

// The areas' position that is nearest to `near`; or if that is null, their nth, counting round. Returns how many there
// are.
static uint32_t find_spot(const atlas_t *atlas, const uint32_t *areas, const wits_vec3 *near, uint32_t nth,
                          wits_vec3 *goal) {
    spot_walk_t walk =
        wits_walk_spots(atlas, &(spot_filter_t){.radius = INFINITY, .areas = areas + 1, .area_count = *areas});
    uint32_t count = 0;
    float least = 0;
    for (const terrain_spot_t *spot; wits_next_spots(&walk, &spot, 1); count++) {
        float gap = near ? vec3_distance(spot->position, *near) : (float)(count != nth);
        if (!count || gap < least) *goal = spot->position, least = gap;
    }
    return count;
}

static bool find_goal(think_t *think, const squads_t *squads, const uint32_t *areas, wits_vec3 *goal) {
    const atlas_t *atlas = wits_atlas_of(think->world);
    const squad_post_t *post = rows_of(think, squads->post_table).items;
    if (!find_in_zones(atlas, areas, own_position(think, squads), goal)) {
        uint32_t count = find_spot(atlas, areas, NULL, 0, goal);
        return count && find_spot(atlas, areas, NULL, (post ? post->number : 0) % count, goal);
    }
    wits_vec3 wish = *goal;
    gait_t gait = wits_gait_of(moving_of(think->state->program), think->machine.parameters);
    wits_nav_point point;
    if (wits_find_ground(think->world, wits_layer_for(think->world, gait.radius), wish, gait.reach, &point) &&
        wits_is_in_areas(atlas, point.position, areas + 1, *areas))
        *goal = point.position;
    else
        find_spot(atlas, areas, &wish, 0, goal);
    return true;
}

static const uint32_t *own_areas(think_t *think, const squads_t *squads) {
    watch_variable(think, squads->values[ORDER_CURRENT]);
    return squads->orders[squad_value(think, squads, ORDER_CURRENT)].areas;
}

static bool is_inside(think_t *think, const node_t *node) {
    const uint32_t *areas = own_areas(think, node->data);
    if (*areas && !wits_is_in_areas(wits_atlas_of(think->world), own_position(think, node->data), areas + 1, *areas))
        return false;
    explain(think, node, &inside_phrasing, NULL);
    return true;
}

static wits_outcome note_walk(think_t *think, const node_t *node, wits_outcome outcome) {
    frame_of(think, node)[CHILD] = outcome == WITS_RUNNING;
    return outcome;
}

static wits_outcome start_going(think_t *think, const node_t *node) {
    wits_vec3 goal;
    if (is_inside(think, node)) return WITS_FAILURE;
    if (!find_goal(think, node->data, own_areas(think, node->data), &goal))
        return fail_because(think, node, &nowhere_phrasing);
    commit(think);
    store_vec3(frame_of(think, node) + PLACE, goal);
    frame_of(think, node)[SPEED] = 0;
    return note_walk(think, node, start_node(think, node + 1));
}

// If the order has changed, his goal may be out of bounds now.
static wits_outcome go_on(think_t *think, const node_t *node) {
    const uint32_t *areas = own_areas(think, node->data);
    wits_vec3 goal = load_vec3(frame_of(think, node) + PLACE);
    bool is_sound = *areas && wits_is_in_areas(wits_atlas_of(think->world), goal, areas + 1, *areas);
    if (!is_sound && (!*areas || !find_goal(think, node->data, areas, &goal))) {
        wits_halt_chosen(think, node);
        return WITS_SUCCESS;
    }
    store_vec3(frame_of(think, node) + PLACE, goal);
    return note_walk(think, node,
                     frame_of(think, node)[CHILD] ? tick_node(think, node + 1) : start_node(think, node + 1));
}

static const runner_t go_runner = {.name = "go to areas", start_going, go_on, wits_halt_chosen, .is_barred = is_inside};

// ---- Building

// The built-in `follow`, whatever the author has called so.
static draft_t *build_follow(builder_t *builder, uint32_t frame, span_t span) {
    static const char *const names[] = {"its place", "its distance", "its speed"};
    checker_t *checker = builder->checker;
    const expr_t *values[] = {wits_make_expr(checker, (expr_t){OP_LOCAL, VEC3_TYPE, span, .place = frame + PLACE,
                                                               .meaning = hash_text(0, names[0])}),
                              wits_make_constant(checker, span, FLOAT_TYPE, &(uint32_t){float_bits(WITHIN)}),
                              wits_make_expr(checker, (expr_t){OP_LOCAL, FLOAT_TYPE, span, .place = frame + SPEED,
                                                               .meaning = hash_text(0, names[2])})};
    const local_t *locals = checker->locals;
    term_t terms[COUNT_OF(names)];
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        wits_add_local(checker, names[i], values[i]);
        terms[i] = (term_t){TERM_NAME, span, span, names[i], .next = i + 1 < COUNT_OF(names) ? &terms[i + 1] : NULL};
    }
    position_t outer = builder->at;
    wits_enter_place(builder, NULL, "walk", span);
    draft_t *draft = wits_go_kind.build(builder, &(symbol_t){.name = "follow"},
                                        &(term_t){TERM_CALL, span, span, "follow", .count = 3, .operands = terms});
    builder->at = outer;
    checker->locals = locals;
    return draft;
}

static draft_t *build_walk(builder_t *builder, symbol_t *symbol, const term_t *call) {
    static const phrasing_t *const phrasings[] = {&no_slot_phrasing, &in_slot_phrasing, &inside_phrasing,
                                                  &nowhere_phrasing};
    for (uint32_t i = 0; i < COUNT_OF(phrasings); i++) wits_add_phrasing(builder->compiler, phrasings[i]);
    wits_check_arity(builder->checker, call, 0);
    draft_t *draft = wits_draft(builder, symbol->kind == &wits_go_to_areas_kind.symbol ? &go_runner : &keep_runner,
                                squads_of(builder->compiler->program));
    wits_add_field(builder, draft, FIELD_OPTIONAL_CHILD, "child", INT_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "place", VEC3_TYPE);
    wits_add_field(builder, draft, FIELD_VALUE, "speed", FLOAT_TYPE);
    extent_t base = builder->base;
    builder->base = draft->end;
    wits_adopt(draft, build_follow(builder, draft->node.frame, call->span));
    builder->base = base;
    return draft;
}

const declaration_kind_t wits_keep_formation_kind = {{"a built-in behavior", SPACE_NODES, NULL, NULL, false},
                                                     .build = build_walk};
const declaration_kind_t wits_go_to_areas_kind = {{"a built-in behavior", SPACE_NODES, NULL, NULL, false},
                                                  .build = build_walk};
