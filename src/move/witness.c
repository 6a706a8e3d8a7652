// Recording a world's waypoints, and the names that its source gives to their surfaces.
#include "move/travel.h"
#include "trace/recorder.h"

static bool is_needed(const wits_program *program) {
    return moving_of(program) && moving_of(program)->mobility;
}

static void describe(buffer_t *buffer, const state_t *state) {
    const moving_t *moving = moving_of(state->program);
    put_number(buffer, moving->surfaces.count);
    for (uint32_t i = 0; i < moving->surfaces.count; i++) {
        const char *name = moving->surfaces.items[i].cost->declared.name;
        put_number(buffer, moving->surfaces.items[i].number);
        put_sized(buffer, name, strcspn(name, "."));
    }
}

static uint64_t scene_stamp(wits_world *world) {
    return waypoints_of(world) ? waypoints_of(world)->digest : 0;
}

// Each is told as a move from the one before, which in most graphs is near.
static void describe_scene(buffer_t *buffer, wits_world *world) {
    if (!waypoints_of(world)) return;
    const wits_waypoints_desc *made = &waypoints_of(world)->made;
    int32_t before[3] = {0}, point[3];
    put_number(buffer, made->up);
    put_number(buffer, made->waypoint_count);
    for (uint32_t i = 0; i < made->waypoint_count; i++) {
        wits_round_point(made->positions[i], point);
        for (uint32_t axis = 0; axis < 3; axis++) put_signed(buffer, (int64_t)point[axis] - before[axis]);
        memcpy(before, point, sizeof point);
    }
    put_number(buffer, made->link_count);
    for (uint32_t i = 0; i < made->link_count; i++) {
        const wits_waypoint_link *link = &made->links[i];
        put_signed(buffer, (int64_t)link->from - (i ? link[-1].from : 0));
        put_signed(buffer, (int64_t)link->to - link->from);
        put_number(buffer, 2 * (uint64_t)link->surface + link->is_one_way);
    }
    put_number(buffer, made->surface_count);
    for (uint32_t surface = 0; surface < made->surface_count; surface++) {
        put_number(buffer, made->mobility_count);
        for (uint32_t i = 0; i < made->mobility_count; i++)
            put_little(buffer, float_bits(made->speeds[i * made->surface_count + surface]), 4);
    }
}

static const witness_t witness = {EVENT_WAYPOINTS, is_needed, describe, .scene_stamp = scene_stamp,
                                  .describe_scene = describe_scene};

const witness_t *const wits_waypoint_witnesses[] = {&witness, NULL};
