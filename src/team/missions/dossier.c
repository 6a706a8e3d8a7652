// Keeping a dossier: its tables, its digest, and what a load makes of it.
#include "team/missions/dossier.h"

#include "move/ground.h"
#include "team/missions/search.h"

static const field_t word_fields[] = {{"bits", &wits_bits_type, 0, FIELD_VALUE}};
// A load that gives the members other entities so spoils the digest, and plans that may hold the old ones are dropped.
static const field_t unit_fields[] = {{"member", &wits_bits_type, 0, FIELD_VALUE},
                                      {"agent", &wits_bits_type, 2, FIELD_VALUE},
                                      {"entity", ENTITY_TYPE, 4, FIELD_VALUE},
                                      {"name", TEXT_TYPE, 6, FIELD_VALUE}};
static const field_t owner_fields[] = {{"node", &wits_bits_type, 0, FIELD_RUNNING_NODE}};

#define WORDS(name) \
    { "mission " name, word_fields, 1, .row_words = 2 }
const table_t wits_mission_tables[MISSION_TABLE_COUNT] = {
    WORDS("head"),
    {"mission units", unit_fields, COUNT_OF(unit_fields), .row_words = sizeof(mission_unit_t) / 4},
    WORDS("board"),
    WORDS("tape"),
    WORDS("queue"),
    WORDS("tasks"),
    WORDS("values"),
    WORDS("progress"),
    {"mission owner", owner_fields, 1, .row_words = 2}};

uint32_t *wits_size_words(think_t *think, mission_table_t table, size_t words) {
    dossier_at_t at = dossier_at(think->state, think->index);
    uint32_t before = words_in(at, table).count;
    size_t row_words = wits_mission_tables[table].row_words;
    words = (MAX(words, 1) + row_words - 1) / row_words * row_words;
    if (words > UINT32_MAX ||
        !wits_resize_rows(at.state, at.block, at.lane, at.doctrine->tables[table], (uint32_t)(words / row_words))) {
        think->out_of_memory = true;
        return NULL;
    }
    uint32_t *items = words_in(at, table).items;
    if (words > before) memset(items + before, 0, (words - before) * sizeof *items);
    return items;
}

void wits_clear_dossier(dossier_at_t at, mission_table_t first, mission_table_t last) {
    for (uint32_t table = first; table <= last; table++) wits_clear_rows(at.block, at.lane, at.doctrine->tables[table]);
}

uint64_t wits_digest_words(uint64_t digest, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i += 2) digest = hash_word(digest, load_wide(words + i));
    return digest;
}

uint64_t wits_digest_dossier(dossier_at_t at) {
    static const mission_table_t tables[] = {UNIT_ROWS, TASK_ROWS, VALUE_ROWS, BOARD_ROWS, TAPE_ROWS};
    uint64_t digest = 0;
    for (uint32_t i = 0; i < COUNT_OF(tables); i++) {
        rows_t words = words_in(at, tables[i]);
        digest = wits_digest_words(hash_word(digest, i), words.items, words.count);
    }
    return digest;
}

uint64_t wits_ground_of_plans(const state_t *state) {
    const moving_t *moving = moving_of(state->program);
    const ground_row_t *row = moving && moving->asks_ground ? wits_ground_row(state) : NULL;
    return row ? row->base : 0;
}

const mission_unit_t *wits_find_unit(dossier_at_t at, member_id_t member) {
    const mission_unit_t *units = words_in(at, UNIT_ROWS).items;
    uint32_t place = (uint32_t)member;
    return member && place < count_in(at, UNIT_ROWS, sizeof *units) && units[place].member == member ? &units[place]
                                                                                                     : NULL;
}

const mission_unit_t *wits_booked_unit(dossier_at_t at, const mission_task_t *task, uint32_t index) {
    const mission_unit_t *units = words_in(at, UNIT_ROWS).items;
    return &units[booked_by(at.doctrine, task, schedule_of(at).values)[(size_t)index * MEMBER_WORDS]];
}

bool wits_note_lost_unit(wits_world *world, uint32_t dispatcher, uint32_t agent, member_id_t member) {
    dossier_at_t at = dossier_at(&world->state, dispatcher);
    mission_unit_t *unit = dossier_of(at) ? (mission_unit_t *)wits_find_unit(at, member) : NULL;
    if (!unit) return false;
    unit->name = name_key_of(block_at(&world->state, agent), agent % LANES);
    dossier_of(at)->digest = wits_digest_dossier(at);
    return false;
}

