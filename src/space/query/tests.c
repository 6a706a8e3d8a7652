// The tests that a query has built in. Each takes the candidate without being given it.
#include "nav/mesh.h"
#include "sense/members.h"
#include "space/influence/influence.h"
#include "space/query/search.h"
#include "space/visibility/sight.h"

// No author can write this name.
#define CANDIDATE "the candidate"
#define DEGREES 57.29578f

// For a world with no terrain to say, in meters.
#define USUAL_EYE_HEIGHT 1.6f
#define USUAL_CROUCH_HEIGHT 0.9f
#define USUAL_COVER_REACH 1.7f

// Where a prop is that the agent knows nothing of.
static const wits_vec3 nowhere = {2 * FAR_AWAY, 0, 0};

typedef enum sight_test_t { LINE_OF_FIRE, HIDDEN_FROM, IN_COVER, LOW_COVER, HIGH_COVER } sight_test_t;

wits_vec3 wits_level_direction(uint32_t up, wits_vec3 offset) {
    offset = to_upright(up, offset);
    offset.y = 0;
    float length = vec3_length(offset);
    return length > 0 && isfinite(length) ? from_upright(up, vec3_scale(offset, 1 / length)) : (wits_vec3){0};
}

// ---- Sight and cover. The arguments are the other's position, its entity, and the height of the eyes or zero.

static wits_vec3 raised(const inquiry_t *search, wits_vec3 position, float height) {
    return vec3_add(position, from_upright(search->up, (wits_vec3){0, height, 0}));
}

static float eye_height_of(const inquiry_t *search, const uint32_t *arguments) {
    float own = float_from_bits(arguments[5]);
    return own > 0 ? own : search->terrain ? search->terrain->eye_height : USUAL_EYE_HEIGHT;
}

static float crouch_height_of(const inquiry_t *search, const uint32_t *arguments) {
    return MIN(search->terrain ? search->terrain->crouch_height : USUAL_CROUCH_HEIGHT,
               eye_height_of(search, arguments));
}

static bool is_ray_blocked(inquiry_t *search, const uint32_t *arguments, wits_vec3 from, wits_vec3 to) {
    if (search->defers_rays) {
        search->has_deferred = true;
        return false;
    }
    const think_t *think = search->think;
    wits_ray ray = {agent_handle(think->block, think->index), load_wide(arguments + 3), from, to, .is_blocked = 0};
    search->work += RAY_WORK;
    return wits_is_sight_blocked(think->world, &ray);
}

// A query asks about the same few threats for all its candidates.
static const view_t *view_of(inquiry_t *search, const uint32_t *other, float eyes, float height) {
    uint32_t key[] = {other[0], other[1], other[2], float_bits(eyes), float_bits(height)}, at = 0;
    while (at < search->view_count && memcmp(search->views[at].key, key, sizeof key) != 0) at++;
    if (at < search->view_count) return &search->views[at].view;
    at = MIN(at, KEPT_VIEWS - 1);
    search->view_count = at + 1;
    memcpy(search->views[at].key, key, sizeof key);
    search->views[at].view = wits_view_from(&search->terrain->visibility, load_vec3(other), eyes, height);
    return &search->views[at].view;
}

// Between the other's eyes and the candidate at that height.
static bool is_line_clear(inquiry_t *search, const uint32_t *arguments, float height) {
    wits_vec3 position = search->candidate->position, other = load_vec3(arguments);
    float eyes = eye_height_of(search, arguments);
    if (!is_within_bounds(other)) return false;
    if (search->terrain && !search->wants_truth) {
        if (!search->has_patch) search->patch = wits_patch_at(&search->terrain->visibility, position);
        search->has_patch = true;
        uint32_t answer = look_up(view_of(search, arguments, eyes, height), search->patch);
        if (answer != SIGHT_UNSURE) return answer == SIGHT_CLEAR;
    }
    return !is_ray_blocked(search, arguments, raised(search, position, height), raised(search, other, eyes));
}

