// Hearing the systems' witnesses, and keeping their memos.
#include "trace/recorder.h"

bool wits_call_witnesses(wits_world *world) {
    const wits_program *program = world->state.program;
    const wits_allocator *allocator = &world->state.allocator;
    for (uint32_t i = 0; i < program->system_count; i++) {
        for (const witness_t *const *each = program->systems[i]->witnesses; each && *each; each++) {
            hearing_t hearing = {*each, .scene = {.allocator = allocator}};
            if (!ARRAY_PUSH(allocator, world->recorder->hearings, hearing)) return false;
        }
    }
    return true;
}

void wits_dismiss_witnesses(wits_world *world) {
    recorder_t *recorder = world->recorder;
    const wits_allocator *allocator = &world->state.allocator;
    for (uint32_t i = 0; i < recorder->hearings.count; i++) {
        hearing_t *hearing = &recorder->hearings.items[i];
        for (uint32_t seat = 0; seat < hearing->memos.count; seat++) ARRAY_FREE(allocator, hearing->memos.items[seat]);
        ARRAY_FREE(allocator, hearing->memos);
        ARRAY_FREE(allocator, hearing->world_memo);
        free_buffer(&hearing->scene);
    }
    ARRAY_FREE(allocator, recorder->hearings);
}

static buffer_t *fresh_news(recorder_t *recorder) {
    recorder->news.bytes.count = 0;
    return &recorder->news;
}

void wits_put_parts(wits_world *world, buffer_t *frame) {
    recorder_t *recorder = world->recorder;
    for (uint32_t i = 0; i < recorder->hearings.count; i++) {
        const witness_t *witness = recorder->hearings.items[i].witness;
        if (!witness->describe || !witness->is_needed(world->state.program)) continue;
        buffer_t *part = fresh_news(recorder);
        witness->describe(part, &world->state);
        put_number(frame, witness->event);
        put_sized(frame, part->bytes.items, part->bytes.count);
        frame->failed |= part->failed;
    }
}

static void hear_of_block(wits_world *world, hearing_t *hearing, uint32_t number) {
    recorder_t *recorder = world->recorder;
    const recorded_t *recorded = recorder->blocks.items[number];
    uint32_t seats = (number + 1) * LANES;
    if (!ARRAY_RESERVE(&world->state.allocator, hearing->memos, seats)) {
        recorder->status = WITS_ERROR_MEMORY;
        return;
    }
    while (hearing->memos.count < seats) hearing->memos.items[hearing->memos.count++] = (memo_t){0};
    for (uint64_t lanes = recorded->known; lanes; lanes &= lanes - 1) {
        uint32_t index = number * LANES + lowest_bit(lanes);
        memo_t *memo = &hearing->memos.items[index];
        if (recorded->fresh & lane_bit(index % LANES)) memo->count = 0;
        hearing->witness->compare(&world->state, index, memo, fresh_news(recorder));
        put_news(timeline_of(world, number), index, hearing->witness->event, &recorder->news);
    }
}

void wits_hear_of_agents(wits_world *world, uint32_t number) {
    for (uint32_t i = 0; i < world->recorder->hearings.count; i++) {
        hearing_t *hearing = &world->recorder->hearings.items[i];
        if (hearing->witness->compare && hearing->witness->is_needed(world->state.program))
            hear_of_block(world, hearing, number);
    }
}

void wits_hear_of_world(wits_world *world) {
    recorder_t *recorder = world->recorder;
    for (uint32_t i = 0; i < recorder->hearings.count; i++) {
        hearing_t *hearing = &recorder->hearings.items[i];
        if (!hearing->witness->compare_world || !hearing->witness->is_needed(world->state.program)) continue;
        if (recorder->needs_key) hearing->world_memo.count = 0;
        hearing->witness->compare_world(world, &hearing->world_memo, fresh_news(recorder));
        wits_record_news(world, hearing->witness->event, &recorder->news);
    }
}

void wits_record_news(wits_world *world, event_kind_t kind, const buffer_t *news) {
    if (wits_recorded_block(world, 0)) put_news(timeline_of(world, 0), 0, kind, news);
}
