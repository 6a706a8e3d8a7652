// Refining a partial plan: laying out a method's steps, passing outputs on, and settling operations.
#include "team/missions/sketch.h"

// ---- Values

static const uint32_t *noted(drafting_t *drafting, const uint32_t *words, uint32_t count) {
    if (!drafting->playing) {
        wits_append_words(drafting, &drafting->notes, words, count);
        return words;
    }
    drafting->playing += count;
    return drafting->playing - count;
}

static const uint32_t *value_of(drafting_t *drafting, mission_sketch_t *sketch, const code_t *code) {
    if (code->constant) return code->constant;
    return noted(drafting, drafting->playing ? NULL : run_on(drafting->think, code, sketch->board.items),
                 code->type->words);
}

static wits_duration duration_of(drafting_t *drafting, mission_sketch_t *sketch, const code_t *code) {
    wits_duration duration = code ? (wits_duration)load_wide(value_of(drafting, sketch, code)) : 0;
    return CLAMP(duration, 0, FOREVER);
}

static wits_duration risk_of(drafting_t *drafting, mission_sketch_t *sketch, const code_t *code) {
    return code ? cost_of_points(*value_of(drafting, sketch, code)) : 0;
}

// ---- Scopes and links

static uint32_t *frame_in(const mission_sketch_t *sketch, uint32_t scope) {
    return sketch->values.items + sketch->tasks.items[scope].values;
}

// A turn has the method of the mission that it is in.
static const mission_method_t *method_of(const drafting_t *drafting, const mission_sketch_t *sketch, uint32_t scope) {
    const mission_task_t *task = &sketch->tasks.items[scope];
    while (!step_of(drafting, task)->callee) task = &sketch->tasks.items[task->scope];
    return &step_of(drafting, task)->callee->methods.items[task->method];
}

// A frame counts from its first child, so that it does not depend on what else is in the plan.
static uint32_t find_labeled(const mission_sketch_t *sketch, uint32_t scope, step_label_t label) {
    for (uint32_t i = 0; i < label.hops; i++) scope = sketch->tasks.items[scope].scope;
    return sketch->tasks.items[scope].first + frame_in(sketch, scope)[label.place];
}

// One whose output has not been given, or null.
static const data_link_t *open_link(const mission_sketch_t *sketch, const mission_step_t *step, uint32_t scope) {
    for (uint32_t i = 0; i < step->links.count; i++) {
        const data_link_t *link = &step->links.items[i];
        if (!(sketch->tasks.items[find_labeled(sketch, scope, link->label)].known >> link->output & 1)) return link;
    }
    return NULL;
}

static void load_scope(const drafting_t *drafting, mission_sketch_t *sketch, uint32_t scope) {
    copy_bytes(sketch->board.items, frame_in(sketch, scope),
               method_of(drafting, sketch, scope)->words * sizeof(uint32_t));
}

static const uint32_t *terms_of(drafting_t *drafting, mission_sketch_t *sketch, const mission_step_t *step,
                                uint32_t scope) {
    if (!drafting->playing) load_scope(drafting, sketch, scope);
    for (uint32_t i = 0; !drafting->playing && i < step->links.count; i++) {
        const data_link_t *link = &step->links.items[i];
        const mission_output_t *output = &link->provider->callee->outputs.items[link->output];
        copy_words(sketch->board.items + link->place,
                   frame_in(sketch, find_labeled(sketch, scope, link->label)) + output->place, output->type->words);
    }
    return value_of(drafting, sketch, step->code);
}

void wits_load_arguments(drafting_t *drafting, mission_sketch_t *sketch, uint32_t index) {
    const mission_task_t *task = &sketch->tasks.items[index];
    const mission_step_t *step = step_of(drafting, task);
    drafting->board = sketch->board.items;
    const uint32_t *words = index ? terms_of(drafting, sketch, step, task->scope) : drafting->arguments;
    copy_words(sketch->board.items, words, step->callee->argument_words);
}

// An output of one mission may be all that an output of the mission above it was waiting for.
static void give_outputs(drafting_t *drafting, mission_sketch_t *sketch, uint32_t scope) {
    for (; scope != NONE; scope = sketch->tasks.items[scope].scope) {
        mission_task_t *task = &sketch->tasks.items[scope];
        const tasking_t *mission = step_of(drafting, task)->callee;
        for (uint32_t i = 0; mission && i < mission->outputs.count; i++) {
            const mission_step_t *give = mission->methods.items[task->method].gives[i];
            const mission_output_t *output = &mission->outputs.items[i];
            if (task->known >> i & 1 || open_link(sketch, give, scope)) continue;
            copy_words(frame_in(sketch, scope) + output->place, terms_of(drafting, sketch, give, scope),
                       output->type->words);
            task->known |= (uint16_t)(1u << i);
        }
    }
}

