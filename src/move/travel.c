// What a mind can ask of the waypoints, about a unit of any mobility.
//
//   travel_time(MOBILITY, FROM, TO)           can_travel(MOBILITY, FROM, TO)
//   along_route(MOBILITY, FROM, TO, SHARE)    down_route(MOBILITY, FROM, TO, DISTANCE)
//   nearest_reachable(MOBILITY, FROM, PLACE)
//   waypoints_near(MOBILITY, PLACE, COUNT)    waypoints_around(MOBILITY, PLACE, RADIUS, COUNT)
//
// In a world with no waypoints every place is one, and a route is a straight line at the asker's own speed.
#include "move/travel.h"

// The travel time where there is no route.
#define NO_WAY (365 * 86400 * WITS_SECOND)

// Where the arguments stand, in words.
enum { MOBILITY, FROM, TO = FROM + 3, AMOUNT = TO + 3, PLACE = FROM, RADIUS = TO };

static bool succeeded(think_t *think, wits_status status) {
    think->out_of_memory |= status == WITS_ERROR_MEMORY;
    return !status;
}

bool wits_plan_journey(think_t *think, uint32_t mobility, wits_vec3 from, wits_vec3 to, journey_t *journey) {
    ground_t *ground = ground_of(think->world);
    wits_waypoint_query **query = &ground->waypoint_queries[think->worker];
    if (mobility >= ground->waypoints->made.mobility_count) return false;
    if (!*query && !succeeded(think, wits_waypoint_query_create(ground->waypoints, &think->state->allocator, query)))
        return false;
    *journey = wits_make_journey(*query, mobility, from, to);
    return true;
}

bool wits_can_make_journey(think_t *think, const journey_t *journey) {
    return journey->first != NONE && journey->last != NONE &&
           succeeded(think, wits_join_waypoints(journey->query, journey->mobility, journey->first, journey->last));
}

static bool read_journey(think_t *think, const uint32_t *arguments, journey_t *journey) {
    return wits_plan_journey(think, arguments[MOBILITY], load_vec3(arguments + FROM), load_vec3(arguments + TO),
                             journey);
}

// ---- With no waypoints

static bool is_open(const think_t *think, const uint32_t *place) {
    wits_nav_point point;
    return wits_find_ground(think->world, NULL, load_vec3(place), 0, &point);
}

static bool is_open_between(const think_t *think, const uint32_t *arguments) {
    return is_open(think, arguments + FROM) && is_open(think, arguments + TO);
}

static float straight_length(const uint32_t *arguments) {
    return vec3_distance(load_vec3(arguments + FROM), load_vec3(arguments + TO));
}

static wits_duration straight_time(const think_t *think, const uint32_t *arguments) {
    double speed = wits_gait_of(moving_of(think->state->program), think->machine.parameters).speed;
    if (!is_open_between(think, arguments) || speed == 0) return NO_WAY;
    return (wits_duration)MIN(straight_length(arguments) / speed * WITS_SECOND, (double)NO_WAY);
}

static wits_vec3 straight_point(const think_t *think, const uint32_t *arguments, float share) {
    wits_vec3 from = load_vec3(arguments + FROM), to = load_vec3(arguments + TO);
    if (!is_open_between(think, arguments) || !(share > 0)) return from;
    return share < 1 ? vec3_add(from, vec3_scale(vec3_subtract(to, from), share)) : to;
}

// ---- Routes

static void travel_time(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)data;
    think_t *think = think_of(machine);
    wits_duration time = NO_WAY;
    journey_t journey;
    if (!waypoints_of(think->world))
        time = straight_time(think, arguments);
    else if (read_journey(think, arguments, &journey))
        succeeded(think, wits_time_journey(&journey, &time));
    store_wide(result, (uint64_t)time);
}

static void can_travel(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)data;
    think_t *think = think_of(machine);
    journey_t journey;
    *result = waypoints_of(think->world)
                  ? read_journey(think, arguments, &journey) && wits_can_make_journey(think, &journey)
                  : is_open_between(think, arguments);
}

typedef wits_status waypoint_choice_t(const journey_t *journey, float amount, uint32_t *waypoint);

