// The recorder. Ticks leave their own events (world/trace.h); all else is found by comparing the world, after each
// step, with what has been recorded of it, so that no other code need know that there is a recorder.
#ifndef WITS_TRACE_RECORDER_H
#define WITS_TRACE_RECORDER_H

#include "trace/ground.h"
#include "trace/witness.h"
#include "wits/record.h"
#include "world/system.h"
#include "world/world.h"

typedef enum frame_kind_t { FRAME_PROGRAM = 1, FRAME_GROUND = 2, FRAME_STEP = 3, FRAME_SCENE = 4 } frame_kind_t;

// A frame is its payload's length in four bytes, its kind in one, the payload, and a checksum of all that in four.
enum { FRAME_HEAD = 5, FRAME_TAIL = 4 };

// A key step says everything anew, so a recording can begin with it.
// A sliced one had a budget or asked one agent, and says what it spent.
enum { STEP_IS_KEY = 1, STEP_IS_SLICED = 2 };

// What has been recorded of a block.
typedef struct recorded_t {
    uint64_t known;  // announced, and not yet seen to be gone
    uint64_t chosen; // by wits_record_agent
    uint64_t fresh;  // announced, and its values are still to come
    uint64_t placed, moved;
    uint32_t generations[LANES], chosen_generations[LANES];
    uint64_t names[LANES], tunings[LANES], routes[LANES];
    uint16_t characters[LANES];
    uint8_t waits[LANES];
    int32_t positions[LANES][3], velocities[LANES][3];
    uint32_t columns[];
} recorded_t;

// A run of steps in the ring, from a key step on.
typedef struct segment_t {
    buffer_t program; // empty if it is that of the segment before
    buffer_t steps;
    uint64_t first_step;
    wits_duration time;
} segment_t;

// A witness, and what it has said.
typedef struct hearing_t {
    const witness_t *witness;
    ARRAY(memo_t) memos; // by seat
    memo_t world_memo;
    uint64_t scene_stamp;
    buffer_t scene; // its frame
} hearing_t;

typedef struct recorder_t {
    wits_recorder_desc desc;
    wits_status status; // once it is set, nothing more is recorded
    size_t recorded_size;
    ARRAY(recorded_t *) blocks;
    ARRAY(hearing_t) hearings;
    buffer_t news;    // what a witness has just said
    buffer_t opening; // the header and the ground
    told_ground_t ground;
    buffer_t signs, told_signs; // for the coming step, and of the last
    buffer_t frame;
    bool needs_key, needs_program;
    ARRAY(segment_t) ring;
    buffer_t spare; // the memory of the last segment to go
    uint64_t began, phase_began, phase_lengths[PHASE_COUNT];
} recorder_t;

// ---- For the engine. The world has a recorder.

void wits_record_before_step(wits_world *world);
void wits_record_phase(wits_world *world, phase_t phase);
void wits_record_after_step(wits_world *world);
void wits_record_result(wits_world *world, wits_ticket ticket, wits_outcome outcome);
// The state has been replaced: rolled back, or if `anew`, loaded or given another program.
void wits_record_jump(wits_world *world, bool anew);

// ---- recorder.c

wits_status wits_open_recorder(wits_world *world, const wits_recorder_desc *desc);
wits_status wits_close_recorder(wits_world *world);

// ---- changes.c

// Brings what is known of the seat up to date. Returns its block's timeline if the agent there is recorded, or null.
timeline_t *wits_announce_agent(wits_world *world, uint32_t index);
void wits_announce_block(wits_world *world, uint32_t number);
// After a step, for those that collectives have deleted. Any that they spawned wait until they can have entities.
void wits_announce_departures(wits_world *world, uint32_t number);
void wits_record_changes(wits_world *world, uint32_t number);
// After a step: why each agent had no turn, where that has changed.
void wits_record_waits(wits_world *world, uint32_t number);
// Null if memory runs out, which ends the recording.
recorded_t *wits_recorded_block(wits_world *world, uint32_t number);
void wits_put_point(buffer_t *buffer, const int32_t point[3]);
// In centimeters. False if it is not finite.
bool wits_round_point(wits_vec3 position, int32_t point[3]);
// Rounds it, and writes that.
void wits_put_place(buffer_t *buffer, wits_vec3 position);

// ---- witnesses.c

// False if memory runs out.
bool wits_call_witnesses(wits_world *world);
void wits_dismiss_witnesses(wits_world *world);
void wits_put_parts(wits_world *world, buffer_t *frame);
void wits_hear_of_agents(wits_world *world, uint32_t number);
void wits_hear_of_world(wits_world *world);
// An event that is about no one agent, unless the news is empty.
void wits_record_news(wits_world *world, event_kind_t kind, const buffer_t *news);

// ---- describe.c

void wits_put_program(buffer_t *buffer, const state_t *state);

#endif