// The task itself, or the mission that must be refined before it can have its arguments. Links have no rings.
static uint32_t find_needed(const drafting_t *drafting, const mission_sketch_t *sketch, uint32_t index) {
    const mission_task_t *task = &sketch->tasks.items[index];
    const mission_step_t *step = step_of(drafting, task);
    uint32_t scope = task->scope;
    for (const data_link_t *link; (link = open_link(sketch, step, scope)) != NULL;) {
        index = find_labeled(sketch, scope, link->label);
        task = &sketch->tasks.items[index];
        step = task->method == NONE ? link->provider : method_of(drafting, sketch, index)->gives[link->output];
        scope = task->method == NONE ? task->scope : index;
    }
    return index;
}

// ---- Laying out

trouble_t *wits_fail_task(drafting_t *drafting, const mission_sketch_t *sketch, uint32_t index, trouble_kind_t kind) {
    trouble_t *need = drafting->need;
    uint32_t reach = kind == TROUBLE_TOO_LARGE ? UINT32_MAX : sketch->reach + 1;
    drafting->is_cut |= kind == TROUBLE_TOO_LARGE;
    if (reach <= need->reach) return NULL;
    *need = (trouble_t){kind, .reach = reach};
    wits_note_trouble(need, drafting->doctrine, (schedule_t){sketch->tasks.items, .values = sketch->values.items},
                      index, sketch->board.items);
    return need;
}

// Where the next task goes.
typedef struct task_slot_t {
    uint32_t parent, last, scope;
} task_slot_t;

static uint32_t add_task(drafting_t *drafting, mission_sketch_t *sketch, const mission_step_t *step,
                         task_slot_t *slot) {
    uint32_t index = sketch->tasks.count, depth = index ? sketch->tasks.items[slot->parent].depth + 1u : 0;
    if (index == MAX_PLAN_TASKS || depth == MAX_DEPTH || !MAKE_ROOM(drafting, sketch->tasks, index + 1)) return NONE;
    mission_task_t *tasks = sketch->tasks.items;
    tasks[sketch->tasks.count++] =
        (mission_task_t){step->index, NONE, slot->parent, NONE, NONE, slot->scope, NONE, .depth = (uint16_t)depth};
    if (!index) return index;
    *(slot->last == NONE ? &tasks[slot->parent].first : &tasks[slot->last].next) = index;
    slot->last = index;
    if (step->label_place != NONE) frame_in(sketch, slot->scope)[step->label_place] = index - tasks[slot->scope].first;
    if (step->after.place != NONE) tasks[index].after = find_labeled(sketch, slot->scope, step->after);
    return index;
}

static bool keep_locals(drafting_t *drafting, mission_sketch_t *sketch, uint32_t index, uint32_t words) {
    sketch->tasks.items[index].values = sketch->values.count;
    return wits_append_words(drafting, &sketch->values, sketch->board.items, words);
}

static bool lay_out(drafting_t *drafting, mission_sketch_t *sketch, const mission_step_t *block, task_slot_t slot);

// The bindings are read from the notes, as a loop inside this one needs `turns`.
static bool lay_out_turns(drafting_t *drafting, mission_sketch_t *sketch, const mission_step_t *step,
                          task_slot_t slot) {
    const choice_clause_t *each = &step->each;
    uint32_t count = 0, unmet;
    if (!drafting->playing) {
        load_scope(drafting, sketch, slot.scope);
        count = wits_find_choices(drafting, sketch->board.items, each, &drafting->turns, &unmet);
    }
    count = *noted(drafting, &count, 1);
    const uint32_t *played = drafting->playing;
    uint32_t first = drafting->notes.count;
    if (count != NONE) noted(drafting, drafting->turns.items, count * each->words);
    for (uint32_t i = 0; count != NONE && i < count && !drafting->has_failed; i++) {
        uint32_t turn = add_task(drafting, sketch, step->first, &slot);
        load_scope(drafting, sketch, slot.scope);
        copy_words(sketch->board.items + each->place,
                   (played ? played : drafting->notes.items + first) + (size_t)i * each->words, each->words);
        if (turn == NONE || !keep_locals(drafting, sketch, turn, method_of(drafting, sketch, slot.scope)->words) ||
            !lay_out(drafting, sketch, step->first, (task_slot_t){turn, NONE, turn}))
            return false;
    }
    return count != NONE;
}

