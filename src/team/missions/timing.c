// When a plan's tasks start and end, what it costs, and what makes one plan as good as another.
//
// A task starts when the one before it, its `after` and its units allow. Units are booked in written order, so a task
// that is refined later can only make others later: what is worked out for a partial plan is a lower bound.
#include "team/missions/sketch.h"

static step_order_t order_in(const drafting_t *drafting, const mission_task_t *task) {
    const mission_step_t *step = step_of(drafting, task);
    return step->callee && task->method != NONE ? step->callee->methods.items[task->method].body->order : step->order;
}

// A member's first word is its place in the roster.
static wits_duration *time_of_unit(const drafting_t *drafting, const mission_sketch_t *sketch,
                                   const mission_task_t *task, uint32_t unit) {
    return &drafting->free_at
                .items[booked_by(drafting->doctrine, task, sketch->values.items)[(size_t)unit * MEMBER_WORDS]];
}

// ---- Forward

static wits_duration time_task(drafting_t *drafting, mission_sketch_t *sketch, mission_task_t *task,
                               wits_duration ready) {
    mission_task_t *tasks = sketch->tasks.items;
    if (task->after != NONE) ready = MAX(ready, tasks[task->after].end);
    for (uint32_t i = 0; i < task->unit_count; i++) ready = MAX(ready, *time_of_unit(drafting, sketch, task, i));
    wits_duration end = ready;
    bool is_in_turn = task->first == NONE || order_in(drafting, task) == IN_TURN;
    for (uint32_t child = task->first; child != NONE; child = tasks[child].next) {
        wits_duration child_end = time_task(drafting, sketch, &tasks[child], is_in_turn ? end : ready);
        end = MAX(end, child_end);
    }
    // A mission's bound still holds while any of it is open.
    if (task->method == NONE || !(task->flags & TASK_SETTLED)) end = MAX(end, add_durations(ready, task->takes));
    for (uint32_t i = 0; i < task->unit_count; i++) *time_of_unit(drafting, sketch, task, i) = end;
    task->start = ready;
    return task->end = end;
}

bool wits_time_sketch(drafting_t *drafting, mission_sketch_t *sketch, uint32_t places, wits_duration from) {
    if (!MAKE_ROOM(drafting, drafting->free_at, places + 1)) return false;
    drafting->free_at.count = places;
    for (uint32_t i = 0; i < places; i++) drafting->free_at.items[i] = from;
    time_task(drafting, sketch, sketch->tasks.items, from);
    return true;
}

wits_duration wits_cost_of_sketch(const drafting_t *drafting, const mission_sketch_t *sketch) {
    const mission_task_t *tasks = sketch->tasks.items;
    wits_duration cost = tasks->end + sketch->toll;
    for (uint32_t index = sketch->cursor; index != NONE; index = task_after(tasks, index)) {
        const tasking_t *callee = step_of(drafting, &tasks[index])->callee;
        if (callee && tasks[index].method == NONE)
            cost += tasks[index].risk - drafting->most_preference.items[callee->index];
    }
    return cost;
}

// ---- Converging

// The start of the next operation that books one of this one's units.
static wits_duration next_booking(const drafting_t *drafting, const mission_sketch_t *sketch, uint32_t index) {
    const mission_task_t *tasks = sketch->tasks.items, *own = &tasks[index];
    wits_duration start = INT64_MAX;
    while ((index = task_after(tasks, index)) != NONE) {
        for (uint32_t pair = 0; pair < (uint32_t)own->unit_count * tasks[index].unit_count; pair++) {
            if (time_of_unit(drafting, sketch, own, pair % own->unit_count) ==
                time_of_unit(drafting, sketch, &tasks[index], pair / own->unit_count))
                start = MIN(start, tasks[index].start);
        }
    }
    return start;
}

// `goal` is when the task should end, if nothing follows it in a `converge`; otherwise zero.
static void converge(const drafting_t *drafting, mission_sketch_t *sketch, uint32_t index, wits_duration goal) {
    mission_task_t *tasks = sketch->tasks.items, *task = &tasks[index];
    step_order_t order = order_in(drafting, task);
    if (step_of(drafting, task)->is_awaited) goal = 0;
    if (order == CONVERGING) goal = MAX(goal, task->end);
    if (goal > task->end && operation_of(drafting->doctrine, task) && !(task->flags & TASK_BEGUN)) {
        wits_duration next = next_booking(drafting, sketch, index);
        task->end = MIN(goal, next);
        task->start = task->end - task->takes;
    }
    uint32_t last = task->first;
    for (uint32_t child = task->first; child != NONE; child = tasks[child].next) {
        // What has no operation in it, such as a method with nothing to do, holds nothing back.
        if (tasks[child].flags & TASK_HAS_WORK) last = child;
    }
    for (uint32_t child = task->first; child != NONE; child = tasks[child].next)
        converge(drafting, sketch, child, order != IN_TURN || child == last ? goal : 0);
}