// The journey's start if there is none to choose.
static wits_vec3 choose_waypoint(think_t *think, const uint32_t *arguments, waypoint_choice_t *choose, float amount) {
    journey_t journey;
    uint32_t waypoint;
    bool is_found = read_journey(think, arguments, &journey) && succeeded(think, choose(&journey, amount, &waypoint));
    return is_found ? waypoint_at(journey.query->graph, waypoint) : load_vec3(arguments + FROM);
}

static void along_route(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)data;
    think_t *think = think_of(machine);
    float share = float_from_bits(arguments[AMOUNT]);
    store_vec3(result, waypoints_of(think->world) ? choose_waypoint(think, arguments, wits_waypoint_at_share, share)
                                                  : straight_point(think, arguments, share));
}

static void down_route(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)data;
    think_t *think = think_of(machine);
    float distance = float_from_bits(arguments[AMOUNT]);
    float share = distance / MAX(straight_length(arguments), SMALLEST_SIZE) + (distance < 0 ? 1.0f : 0.0f);
    store_vec3(result, waypoints_of(think->world)
                           ? choose_waypoint(think, arguments, wits_waypoint_at_distance, distance)
                           : straight_point(think, arguments, share));
}

static void nearest_reachable(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)data;
    think_t *think = think_of(machine);
    store_vec3(result, waypoints_of(think->world) ? choose_waypoint(think, arguments, wits_nearest_reachable, INFINITY)
                                                  : straight_point(think, arguments, 1));
}

// ---- Lists. A hook's data is its list's type.

static void add_place(uint32_t *list, wits_vec3 place) {
    uint32_t words[3];
    store_vec3(words, place);
    for (size_t i = 0; i < list[0]; i++) {
        if (!memcmp(list + 1 + 3 * i, words, sizeof words)) return;
    }
    memcpy(list + 1 + 3 * (size_t)list[0]++, words, sizeof words);
}

static void add_waypoints(const think_t *think, uint32_t *list, vicinity_t vicinity) {
    const wits_waypoints *graph = waypoints_of(think->world);
    wits_nav_point point;
    uint32_t waypoints[MAX_NEAR_WAYPOINTS], count = 0;
    if (!graph && wits_find_ground(think->world, NULL, vicinity.center, 0, &point)) add_place(list, vicinity.center);
    if (graph && vicinity.mobility < graph->made.mobility_count && is_within_bounds(vicinity.center))
        count = wits_find_near_waypoints(graph, &vicinity, waypoints);
    for (uint32_t i = 0; i < count; i++) add_place(list, waypoint_at(graph, waypoints[i]));
}

static void waypoints_near(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    const type_t *type = data;
    vicinity_t vicinity = {load_vec3(arguments + PLACE), INFINITY, arguments[MOBILITY], .wanted = type->count};
    memset(result, 0, type->words * sizeof *result);
    add_waypoints(think_of(machine), result, vicinity);
}

static void waypoints_around(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    const type_t *type = data;
    const think_t *think = think_of(machine);
    const ground_t *ground = ground_of(think->world);
    wits_vec3 center = load_vec3(arguments + PLACE);
    float radius = fabsf(float_from_bits(arguments[RADIUS]));
    vicinity_t vicinity = {.mobility = arguments[MOBILITY], .wanted = 1};
    // Half the radius keeps a waypoint on the ring's side of the center, however sparse the open ones are.
    vicinity.reach = MAX(radius / 2, ground && ground->waypoints ? ground->waypoints->made.reach : 0);
    memset(result, 0, type->words * sizeof *result);
    for (uint32_t i = 0; i < type->count; i++) {
        float angle = FULL_TURN * (float)i / (float)type->count;
        float x = radius * wits_cos(angle), y = radius * wits_sin(angle);
        bool is_z_up = ground && ground->up == WITS_NAV_UP_Z;
        vicinity.center = vec3_add(center, is_z_up ? (wits_vec3){x, y, 0} : (wits_vec3){x, 0, y});
        add_waypoints(think, result, vicinity);
    }
}

// ---- Checking