// Whether something close by stops a level shot from the other's direction.
static bool is_shielded(inquiry_t *search, const uint32_t *arguments, bool is_standing) {
    const wits_terrain *terrain = search->terrain;
    const candidate_t *candidate = search->candidate;
    wits_vec3 other = load_vec3(arguments), offset = vec3_subtract(other, candidate->position);
    if (!is_within_bounds(other)) return false;
    if (candidate->cover != UNKNOWN_COVER && !search->wants_truth)
        return candidate->cover >> (is_standing ? 16 : 0) & wits_cover_bit(search->up, candidate->position, other);
    float reach = terrain ? terrain->radius + 0.7f * terrain->height : USUAL_COVER_REACH;
    float height = is_standing ? eye_height_of(search, arguments) : crouch_height_of(search, arguments);
    wits_vec3 from = raised(search, candidate->position, height);
    wits_vec3 shot = vec3_scale(wits_level_direction(search->up, offset), MIN(reach, vec3_length(offset)));
    return is_ray_blocked(search, arguments, from, vec3_add(from, shot));
}

static void test_sight(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    inquiry_t *search = search_of(machine);
    switch (*(const sight_test_t *)data) {
    case LINE_OF_FIRE: *result = is_line_clear(search, arguments, eye_height_of(search, arguments)); break;
    case HIDDEN_FROM: *result = !is_line_clear(search, arguments, crouch_height_of(search, arguments)); break;
    case IN_COVER: *result = is_shielded(search, arguments, false); break;
    case LOW_COVER: *result = is_shielded(search, arguments, false) && !is_shielded(search, arguments, true); break;
    case HIGH_COVER: *result = is_shielded(search, arguments, false) && is_shielded(search, arguments, true); break;
    }
}

// ---- The other hooks

static void read_cost(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)data;
    (void)arguments;
    *result = float_bits(search_of(machine)->candidate->cost);
}

static void read_height(machine_t *machine, const void *data, const uint32_t *position, uint32_t *result) {
    (void)data;
    *result = float_bits(to_upright(search_of(machine)->up, load_vec3(position)).y);
}

// Seen from above, in degrees. Zero if either points nowhere.
static void read_angle(machine_t *machine, const void *data, const uint32_t *directions, uint32_t *result) {
    (void)data;
    uint32_t up = search_of(machine)->up;
    wits_vec3 a = wits_level_direction(up, load_vec3(directions)),
              b = wits_level_direction(up, load_vec3(directions + 3));
    *result = float_bits(DEGREES * wits_atan2(vec3_length(vec3_cross(a, b)), vec3_dot(a, b) + 0.0f));
}

// The arguments are an entity, and the agent's own position.
static void locate(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)data;
    think_t *think = think_of(machine);
    const perception_t *perception = perception_of(think->state->program);
    wits_entity entity = load_wide(arguments);
    const prop_t *prop = perception ? wits_believed(think, perception, entity, NEWS) : NULL;
    bool is_self = entity && entity == think->block->seats[think->lane].entity;
    store_vec3(result, is_self                             ? load_vec3(arguments + 2)
                       : prop && prop->flags & PROP_SENSED ? prop->position
                                                           : nowhere);
}

// A run spends one draw however often it captures, or a budget would change the agent's later luck.
static void draw_seed(machine_t *machine, const void *draws, const uint32_t *arguments, uint32_t *result) {
    (void)arguments;
    if (search_of(machine)->is_new) wits_spend_random(think_of(machine), draws);
    *result = (uint32_t)wits_peek_random(think_of(machine), draws);
}

// The arguments are the seed, the candidate and its facing.
static void read_noise(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)machine;
    (void)data;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < 7; i++) hash = hash_word(hash, arguments[i]);
    *result = float_bits(random_fraction(hash));
}

// ---- Compiling

static const expr_t *read_local(checker_t *checker, span_t span, uint32_t place) {
    return wits_make_expr(checker, (expr_t){OP_LOCAL, VEC3_TYPE, span, .place = place,
                                            .meaning = hash_text(place, CANDIDATE), .traits = OF_CANDIDATE});
}

void wits_name_candidate(checker_t *checker, span_t span) {
    const expr_t *it = read_local(checker, span, LOCAL_IT);
    wits_add_local(checker, CANDIDATE, it);
    wits_add_local(checker, "it", it);
    wits_read_maps_at(checker, it);
}

// `draft` has its type, its operands and its hook.
static const expr_t *make_hook(checker_t *checker, span_t span, const char *name, expr_t draft) {
    draft.opcode = OP_HOOK;
    draft.span = span;
    draft.meaning = hash_text(0, name);
    return wits_make_expr(checker, draft);
}

