// Turning bodies, making them heard, and finding them places.
#include "bodies.h"

// A shorter offset has no direction.
#define NO_DISTANCE 1e-3f

bool arena_turn(planar_t *facing, planar_t offset, planar_t most) {
    float length = planar_length(offset);
    if (length < NO_DISTANCE) return true;
    planar_t from = *facing, wanted = planar_scale(offset, 1 / length);
    if (planar_dot(from, wanted) >= most.x) {
        *facing = wanted;
        return true;
    }
    planar_t turned = planar_rotate(from, (planar_t){most.x, planar_cross(from, wanted) < 0 ? -most.z : most.z});
    *facing = planar_scale(turned, 1 / planar_length(turned));
    return false;
}

void arena_emit_sound(arena_t *arena, wits_id sense, wits_agent source, wits_vec3 position, float reach,
                      float strength) {
    // To the senses, a reach of zero would be no limit.
    if (!sense || reach <= 0) return;
    wits_percept sound = {.size = sizeof sound,
                          .sense = sense,
                          .source = source,
                          .position = position,
                          .reach = reach,
                          .strength = strength};
    arena_enter_zone(arena, "minds");
    note_status(arena, wits_emit_percept(arena->world, &sound));
    arena_leave_zone(arena, "minds");
}

void arena_reveal(arena_t *arena, wits_id sense, wits_agent observer, wits_agent source, wits_vec3 position) {
    if (!sense) return;
    wits_percept percept = {
        .size = sizeof percept, .sense = sense, .observer = observer, .source = source, .position = position};
    arena_enter_zone(arena, "minds");
    note_status(arena, wits_emit_percept(arena->world, &percept));
    arena_leave_zone(arena, "minds");
}

void arena_answer(arena_t *arena, const wits_request *request, const wits_nav_point *place) {
    if (place)
        wits_finish_with(arena->world, request->ticket, &(wits_value){WITS_TYPE_VEC3, .vector = place->position});
    else
        wits_finish(arena->world, request->ticket, WITS_FAILURE);
}

// A belief can be inside a wall, or on top of one.
void arena_answer_find_ground(arena_t *arena, const wits_request *request) {
    wits_vec3 near = request->arguments[0].vector;
    wits_nav_point ground;
    if (!arena_snap(arena->map, near, &ground)) {
        const wits_nav_point *places = arena->map->places;
        ground = places[0];
        for (const wits_nav_point *place = places; place < places + PLACE_COUNT; place++) {
            if (distance_between(place->position, near) < distance_between(ground.position, near)) ground = *place;
        }
    }
    arena_answer(arena, request, &ground);
}

void arena_answer_find_place(arena_t *arena, const wits_request *request, uint64_t *random) {
    const wits_nav_point *places = arena->map->places, *chosen = NULL;
    uint32_t count = 0;
    for (const wits_nav_point *place = places; place < places + PLACE_COUNT; place++) {
        if (distance_between(place->position, request->arguments[0].vector) > request->arguments[1].number) continue;
        if (roll_below(random, ++count) == 0) chosen = place;
    }
    arena_answer(arena, request, chosen);
}