void wits_converge_sketch(drafting_t *drafting, mission_sketch_t *sketch) {
    mission_task_t *tasks = sketch->tasks.items;
    for (uint32_t index = sketch->tasks.count; --index;) {
        if (tasks[index].flags & TASK_HAS_WORK || operation_of(drafting->doctrine, &tasks[index])) {
            tasks[index].flags |= TASK_HAS_WORK;
            tasks[tasks[index].parent].flags |= TASK_HAS_WORK;
        }
    }
    converge(drafting, sketch, 0, 0);
}

// ---- Comparing

static uint64_t hash_words(uint64_t hash, const uint32_t *words, uint32_t count) {
    hash = wits_digest_words(hash, words, count & ~1u);
    return count & 1 ? hash_word(hash, words[count - 1]) : hash;
}

// Its frame is all that its steps can read, but for outputs and the board.
static uint64_t hash_open_task(const drafting_t *drafting, const mission_sketch_t *sketch, const mission_task_t *task,
                               uint64_t hash) {
    hash = hash_word(hash, (uint64_t)task->step << 32 | (uint32_t)task->depth << 16 | (task->method & 0xFFFF));
    if (task->method == NONE && step_of(drafting, task)->role != STEP_TURN) return hash;
    const mission_task_t *owner = task;
    while (owner->method == NONE) owner = &sketch->tasks.items[owner->scope];
    return hash_words(hash_word(hash, task->known), sketch->values.items + task->values,
                      step_of(drafting, owner)->callee->methods.items[owner->method].words);
}

static uint64_t hash_assumptions(const doctrine_t *doctrine, const mission_sketch_t *sketch, uint64_t hash) {
    for (uint32_t i = 0; i < doctrine->traits.count; i++) {
        const unit_trait_t *trait = doctrine->traits.items[i];
        for (uint32_t unit = 1; trait->is_assumed && unit <= places_on(sketch); unit++)
            hash = hash_words(hash, sketch->board.items + unit_offset(doctrine, unit) + trait->offset,
                              trait->code->type->words);
    }
    return hash;
}

static wits_duration end_of_settled_children(const mission_task_t *tasks, const mission_task_t *task) {
    wits_duration end = task->start;
    for (uint32_t child = task->first; child != NONE && tasks[child].flags & TASK_SETTLED; child = tasks[child].next)
        end = MAX(end, tasks[child].end);
    return end;
}

uint64_t wits_mark_sketch(drafting_t *drafting, const mission_sketch_t *sketch) {
    const mission_task_t *tasks = sketch->tasks.items;
    uint32_t count = 0;
    if (!MAKE_ROOM(drafting, drafting->marks, 1 + drafting->free_at.count + 2 * sketch->tasks.count)) return 0;
    wits_duration *marks = drafting->marks.items,
                  floor = sketch->cursor == NONE ? tasks->end : tasks[sketch->cursor].start;
    uint64_t hash = sketch->cursor == NONE ? 0 : hash_assumptions(drafting->doctrine, sketch, 0);
    for (uint32_t index = 0; index != NONE; index = task_after(tasks, index)) {
        const mission_task_t *task = &tasks[index];
        const mission_step_t *step = step_of(drafting, task);
        if (!(task->flags & TASK_SETTLED)) {
            hash = hash_open_task(drafting, sketch, task, hash);
            if (task->flags & TASK_ON_PATH) marks[count++] = end_of_settled_children(tasks, task);
            // Whatever is still open in it can start no sooner.
            if (task->flags & TASK_ON_PATH && task->first != NONE && order_in(drafting, task) != IN_TURN) {
                marks[count++] = task->start;
                floor = MIN(floor, task->start);
            }
        } else if (!index || (step->label_place != NONE && tasks[task->scope].flags & TASK_ON_PATH)) {
            if (!index || step->is_awaited) marks[count++] = task->end;
            if (index && task->known)
                hash = hash_words(hash, sketch->values.items + task->values + step->callee->argument_words,
                                  step->callee->output_words);
        }
    }
    for (uint32_t i = 0; i < drafting->free_at.count; i++) marks[count++] = MAX(drafting->free_at.items[i], floor);
    marks[count++] = sketch->toll;
    drafting->marks.count = count;
    return hash_word(hash, count);
}