static bool lay_out(drafting_t *drafting, mission_sketch_t *sketch, const mission_step_t *block, task_slot_t slot) {
    for (const mission_step_t *step = block->first; step; step = step->next) {
        if (step->role == STEP_GIVE) continue;
        task_slot_t inside = {add_task(drafting, sketch, step, &slot), NONE, slot.scope};
        if (inside.parent == NONE ||
            !(step->role == STEP_EACH ? lay_out_turns : lay_out)(drafting, sketch, step, inside))
            return false;
    }
    return true;
}

// ---- Settling

static bool refuse(drafting_t *drafting, const mission_sketch_t *sketch, uint32_t text) {
    trouble_t *need = wits_fail_task(drafting, sketch, sketch->cursor, TROUBLE_UNMET);
    if (need) need->needs[0] = text;
    return false;
}

static bool book(drafting_t *drafting, mission_sketch_t *sketch, const code_t *units) {
    mission_task_t *task = &sketch->tasks.items[sketch->cursor];
    const uint32_t *members = value_of(drafting, sketch, units);
    for (uint32_t at = 0; at < units->type->words; at += MEMBER_WORDS) {
        if (!unit_of(drafting->doctrine, sketch->board.items, load_wide(members + at)))
            return refuse(drafting, sketch, NEEDS_MEMBER);
        uint32_t same = 0;
        while (load_wide(members + same) != load_wide(members + at)) same += MEMBER_WORDS;
        if (same < at) continue;
        if (!wits_append_words(drafting, &sketch->values, members + at, MEMBER_WORDS)) return false;
        task->unit_count++;
    }
    return true;
}

static bool settle(drafting_t *drafting, mission_sketch_t *sketch, const tasking_t *operation) {
    const doctrine_t *doctrine = drafting->doctrine;
    mission_task_t *task = &sketch->tasks.items[sketch->cursor];
    uint32_t *board = sketch->board.items;
    wits_load_arguments(drafting, sketch, sketch->cursor);
    if (!keep_locals(drafting, sketch, sketch->cursor, operation->argument_words)) return false;
    if (operation->units && !book(drafting, sketch, operation->units)) return false;
    for (uint32_t i = 0; !drafting->playing && i < operation->requirements.count; i++) {
        const requirement_t *need = &operation->requirements.items[i];
        if (!*run_on(drafting->think, need->code, board)) return refuse(drafting, sketch, need->text);
    }
    task->takes = duration_of(drafting, sketch, operation->takes);
    if (task->takes == FOREVER) return refuse(drafting, sketch, NEEDS_WAY);
    task->risk = risk_of(drafting, sketch, operation->risk);
    task->grace =
        operation->grace ? duration_of(drafting, sketch, operation->grace) : task->takes / 2 + 5 * WITS_SECOND;
    for (uint32_t i = 0; i < operation->assumptions.count; i++) {
        const assumption_t *assumption = &operation->assumptions.items[i];
        const uint32_t *pair = value_of(drafting, sketch, assumption->code);
        uint32_t unit = unit_of(doctrine, board, load_wide(pair));
        if (!unit) return refuse(drafting, sketch, NEEDS_MEMBER);
        copy_words(board + unit_offset(doctrine, unit) + assumption->offset, pair + MEMBER_WORDS,
                   assumption->code->type->words - MEMBER_WORDS);
    }
    sketch->toll += task->risk;
    sketch->reach++;
    return true;
}

static void move_on(mission_sketch_t *sketch) {
    mission_task_t *tasks = sketch->tasks.items;
    uint32_t at = sketch->cursor, next = tasks[at].first;
    for (; next == NONE && at != NONE; at = tasks[at].parent) {
        tasks[at].flags = TASK_SETTLED;
        next = tasks[at].next;
    }
    sketch->cursor = next;
    if (next != NONE) tasks[next].flags |= TASK_ON_PATH;
}

// ---- Bounding

static uint64_t members_named(const tasking_t *callee, const uint32_t *arguments) {
    uint64_t named = 0;
    for (uint32_t i = 0; i < callee->signature.count; i++) {
        const type_t *type = callee->signature.parameters[i].type;
        if (type == MEMBER_TYPE) named |= UINT64_C(1) << *arguments % 64;
        arguments += type->words;
    }
    return named ? named : UINT64_MAX;
}

