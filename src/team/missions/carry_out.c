// Carrying a schedule out: starting each operation when it is due, and noticing when one is over or has broken.
//
// The schedule is timed afresh at each tick, from how things have really gone. So a unit that is early or late moves
// those that wait for it, and arrivals that were planned to meet still do.
#include "team/missions/node.h"
#include "team/missions/sketch.h"

static dossier_at_t own_dossier(think_t *think) {
    return dossier_at(think->state, think->index);
}

static uint32_t first_of(schedule_t schedule) {
    return schedule.count ? 0 : NONE;
}

// Unlike a plan's, these read the world as it is, and wake the dispatcher when that changes.
static const uint32_t *evaluate_for(think_t *think, const code_t *code, schedule_t schedule, uint32_t index) {
    uint32_t *frames = think->machine.frames;
    think->machine.frames = schedule.values + schedule.tasks[index].values;
    const uint32_t *value = evaluate(think, code);
    think->machine.frames = frames;
    return value;
}

// Rows may move.
static bool run_statements(think_t *think, const node_t *node, uint32_t index, bool is_cancel) {
    const mission_call_t *call = node->data;
    dossier_at_t at = own_dossier(think);
    schedule_t schedule = schedule_of(at);
    const tasking_t *operation = operation_of(at.doctrine, &schedule.tasks[index]);
    operation_nodes_t nodes = call->operations[operation->index];
    uint32_t child = is_cancel ? nodes.on_cancel : nodes.orders;
    if (!child) return true;
    copy_words(think->machine.frames + call->at_hand, schedule.values + schedule.tasks[index].values,
               operation->argument_words);
    wits_outcome outcome = start_node(think, node + child);
    if (outcome == WITS_RUNNING) halt_node(think, node + child);
    return outcome == WITS_SUCCESS;
}

// ---- Ending

static void end_operation(think_t *think, schedule_t schedule, uint32_t index, wits_booking_stage stage) {
    commit(think);
    schedule.progress[index].stage = stage;
    schedule.progress[index].ended = think->machine.now;
}

static void break_operation(think_t *think, uint32_t index, trouble_kind_t kind) {
    dossier_at_t at = own_dossier(think);
    schedule_t schedule = schedule_of(at);
    dossier_t *dossier = dossier_of(at);
    if (schedule.progress[index].stage == WITS_BOOKING_WAITING) schedule.progress[index].began = think->machine.now;
    dossier->stage = WITS_MISSION_BROKEN;
    dossier->breakage = (trouble_t){.kind = kind};
    wits_note_trouble(&dossier->breakage, at.doctrine, schedule, index, schedule.values + schedule.tasks[index].values);
    dossier->culprit = index;
    // One that was running stays so until wits_cancel_operations has told its units.
    if (schedule.progress[index].stage == WITS_BOOKING_WAITING)
        end_operation(think, schedule, index, WITS_BOOKING_BROKEN);
}

void wits_cancel_operations(think_t *think, const node_t *node) {
    dossier_at_t at = own_dossier(think);
    for (uint32_t i = first_of(schedule_of(at)); i != NONE; i = task_after(schedule_of(at).tasks, i)) {
        if (schedule_of(at).progress[i].stage != WITS_BOOKING_RUNNING) continue;
        const dossier_t *dossier = dossier_of(at);
        bool is_culprit = dossier->stage == WITS_MISSION_BROKEN && dossier->culprit == i;
        end_operation(think, schedule_of(at), i, is_culprit ? WITS_BOOKING_BROKEN : WITS_BOOKING_CANCELED);
        run_statements(think, node, i, true);
    }
}

// `letter` is of the kind `report`; both are null for the ends that need none. Returns whether it has ended.
static bool check_ends(think_t *think, uint32_t index, const message_t *report, const letter_t *letter) {
    dossier_at_t at = own_dossier(think);
    schedule_t schedule = schedule_of(at);
    const mission_task_t *task = &schedule.tasks[index];
    const tasking_t *operation = operation_of(at.doctrine, task);
    for (uint32_t i = 0; i < operation->ends.count; i++) {
        const operation_end_t *end = &operation->ends.items[i];
        if (end->report != report) continue;
        if (letter && letter->sender != load_wide(end->sender ? evaluate_for(think, end->sender, schedule, index)
                                                              : booked_by(at.doctrine, task, schedule.values)))
            continue;
        if (end->condition && !*evaluate_for(think, end->condition, schedule, index)) continue;
        if (end->is_success)
            end_operation(think, schedule, index, WITS_BOOKING_DONE);
        else
            break_operation(think, index, TROUBLE_FAILED);
        return true;
    }
    return false;
}

// A report that was made before an operation began is about an earlier one.
void wits_hear_of_operation(think_t *think, const letter_t *letter, const void *data) {
    dossier_at_t at = own_dossier(think);
    const dossier_t *dossier = dossier_of(at);
    schedule_t schedule = schedule_of(at);
    for (uint32_t i = 0; dossier && dossier->stage == WITS_MISSION_UNDER_WAY && i < schedule.count; i++) {
        if (schedule.progress[i].stage == WITS_BOOKING_RUNNING && letter->sent_at >= schedule.progress[i].began)
            check_ends(think, i, data, letter);
    }
}

// Nobody, if all that it books are present.
static member_id_t find_lost(dossier_at_t at, schedule_t schedule, const mission_task_t *task) {
    roster_t roster = roster_of(at.doctrine->chain, at.block, at.lane);
    const uint32_t *members = booked_by(at.doctrine, task, schedule.values);
    for (uint32_t i = 0; i < task->unit_count; i++) {
        member_id_t member = load_wide(members + (size_t)i * MEMBER_WORDS);
        const roster_row_t *row = find_member(roster, member);
        if (!row || row->presence != MEMBER_PRESENT) return member;
    }
    return 0;
}

