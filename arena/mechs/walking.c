// Walks a mech along the ground. The path is found again in each step, so that the state holds none.
#include "mechs.h"
#include "wits/record.h"

#define SPEED 15.0f // meters a second
#define BACKING_OFF 0.25f

static bool find_path(arena_t *arena, wits_vec3 from, wits_vec3 to, wits_nav_path *path) {
    wits_nav_point start, end;
    *path = (wits_nav_path){.size = sizeof *path};
    if (!arena_snap(arena->map, from, &start) || !arena_snap(arena->map, to, &end)) return false;
    wits_status status = wits_nav_find_path(arena->query, &start, &end, path);
    if (status == WITS_ERROR_MEMORY) note_status(arena, status);
    return !status;
}

static wits_vec3 point_along(arena_t *arena, const wits_nav_path *path, float length) {
    wits_nav_point point = path->waypoints[0];
    uint32_t next = 0;
    note_status(arena, wits_nav_follow(arena->query, &point, path->waypoints, path->count, &next, length));
    return point.position;
}

static bool is_taken(const battle_t *battle, wits_vec3 point) {
    for (uint32_t i = 0; i < battle->mech_count; i++) {
        const mech_t *other = &battle->mechs[i];
        if (other->agent && i != battle->turn.mech && distance_between(other->facts.position, point) < 2 * MECH_RADIUS)
            return true;
    }
    return false;
}

// A mind may not know who stands at the end, so that is no fault of the order. The mech stops short.
bool arena_plan_walk(arena_t *arena, battle_t *battle, wits_vec3 to, float up_to, bool must_arrive) {
    turn_t *turn = &battle->turn;
    wits_vec3 from = active_mech(battle)->facts.position;
    wits_nav_path path;
    if (!find_path(arena, from, to, &path) || (must_arrive && path.length > up_to + LEEWAY)) return false;
    float length = lesser(path.length, up_to);
    while (length > 0 && is_taken(battle, point_along(arena, &path, length))) length = greater(length - BACKING_OFF, 0);
    turn->from = from;
    turn->to = to;
    turn->length = length;
    const wits_vec3 ends[] = {from, point_along(arena, &path, length)};
    note_status(arena, wits_record_path(arena->world, active_mech(battle)->agent, ends, LENGTH_OF(ends)));
    return true;
}

void arena_turn_mech(const arena_map_t *map, mech_t *mech, wits_vec3 toward) {
    planar_t offset = arena_offset(map, mech->facts.position, toward);
    float length = planar_length(offset);
    if (isnormal(length)) mech->facts.facing = arena_shifted(map, (wits_vec3){0}, planar_scale(offset, 1 / length), 0);
}

bool arena_walk_mech(arena_t *arena, battle_t *battle) {
    turn_t *turn = &battle->turn;
    mech_t *mech = active_mech(battle);
    wits_nav_path path;
    if (turn->walked < turn->length && find_path(arena, turn->from, turn->to, &path)) {
        turn->walked = lesser(turn->walked + SPEED * (float)arena->scenario->step / (float)WITS_SECOND, turn->length);
        wits_vec3 next = point_along(arena, &path, turn->walked);
        arena_turn_mech(arena->map, mech, next);
        mech->facts.position = next;
        if (turn->walked < turn->length) return false;
    }
    mech->moved = turn->walked;
    if (has_run(arena, mech)) mech->facts.heat += lance_rules(arena, mech)->running_heat;
    if (was_given(turn, ORDER_FACE)) arena_turn_mech(arena->map, mech, turn->toward);
    note_status(arena, wits_record_path(arena->world, mech->agent, NULL, 0));
    return true;
}
