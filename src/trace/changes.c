// Finding what has changed since it was last recorded: who is there, and their names, values, positions and routes.
#include "base/hash.h"
#include "base/vec3.h"
#include "trace/members.h"
#include "trace/recorder.h"
#include "world/codec.h"
#include "world/slices/slices.h"

enum { CORNERS_SHOWN = 32 };
// In centimeters a second. A velocity wavers all the time, and smaller changes than this would not show.
enum { VELOCITY_SLACK = 10 };

bool wits_round_point(wits_vec3 position, int32_t point[3]) {
    const float parts[] = {position.x, position.y, position.z};
    bool finite = vec3_is_finite(position);
    for (uint32_t i = 0; i < 3; i++) point[i] = finite ? (int32_t)floor(CLAMP(parts[i], -2e7f, 2e7f) * 100.0 + 0.5) : 0;
    return finite;
}

void wits_put_point(buffer_t *buffer, const int32_t point[3]) {
    for (uint32_t i = 0; i < 3; i++) put_signed(buffer, point[i]);
}

void wits_put_place(buffer_t *buffer, wits_vec3 position) {
    int32_t point[3];
    wits_round_point(position, point);
    wits_put_point(buffer, point);
}

recorded_t *wits_recorded_block(wits_world *world, uint32_t number) {
    recorder_t *recorder = world->recorder;
    const wits_allocator *allocator = &world->state.allocator;
    while (!recorder->status && recorder->blocks.count <= number) {
        bool room = ARRAY_RESERVE(allocator, recorder->blocks, number + 1) &&
                    ARRAY_RESERVE(allocator, world->timelines, number + 1);
        recorded_t *recorded = room ? wits_allocate_zeroed(allocator, recorder->recorded_size, 1) : NULL;
        if (!recorded) {
            recorder->status = WITS_ERROR_MEMORY;
            break;
        }
        recorder->blocks.items[recorder->blocks.count++] = recorded;
        world->timelines.items[world->timelines.count++] = (timeline_t){.events = {.allocator = allocator}};
    }
    return recorder->status ? NULL : recorder->blocks.items[number];
}

static void announce(wits_world *world, recorded_t *recorded, uint32_t index) {
    const state_t *state = &world->state;
    block_t *block = block_at(state, index);
    timeline_t *timeline = timeline_of(world, index / LANES);
    uint32_t lane = index % LANES, generation = block->generations[lane];
    uint64_t bit = lane_bit(lane);
    bool chosen = recorded->chosen & bit && recorded->chosen_generations[lane] == generation;
    bool wanted = block->alive & bit && chosen == ((world->recorder->desc.flags & WITS_RECORD_CHOSEN) != 0);
    if (recorded->known & bit && (!wanted || recorded->generations[lane] != generation)) {
        put_event(timeline, index, EVENT_DESPAWN);
        recorded->known &= ~bit;
    }
    if (recorded->generations[lane] != generation) recorded->placed &= ~bit;
    recorded->generations[lane] = generation;
    // One that has become another character is told of afresh, as at a key step.
    if (wanted && (!(recorded->known & bit) || recorded->characters[lane] != block->characters[lane])) {
        recorded->characters[lane] = block->characters[lane];
        put_event(timeline, index, EVENT_SPAWN);
        put_number(&timeline->events, generation);
        put_number(&timeline->events, character_at(state, block, lane)->declared.id);
        put_number(&timeline->events, block->seats[lane].entity);
        recorded->known |= bit;
        recorded->fresh |= bit;
        recorded->names[lane] = recorded->tunings[lane] = timeline->shapes[lane] = 0;
        recorded->routes[lane] = 0;
        memset(recorded->velocities[lane], 0, sizeof recorded->velocities[lane]);
        recorded->waits[lane] = WAIT_NONE;
        // If it is asleep, a tick changes nothing, and records what it is doing.
        block->awake |= bit;
    }
    timeline->lanes = recorded->known;
    if (!wanted || recorded->names[lane] == name_key_of(block, lane)) return;
    recorded->names[lane] = name_key_of(block, lane);
    put_event(timeline, index, EVENT_NAME);
    put_text(&timeline->events, wits_text_of(state, recorded->names[lane]));
}

