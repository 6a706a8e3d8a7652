// Recording a dispatcher's schedule, and how it goes. docs/formats.md gives the layout.

#include "trace/witness.h"
#include "team/missions/dossier.h"
#include "trace/recorder.h"

static bool has_missions(const wits_program *program) {
    return doctrine_of(program) != NULL;
}

static void put_printed(buffer_t *news, buffer_t *text) {
    put_sized(news, text->bytes.items, text->bytes.count);
    news->failed |= text->failed;
    text->bytes.count = 0;
}

static void put_places(buffer_t *news, const signature_t *signature, const uint32_t *words) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < signature->count; i++) count += signature->parameters[i].type == VEC3_TYPE;
    put_number(news, count);
    for (uint32_t i = 0; i < signature->count; words += signature->parameters[i++].type->words) {
        if (signature->parameters[i].type != VEC3_TYPE) continue;
        wits_vec3 place = {float_from_bits(words[0]), float_from_bits(words[1]), float_from_bits(words[2])};
        int32_t point[3] = {0};
        wits_round_point(place, point);
        wits_put_point(news, point);
    }
}

static void put_operation(buffer_t *news, buffer_t *text, dossier_at_t at, uint32_t index) {
    schedule_t schedule = schedule_of(at);
    const mission_task_t *task = &schedule.tasks[index];
    const task_progress_t *progress = &schedule.progress[index];
    put_text(news, operation_of(at.doctrine, task)->signature.name);
    wits_print_operation(text, at, task);
    put_printed(news, text);
    put_number(news, progress->stage);
    put_number(news, (uint64_t)(dossier_of(at)->planned_at + task->start));
    put_number(news, (uint64_t)(dossier_of(at)->planned_at + task->end));
    put_number(news, (uint64_t)progress->began);
    put_number(news, (uint64_t)progress->ended);
    put_number(news, task->unit_count);
    for (uint32_t i = 0; i < task->unit_count; i++) put_number(news, (uint32_t)wits_booked_unit(at, task, i)->agent);
    put_places(news, &operation_of(at.doctrine, task)->signature, schedule.values + task->values);
}

static void put_mission(buffer_t *news, dossier_at_t at) {
    const dossier_t *dossier = dossier_of(at);
    schedule_t schedule = schedule_of(at);
    buffer_t text = {.allocator = &at.state->allocator};
    uint32_t count = 0;
    for (uint32_t i = 0; i < schedule.count; i++) count += operation_of(at.doctrine, &schedule.tasks[i]) != NULL;
    put_number(news, dossier->stage);
    put_text(news, at.doctrine->taskings.items[dossier->mission]->signature.name);
    put_number(news, dossier->replans);
    put_number(news, (uint64_t)dossier->planned_at);
    put_number(news, (uint64_t)dossier->duration);
    wits_print_trouble(&text, at);
    put_printed(news, &text);
    put_number(news, count);
    for (uint32_t i = count ? 0 : NONE; i != NONE; i = task_after(schedule.tasks, i)) {
        if (operation_of(at.doctrine, &schedule.tasks[i])) put_operation(news, &text, at, i);
    }
    free_buffer(&text);
}

// Wording a schedule is dear, so the memo is a hash of what the words are made from.
static void compare_mission(const state_t *state, uint32_t index, memo_t *memo, buffer_t *news) {
    dossier_at_t at = dossier_at(state, index);
    const dossier_t *dossier = dossier_of(at);
    uint64_t hash = 0;
    if (dossier) {
        rows_t progress = words_in(at, PROGRESS_ROWS);
        hash = hash_word(hash_word(dossier->stage, (uint64_t)dossier->began_at), (uint64_t)dossier->planned_at);
        if (dossier->stage != WITS_MISSION_PLANNING)
            hash = wits_digest_words(hash ^ dossier->digest, progress.items, progress.count);
    }
    if (hash == (memo->count ? memo->items[0] : 0)) return;
    memo->count = 0;
    news->failed |= !ARRAY_PUSH(&state->allocator, *memo, hash);
    if (dossier)
        put_mission(news, at);
    else
        put_number(news, WITS_MISSION_NONE);
}

const witness_t wits_mission_witness = {EVENT_MISSION, has_missions, .compare = compare_mission};