// After the mobility, the hook takes one or two places and then perhaps a number.
static const expr_t *ask_waypoints(checker_t *checker, const term_t *term, const type_t *type, hook_t hook,
                                   uint32_t places, bool has_amount) {
    moving_t *moving = moving_of(compiler_of(checker)->program);
    if (!moving->mobility)
        return wits_refuse(checker, term->span, E_UNKNOWN_NAME,
                           "'%s' needs the kinds of unit, in the graph's order: enum mobility { foot, wheels }",
                           term->text);
    moving->asks_ground = true;
    const expr_t *operands[4];
    uint32_t count = 1 + places + has_amount;
    const term_t *operand = term->operands;
    for (uint32_t i = 0; i < count; i++, operand = operand->next)
        operands[i] = wits_check_as(checker, operand,
                                    !i            ? moving->mobility->declared.type
                                    : i <= places ? VEC3_TYPE
                                                  : FLOAT_TYPE);
    if (type == ERROR_TYPE) return wits_make_error(checker, term->span);
    return wits_make_expr(checker, (expr_t){OP_HOOK, type, term->span, operands, count, .hook = hook,
                                            .meaning = hash_text(type->count, term->text), .traits = OF_LEVEL});
}

// Its room is the last argument.
static const type_t *list_of_places(checker_t *checker, const term_t *term) {
    const term_t *last = term->operands;
    while (last->next) last = last->next;
    uint32_t errors = checker->reporter->count, count = *wits_check_constant(checker, last, INT_TYPE);
    if (errors != checker->reporter->count) return ERROR_TYPE;
    if (count < 1 || count > MAX_NEAR_WAYPOINTS)
        return wits_refuse(checker, last->span, E_LIMIT, "'%s' gives 1 to %d waypoints", term->text, MAX_NEAR_WAYPOINTS)
            ->type;
    type_t type = {WITS_TYPE_LIST, 1 + 3 * count, wits_bump_format(checker->keep, "list(vec3, %u)", count), VEC3_TYPE,
                   .count = count};
    return wits_bump_copy(checker->keep, &type, 1, sizeof type);
}

static const expr_t *use_travel_time(checker_t *checker, const term_t *term) {
    return ask_waypoints(checker, term, DURATION_TYPE, (hook_t){travel_time, NULL}, 2, false);
}

static const expr_t *use_can_travel(checker_t *checker, const term_t *term) {
    return ask_waypoints(checker, term, BOOL_TYPE, (hook_t){can_travel, NULL}, 2, false);
}

static const expr_t *use_along_route(checker_t *checker, const term_t *term) {
    return ask_waypoints(checker, term, VEC3_TYPE, (hook_t){along_route, NULL}, 2, true);
}

static const expr_t *use_down_route(checker_t *checker, const term_t *term) {
    return ask_waypoints(checker, term, VEC3_TYPE, (hook_t){down_route, NULL}, 2, true);
}

static const expr_t *use_nearest_reachable(checker_t *checker, const term_t *term) {
    return ask_waypoints(checker, term, VEC3_TYPE, (hook_t){nearest_reachable, NULL}, 2, false);
}

static const expr_t *use_waypoints_near(checker_t *checker, const term_t *term) {
    const type_t *type = list_of_places(checker, term);
    return ask_waypoints(checker, term, type, (hook_t){waypoints_near, type}, 1, false);
}

static const expr_t *use_waypoints_around(checker_t *checker, const term_t *term) {
    const type_t *type = list_of_places(checker, term);
    return ask_waypoints(checker, term, type, (hook_t){waypoints_around, type}, 1, true);
}

static const function_t functions[] = {{"travel_time", 3, use_travel_time},
                                       {"can_travel", 3, use_can_travel},
                                       {"along_route", 4, use_along_route},
                                       {"down_route", 4, use_down_route},
                                       {"nearest_reachable", 3, use_nearest_reachable},
                                       {"waypoints_near", 3, use_waypoints_near},
                                       {"waypoints_around", 4, use_waypoints_around}};
const function_t *const wits_travel_functions[] = {&functions[0], &functions[1], &functions[2], &functions[3],
                                                   &functions[4], &functions[5], &functions[6], NULL};