const expr_t *wits_own_position(checker_t *checker, span_t span) {
    return wits_read_variable(checker, span, querying_of(compiler_of(checker)->program)->position);
}

static const expr_t *place_of(checker_t *checker, const term_t *term, const expr_t *value) {
    if (value->type == VEC3_TYPE || value->type == ERROR_TYPE) return wits_make_finite(checker, value);
    if (value->type != ENTITY_TYPE)
        return wits_refuse(checker, term->span, E_TYPE, "expected a prop or a position, but this is %s",
                           value->type->name);
    const expr_t *own = wits_own_position(checker, term->span);
    if (value->meaning == wits_self_function.use(checker, &(term_t){.text = "self"})->meaning) return own;
    return make_hook(checker, term->span, "place",
                     (expr_t){.type = VEC3_TYPE, OPERANDS(value, own), .hook = {locate, NULL}});
}

const expr_t *wits_check_place(checker_t *checker, const term_t *term) {
    return place_of(checker, term, wits_check(checker, term, NULL));
}

const expr_t *wits_distance_to(checker_t *checker, span_t span, const expr_t *place) {
    return wits_apply(checker, span, "distance", read_local(checker, span, LOCAL_IT), place);
}

const expr_t *wits_make_noise(checker_t *checker, span_t span) {
    hook_t draw = {draw_seed, wits_need_random(compiler_of(checker))};
    const expr_t *seed = make_hook(checker, span, "seed", (expr_t){.type = INT_TYPE, .hook = draw});
    const expr_t *it = read_local(checker, span, LOCAL_IT), *heading = read_local(checker, span, LOCAL_HEADING);
    return make_hook(checker, span, "noise",
                     (expr_t){.type = FLOAT_TYPE, OPERANDS(seed, it, heading), .hook = {read_noise, NULL}});
}

static const expr_t *use_sight(checker_t *checker, const term_t *term, const sight_test_t *test) {
    const perception_t *perception = perception_of(compiler_of(checker)->program);
    const variable_t *eye_height = perception ? perception->facts[EYE_HEIGHT] : NULL;
    const expr_t *other = wits_check(checker, term->operands, NULL), *place = place_of(checker, term->operands, other);
    const expr_t *entity =
        other->type == ENTITY_TYPE ? other : wits_make_constant(checker, term->span, ENTITY_TYPE, NULL);
    const expr_t *eyes =
        eye_height ? wits_read_variable(checker, term->span, eye_height) : float_constant(checker, term->span, 0);
    return make_hook(checker, term->span, term->text,
                     (expr_t){.type = BOOL_TYPE,
                              OPERANDS(place, entity, eyes),
                              .hook = {test_sight, test},
                              .traits = OF_CANDIDATE | BY_SIGHT});
}

static const expr_t *use_distance_to(checker_t *checker, const term_t *term) {
    return wits_distance_to(checker, term->span, wits_check_place(checker, term->operands));
}

static const expr_t *use_near(checker_t *checker, const term_t *term) {
    return wits_apply(checker, term->span, "-", use_distance_to(checker, term), NULL);
}

static const expr_t *use_in_range(checker_t *checker, const term_t *term) {
    if (term->count != 2 && term->count != 3)
        return wits_refuse(checker, term->span, E_ARGUMENTS,
                           "write in_range(target, most) or in_range(target, least, most)");
    const expr_t *distance = use_distance_to(checker, term), *least = NULL;
    const term_t *bound = term->operands->next;
    if (bound->next) least = wits_check_as(checker, bound, FLOAT_TYPE), bound = bound->next;
    const expr_t *is_near = wits_apply(checker, term->span, "<=", distance, wits_check_as(checker, bound, FLOAT_TYPE));
    if (!least) return is_near;
    const expr_t *is_far = wits_apply(checker, term->span, "<=", least, distance);
    return wits_make_expr(checker, (expr_t){OP_AND, BOOL_TYPE, term->span, OPERANDS(is_near, is_far)});
}

static const expr_t *height_of(checker_t *checker, span_t span, const expr_t *position) {
    return make_hook(checker, span, "height",
                     (expr_t){.type = FLOAT_TYPE, OPERANDS(position), .hook = {read_height, NULL}});
}

static const expr_t *use_height(checker_t *checker, const term_t *term) {
    return height_of(checker, term->span, read_local(checker, term->span, LOCAL_IT));
}