static task_call_t call_of(const tasking_t *tasking, const uint32_t *arguments) {
    task_call_t call = {.tasking = tasking->index + 1};
    copy_words(call.arguments, arguments, tasking->argument_words);
    return call;
}

void wits_note_trouble(trouble_t *trouble, const doctrine_t *doctrine, schedule_t plan, uint32_t task,
                       const uint32_t *arguments) {
    const mission_task_t *above = &plan.tasks[task];
    trouble->call = call_of(doctrine->steps.items[above->step]->callee, arguments);
    trouble->purpose = (task_call_t){0};
    while (above->scope != NONE && !trouble->purpose.tasking) {
        above = &plan.tasks[above->scope];
        const tasking_t *mission = doctrine->steps.items[above->step]->callee;
        if (mission) trouble->purpose = call_of(mission, plan.values + above->values);
    }
}

// ---- After a load

static bool is_sound_trouble(const doctrine_t *doctrine, const trouble_t *trouble) {
    return trouble->kind < TROUBLE_COUNT && (!trouble->kind || trouble->call.tasking) &&
           MAX(trouble->call.tasking, trouble->purpose.tasking) <= doctrine->taskings.count;
}

static bool is_past(dossier_at_t at, wits_duration time) {
    return time >= 0 && time <= at.state->time;
}

static bool leads_on(schedule_t schedule, uint32_t from, uint32_t to, uint32_t parent) {
    return to == NONE || (to > from && to < schedule.count && schedule.tasks[to].parent == parent);
}

// Links lead up to earlier tasks and on to later ones, so every walk ends.
static bool is_sound_task(const doctrine_t *doctrine, schedule_t schedule, uint32_t index) {
    const mission_task_t *task = &schedule.tasks[index];
    return task->step < doctrine->steps.count && (index ? task->parent < index : task->parent == NONE) &&
           leads_on(schedule, index, task->first, index) && leads_on(schedule, index, task->next, task->parent) &&
           (task->scope == NONE || task->scope < index) && (task->after == NONE || task->after < schedule.count);
}

static bool is_sound_schedule(dossier_at_t at) {
    schedule_t schedule = schedule_of(at);
    if (words_in(at, PROGRESS_ROWS).count != schedule.count * (sizeof(task_progress_t) / 4)) return false;
    for (uint32_t i = 0; i < schedule.count; i++) {
        const task_progress_t *progress = &schedule.progress[i];
        if (!is_sound_task(at.doctrine, schedule, i)) return false;
        if (progress->stage > WITS_BOOKING_CANCELED || !is_past(at, progress->began) || !is_past(at, progress->ended) ||
            (progress->stage && !operation_of(at.doctrine, &schedule.tasks[i])))
            return false;
    }
    return true;
}

static bool is_sound(dossier_at_t at) {
    const doctrine_t *doctrine = at.doctrine;
    const dossier_t *dossier = dossier_of(at);
    return words_in(at, HEAD_ROWS).count == sizeof *dossier / 4 && dossier->fingerprint == doctrine->fingerprint &&
           dossier->digest == wits_digest_dossier(at) && dossier->stage && dossier->stage <= WITS_MISSION_HALTED &&
           dossier->mission < doctrine->taskings.count && !doctrine->taskings.items[dossier->mission]->is_operation &&
           is_past(at, dossier->began_at) && is_past(at, dossier->planned_at) &&
           is_sound_trouble(doctrine, &dossier->need) && is_sound_trouble(doctrine, &dossier->breakage) &&
           is_sound_schedule(at) && (dossier->stage != WITS_MISSION_UNDER_WAY || schedule_of(at).count) &&
           (dossier->stage != WITS_MISSION_PLANNING || wits_is_sound_search(at));
}

// A mission whose dossier is gone plans afresh. One whose node is gone has been halted.
bool wits_mend_dossiers(state_t *state) {
    for (uint32_t index = 0; doctrine_of(state->program) && index < state->count.blocks * LANES; index++) {
        dossier_at_t at = dossier_at(state, index);
        if (!(at.block->alive & lane_bit(at.lane))) continue;
        if (!is_sound(at)) wits_clear_dossier(at, HEAD_ROWS, PROGRESS_ROWS);
        dossier_t *dossier = dossier_of(at);
        if (!dossier || !is_active(dossier) || words_in(at, OWNER_ROWS).count) continue;
        dossier->stage = WITS_MISSION_HALTED;
        wits_clear_dossier(at, BOARD_ROWS, PROGRESS_ROWS);
        dossier->digest = wits_digest_dossier(at);
    }
    return true;
}