// A bound that reads what operations assume is put off while an earlier open task names one of the same members. One
// that names none may use any.
static void bound_task(drafting_t *drafting, mission_sketch_t *sketch, uint32_t index, uint64_t earlier) {
    mission_task_t *task = &sketch->tasks.items[index];
    const mission_step_t *step = step_of(drafting, task);
    const tasking_t *callee = step->callee;
    bool is_unsteady = (step->traits | callee->least_traits) & drafting->doctrine->assumed;
    bool is_named = task->flags & TASK_NAMED;
    if (is_named ? is_unsteady && task->named & earlier : open_link(sketch, step, task->scope) != NULL) return;
    wits_load_arguments(drafting, sketch, index);
    task->named = members_named(callee, sketch->board.items);
    task->flags |= TASK_NAMED;
    if (is_unsteady && task->named & earlier) return;
    task->flags |= TASK_BOUNDED;
    if (is_unsteady && callee->is_least_exact) return; // nobody has promised that it will not fall
    double stretch = 1 + (double)drafting->slack;
    task->takes = (wits_duration)MIN((double)duration_of(drafting, sketch, callee->least) * stretch, (double)FOREVER);
    task->risk = risk_of(drafting, sketch, callee->least_risk);
}

static void bound_open_tasks(drafting_t *drafting, mission_sketch_t *sketch) {
    uint64_t earlier = 0;
    for (uint32_t index = sketch->cursor; index != NONE; index = task_after(sketch->tasks.items, index)) {
        const mission_task_t *task = &sketch->tasks.items[index];
        if (!step_of(drafting, task)->callee || task->method != NONE) continue;
        if (!(task->flags & TASK_BOUNDED)) bound_task(drafting, sketch, index, earlier);
        earlier |= task->flags & TASK_NAMED ? task->named : UINT64_MAX;
    }
}

// ---- Choosing

static bool go_to_choice(drafting_t *drafting, mission_sketch_t *sketch) {
    for (; sketch->cursor != NONE; move_on(sketch)) {
        const mission_task_t *task = &sketch->tasks.items[sketch->cursor];
        const tasking_t *callee = step_of(drafting, task)->callee;
        if (!callee || task->method != NONE) continue;
        sketch->needed = find_needed(drafting, sketch, sketch->cursor);
        if (sketch->needed != sketch->cursor || !callee->is_operation) break;
        if (!settle(drafting, sketch, callee)) return false;
    }
    bound_open_tasks(drafting, sketch);
    return !drafting->has_failed;
}

bool wits_begin_sketch(drafting_t *drafting, mission_sketch_t *sketch, const tasking_t *mission) {
    sketch->tasks.count = sketch->values.count = 0;
    sketch->toll = sketch->cursor = sketch->needed = sketch->reach = 0;
    if (add_task(drafting, sketch, mission->entry, &(task_slot_t){NONE, NONE, NONE}) == NONE) return false;
    sketch->tasks.items->flags = TASK_ON_PATH;
    return true;
}

bool wits_refine_sketch(drafting_t *drafting, mission_sketch_t *sketch, const uint32_t *choice) {
    uint32_t index = sketch->needed, *board = sketch->board.items;
    mission_task_t *task = &sketch->tasks.items[index];
    const tasking_t *mission = step_of(drafting, task)->callee;
    task->method = *noted(drafting, choice, 1);
    const mission_method_t *method = &mission->methods.items[task->method];
    wits_load_arguments(drafting, sketch, index);
    memset(board + mission->argument_words, 0, (method->words - mission->argument_words) * sizeof *board);
    copy_words(board + method->choice.place, noted(drafting, choice ? choice + 1 : NULL, method->choice.words),
               method->choice.words);
    sketch->toll += risk_of(drafting, sketch, method->risk) - method->preference;
    sketch->reach++;
    if (!keep_locals(drafting, sketch, index, method->words)) return false;
    if (!lay_out(drafting, sketch, method->body, (task_slot_t){index, NONE, index})) {
        load_scope(drafting, sketch, index);
        wits_fail_task(drafting, sketch, index, TROUBLE_TOO_LARGE);
        return false;
    }
    give_outputs(drafting, sketch, index);
    return go_to_choice(drafting, sketch);
}