static void watch_operation(think_t *think, uint32_t index) {
    dossier_at_t at = own_dossier(think);
    schedule_t schedule = schedule_of(at);
    const mission_task_t *task = &schedule.tasks[index];
    const task_progress_t *progress = &schedule.progress[index];
    member_id_t lost = find_lost(at, schedule, task);
    if (lost) {
        break_operation(think, index, TROUBLE_LEFT);
        dossier_of(at)->breakage.lost = lost;
    } else if (progress->stage == WITS_BOOKING_RUNNING && !check_ends(think, index, NULL, NULL)) {
        bool awaits = operation_of(at.doctrine, task)->awaits_success;
        if (!is_due(think, progress->began + task->takes + (awaits ? task->grace + 1 : 0))) return;
        if (awaits)
            break_operation(think, index, TROUBLE_LATE);
        else
            end_operation(think, schedule, index, WITS_BOOKING_DONE);
    }
}

// ---- Starting

// What is not over ends later than now, so an operation that can start now waits for nothing.
static const mission_task_t *time_afresh(think_t *think, dossier_at_t at) {
    drafting_t *drafting = wits_drafting_of(think);
    schedule_t schedule = schedule_of(at);
    wits_duration now = think->machine.now;
    if (!drafting || !MAKE_ROOM(drafting, drafting->base.tasks, schedule.count)) return NULL;
    mission_sketch_t sketch = {.tasks = {drafting->base.tasks.items, schedule.count, 0},
                               .values.items = schedule.values};
    for (uint32_t i = 0; i < schedule.count; i++) {
        mission_task_t *task = &sketch.tasks.items[i];
        const task_progress_t *progress = &schedule.progress[i];
        *task = schedule.tasks[i];
        if (!operation_of(at.doctrine, task)) continue;
        if (progress->stage != WITS_BOOKING_WAITING) task->flags |= TASK_BEGUN;
        if (progress->stage == WITS_BOOKING_RUNNING) task->takes -= now - progress->began;
        task->takes = progress->stage == WITS_BOOKING_DONE ? 0 : MAX(task->takes, 1);
    }
    if (!wits_time_sketch(drafting, &sketch, count_in(at, UNIT_ROWS, sizeof(mission_unit_t)), now)) return NULL;
    wits_converge_sketch(drafting, &sketch);
    return sketch.tasks.items;
}

// Returns whether one of them was over at once, so that others may now be due.
static bool start_operations(think_t *think, const node_t *node) {
    dossier_at_t at = own_dossier(think);
    const mission_task_t *timed = time_afresh(think, at);
    bool has_ended_one = false;
    think->out_of_memory |= !timed;
    for (uint32_t i = timed ? 0 : NONE; i != NONE && dossier_of(at)->stage == WITS_MISSION_UNDER_WAY;
         i = task_after(timed, i)) {
        task_progress_t *progress = &schedule_of(at).progress[i];
        if (!operation_of(at.doctrine, &timed[i]) || progress->stage != WITS_BOOKING_WAITING ||
            !is_due(think, timed[i].start))
            continue;
        commit(think);
        *progress = (task_progress_t){WITS_BOOKING_RUNNING, .began = think->machine.now};
        if (run_statements(think, node, i, false))
            watch_operation(think, i);
        else
            break_operation(think, i, TROUBLE_FAILED);
        has_ended_one |= schedule_of(at).progress[i].stage == WITS_BOOKING_DONE;
    }
    return has_ended_one;
}

static bool is_pending(dossier_at_t at, uint32_t index) {
    schedule_t schedule = schedule_of(at);
    return operation_of(at.doctrine, &schedule.tasks[index]) && schedule.progress[index].stage != WITS_BOOKING_DONE;
}

static bool has_work_left(dossier_at_t at) {
    for (uint32_t i = 0; i < schedule_of(at).count; i++) {
        if (is_pending(at, i)) return true;
    }
    return false;
}

// Another ground wakes everybody, so there is nothing to watch.
static void check_ground(think_t *think, dossier_at_t at) {
    dossier_t *dossier = dossier_of(at);
    schedule_t schedule = schedule_of(at);
    if (dossier->stage != WITS_MISSION_UNDER_WAY || dossier->ground == wits_ground_of_plans(at.state) ||
        !has_work_left(at))
        return;
    commit(think);
    dossier->stage = WITS_MISSION_BROKEN;
    dossier->breakage = (trouble_t){.kind = TROUBLE_GROUND};
    wits_note_trouble(&dossier->breakage, at.doctrine, schedule, 0, schedule.values + schedule.tasks->values);
    dossier->culprit = NONE;
}

void wits_carry_out(think_t *think, const node_t *node) {
    dossier_at_t at = own_dossier(think);
    uint32_t count = schedule_of(at).count;
    watch_roster(think, at.doctrine->chain);
    for (uint32_t i = 0; i < count && dossier_of(at)->stage == WITS_MISSION_UNDER_WAY; i++) {
        if (is_pending(at, i)) watch_operation(think, i);
    }
    check_ground(think, at);
    while (dossier_of(at)->stage == WITS_MISSION_UNDER_WAY && start_operations(think, node)) continue;
    if (!has_work_left(at)) dossier_of(at)->stage = WITS_MISSION_DONE;
}