timeline_t *wits_announce_agent(wits_world *world, uint32_t index) {
    recorded_t *recorded = wits_recorded_block(world, index / LANES);
    if (recorded) announce(world, recorded, index);
    return recorded && recorded->known & lane_bit(index % LANES) ? timeline_of(world, index / LANES) : NULL;
}

void wits_announce_block(wits_world *world, uint32_t number) {
    recorded_t *recorded = wits_recorded_block(world, number);
    if (!recorded) return;
    uint64_t lanes =
        world->recorder->desc.flags & WITS_RECORD_CHOSEN ? recorded->chosen : world->state.blocks.items[number]->alive;
    for (lanes |= recorded->known; lanes; lanes &= lanes - 1)
        announce(world, recorded, number * LANES + lowest_bit(lanes));
}

void wits_announce_departures(wits_world *world, uint32_t number) {
    recorded_t *recorded = wits_recorded_block(world, number);
    for (uint64_t lanes = recorded ? recorded->known : 0; lanes; lanes &= lanes - 1) {
        uint32_t lane = lowest_bit(lanes);
        if (recorded->generations[lane] == world->state.blocks.items[number]->generations[lane]) continue;
        put_event(timeline_of(world, number), number * LANES + lane, EVENT_DESPAWN);
        timeline_of(world, number)->lanes = recorded->known &= ~lane_bit(lane);
    }
}

static void record_variable(wits_world *world, uint32_t number, const variable_t *variable) {
    recorded_t *recorded = world->recorder->blocks.items[number];
    timeline_t *timeline = timeline_of(world, number);
    const uint32_t *now = world->state.blocks.items[number]->columns + (size_t)variable->place * LANES;
    uint32_t *then = recorded->columns + (size_t)variable->place * LANES, count = variable->declared.type->words;
    uint64_t changed = recorded->fresh;
    for (size_t i = 0; i < count; i++)
        changed |= ~world->simd->compare[INTS_EQUAL]((lanes_t){now + i * LANES, SIMD_GROUP},
                                                     (lanes_t){then + i * LANES, SIMD_GROUP});
    for (uint64_t lanes = changed & recorded->known; lanes; lanes &= lanes - 1) {
        uint32_t lane = lowest_bit(lanes), words[MAX_VALUE_WORDS];
        for (size_t i = 0; i < count; i++) words[i] = then[i * LANES + lane] = now[i * LANES + lane];
        put_event(timeline, number * LANES + lane, EVENT_VALUE);
        put_number(&timeline->events, variable->declared.id);
        wits_put_own_value(&timeline->events, &world->state, number * LANES + lane, variable->declared.type, words);
    }
}

static void record_tuning(wits_world *world, recorded_t *recorded, uint32_t index) {
    const wits_program *program = world->state.program;
    const block_t *block = block_at(&world->state, index);
    timeline_t *timeline = timeline_of(world, index / LANES);
    uint32_t lane = index % LANES;
    const uint32_t *row = block->tuned & lane_bit(lane) ? wits_rows(block, lane, program->tuning_table).items : NULL;
    uint64_t hash =
        row ? wits_hash_bytes(0, row, program->tables.items[program->tuning_table]->row_words * sizeof *row) : 0;
    if (hash == recorded->tunings[lane]) return;
    recorded->tunings[lane] = hash;
    put_event(timeline, index, EVENT_TUNING);
    for (uint32_t i = 0; row && i < program->parameters.count; i++) {
        const variable_t *parameter = program->parameters.items[i];
        if (!row[tuning_offset(parameter)]) continue;
        put_number(&timeline->events, parameter->declared.id);
        wits_put_value(&timeline->events, &world->state, parameter->declared.type, row + tuning_offset(parameter) + 1);
    }
    put_number(&timeline->events, 0);
}