static const expr_t *use_height_over(checker_t *checker, const term_t *term) {
    const expr_t *other = height_of(checker, term->span, wits_check_place(checker, term->operands));
    return wits_apply(checker, term->span, "-", use_height(checker, term), other);
}

static const expr_t *use_path_cost(checker_t *checker, const term_t *term) {
    return make_hook(checker, term->span, term->text,
                     (expr_t){.type = FLOAT_TYPE, .hook = {read_cost, NULL}, .traits = OF_CANDIDATE | BY_PATH});
}

static const expr_t *use_heading(checker_t *checker, const term_t *term) {
    return read_local(checker, term->span, LOCAL_HEADING);
}

// Between a facing and the way from one position to another.
static const expr_t *angle_off(checker_t *checker, span_t span, const expr_t *facing, const expr_t *from,
                               const expr_t *to) {
    const expr_t *way = wits_apply(checker, span, "-", to, from);
    return make_hook(checker, span, "angle",
                     (expr_t){.type = FLOAT_TYPE, OPERANDS(facing, way), .hook = {read_angle, NULL}});
}

static const expr_t *use_angle_to(checker_t *checker, const term_t *term) {
    return angle_off(checker, term->span, use_heading(checker, term), read_local(checker, term->span, LOCAL_IT),
                     wits_check_place(checker, term->operands));
}

static const expr_t *use_flank(checker_t *checker, const term_t *term) {
    if (term->count != 1 && term->count != 2)
        return wits_refuse(checker, term->span, E_ARGUMENTS, "write flank(prop) or flank(position, facing)");
    const expr_t *other = term->count == 1 ? wits_check_as(checker, term->operands, ENTITY_TYPE)
                                           : wits_check(checker, term->operands, NULL);
    if (other->type == ERROR_TYPE) return other;
    term_t member = {TERM_MEMBER, term->span, term->span, .text = "facing", .operands = term->operands};
    const expr_t *facing = term->count == 1 ? wits_use_belief(checker, other, &member)
                                            : wits_check(checker, term->operands->next, VEC3_TYPE);
    return angle_off(checker, term->span, wits_convert(checker, facing, VEC3_TYPE),
                     place_of(checker, term->operands, other), read_local(checker, term->span, LOCAL_IT));
}

// ---- Their names

typedef struct built_in_t {
    function_t function; // a test of sight has no `use`
    sight_test_t sight;
} built_in_t;

static const built_in_t built_ins[] = {
    {{"line_of_fire", 1, NULL}, LINE_OF_FIRE},
    {{"hidden_from", 1, NULL}, HIDDEN_FROM},
    {{"in_cover", 1, NULL}, IN_COVER},
    {{"low_cover", 1, NULL}, LOW_COVER},
    {{"high_cover", 1, NULL}, HIGH_COVER},
    {.function = {"distance_to", 1, use_distance_to}},
    {.function = {"far", 1, use_distance_to}},
    {.function = {"near", 1, use_near}},
    {.function = {"in_range", ANY_ARITY, use_in_range}},
    {.function = {"height", NO_BRACKETS, use_height}},
    {.function = {"height_over", 1, use_height_over}},
    {.function = {"path_cost", NO_BRACKETS, use_path_cost}},
    {.function = {"heading", NO_BRACKETS, use_heading}},
    {.function = {"angle_to", 1, use_angle_to}},
    {.function = {"flank", ANY_ARITY, use_flank}},
};

static const expr_t *use_built_in(checker_t *checker, symbol_t *symbol, const term_t *term) {
    const built_in_t *built_in = symbol->data;
    if (!wits_find_local(checker, CANDIDATE))
        return wits_refuse(checker, term->word, E_SYNTAX, "'%s' tests a candidate, so it can stand only in a query",
                           symbol->name);
    if (!wits_check_arity(checker, term, built_in->function.arity)) return wits_make_error(checker, term->span);
    return built_in->function.use ? built_in->function.use(checker, term) : use_sight(checker, term, &built_in->sight);
}

void wits_declare_query_tests(checker_t *checker) {
    static const symbol_kind_t kind = {"a test of a candidate", SPACE_VALUES, NULL, use_built_in, false};
    for (uint32_t i = 0; i < COUNT_OF(built_ins); i++)
        wits_declare_built_in(checker, &kind, built_ins[i].function.name, &built_ins[i]);
}