static void record_velocity(timeline_t *timeline, recorded_t *recorded, uint32_t index, wits_vec3 velocity) {
    int32_t now[3], *then = recorded->velocities[index % LANES];
    wits_round_point(velocity, now);
    int64_t slack = now[0] || now[1] || now[2] ? VELOCITY_SLACK : 0;
    bool has_changed = false;
    for (uint32_t i = 0; i < 3; i++) has_changed |= now[i] > then[i] + slack || now[i] < then[i] - slack;
    if (!has_changed) return;
    memcpy(then, now, sizeof now);
    put_event(timeline, index, EVENT_VELOCITY);
    wits_put_point(&timeline->events, now);
}

static void record_routes(wits_world *world, recorded_t *recorded, uint32_t number, const system_t *system) {
    timeline_t *timeline = timeline_of(world, number);
    for (uint64_t lanes = recorded->known; lanes; lanes &= lanes - 1) {
        uint32_t lane = lowest_bit(lanes), index = number * LANES + lane;
        wits_vec3 velocity = {0}, corners[CORNERS_SHOWN];
        int32_t points[CORNERS_SHOWN][3];
        uint32_t count = system->route(&world->state, index, &velocity, corners, CORNERS_SHOWN);
        record_velocity(timeline, recorded, index, velocity);
        for (uint32_t i = 0; i < count; i++) wits_round_point(corners[i], points[i]);
        uint64_t hash = count ? wits_hash_bytes(0, points, count * sizeof *points) : 0;
        if (hash == recorded->routes[lane]) continue;
        recorded->routes[lane] = hash;
        put_event(timeline, index, EVENT_PATH);
        put_number(&timeline->events, count);
        for (uint32_t i = 0; i < count; i++) wits_put_point(&timeline->events, points[i]);
    }
}

void wits_record_changes(wits_world *world, uint32_t number) {
    const wits_program *program = world->state.program;
    recorded_t *recorded = wits_recorded_block(world, number);
    if (!recorded || !recorded->known) return;
    for (uint32_t i = 0; i < program->variables.count; i++) {
        if (program->variables.items[i]->declared.kind) record_variable(world, number, program->variables.items[i]);
    }
    for (uint64_t lanes = recorded->known; lanes; lanes &= lanes - 1) {
        uint32_t lane = lowest_bit(lanes);
        record_tuning(world, recorded, number * LANES + lane);
        if (!(recorded->placed & (recorded->moved | recorded->fresh) & lane_bit(lane))) continue;
        put_event(timeline_of(world, number), number * LANES + lane, EVENT_POSITION);
        wits_put_point(&timeline_of(world, number)->events, recorded->positions[lane]);
    }
    for (uint32_t i = 0; i < program->system_count; i++) {
        if (program->systems[i]->route) record_routes(world, recorded, number, program->systems[i]);
    }
    wits_hear_of_agents(world, number);
    recorded->fresh = recorded->moved = 0;
}

void wits_record_waits(wits_world *world, uint32_t number) {
    recorded_t *recorded = wits_recorded_block(world, number);
    if (!recorded) return;
    timeline_t *timeline = timeline_of(world, number);
    wits_agent asked = world->slicing.asked;
    uint64_t waiting = recorded->known & ~timeline->turns, due = waiting ? wits_due_lanes(&world->state, number) : 0;
    timeline->turns = 0;
    for (uint64_t lanes = recorded->known; lanes; lanes &= lanes - 1) {
        uint32_t lane = lowest_bit(lanes), index = number * LANES + lane;
        wait_t wait = !(waiting & lane_bit(lane))         ? WAIT_NONE
                      : asked && (uint32_t)asked != index ? WAIT_ASKING
                      : asked || due & lane_bit(lane)     ? WAIT_BUDGET
                                                          : WAIT_TURN;
        if (wait == recorded->waits[lane]) continue;
        recorded->waits[lane] = (uint8_t)wait;
        put_event(timeline, index, EVENT_WAIT);
        put_number(&timeline->events, wait);
    }
}
