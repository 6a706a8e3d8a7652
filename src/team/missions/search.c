// A* over partial plans: the tape that holds them, the queue, and dropping those that another outdoes.
//
// A plan on the tape is its parent, and the notes of the one refinement that tells them apart.
#include "team/missions/search.h"

#include "team/missions/sketch.h"

enum { BUCKETS = 2048, TASKS_PER_UNIT_OF_WORK = 16 };

// Its marks follow it on the tape, and then its notes.
typedef struct taped_plan_t {
    uint64_t seal; // of its offset, by which a load knows an offset for that of a plan
    uint64_t hash;
    wits_duration cost;
    wits_duration effort; // the sum of the times at which its units are free
    uint32_t parent;      // NONE for the first, which is the mission unrefined
    uint32_t alike;       // the one before it in its bucket, plus one
    uint32_t choices;     // that have been made; UINT32_MAX if it is whole
    uint32_t mark_count;
} taped_plan_t;

enum { PLAN_WORDS = sizeof(taped_plan_t) / 4 };

typedef struct mission_search_t {
    drafting_t *drafting;
    dossier_at_t at;
    dossier_t head; // a copy, as rows move
    bool is_in_rows;
    uint32_t *tape, tape_words;
    uint32_t *buckets, *heap; // the queue is the one and then the other
    uint32_t in_hand;         // the plan that `base` is, or NONE
} mission_search_t;

static const taped_plan_t *plan_at(const mission_search_t *search, uint32_t offset) {
    return (const taped_plan_t *)(search->tape + offset);
}

static const wits_duration *marks_of(const taped_plan_t *plan) {
    return (const wits_duration *)(plan + 1);
}

// ---- Room

static bool grow_scratch(drafting_t *drafting, words_t *array, uint32_t words) {
    if (!MAKE_ROOM(drafting, *array, words)) return false;
    if (words > array->count) memset(array->items + array->count, 0, (words - array->count) * sizeof(uint32_t));
    array->count = words;
    return true;
}

static void find_tables(mission_search_t *search) {
    drafting_t *drafting = search->drafting;
    search->tape = search->is_in_rows ? words_in(search->at, TAPE_ROWS).items : drafting->tape.items;
    search->buckets = search->is_in_rows ? words_in(search->at, QUEUE_ROWS).items : drafting->queue.items;
    search->heap = search->buckets ? search->buckets + BUCKETS : NULL;
}

// For one more plan, of so many words.
static bool make_room(mission_search_t *search, uint32_t words) {
    drafting_t *drafting = search->drafting;
    uint32_t tape = search->tape_words + words, queue = BUCKETS + search->head.queued + 1;
    drafting->has_failed |=
        search->is_in_rows
            ? !wits_size_words(drafting->think, TAPE_ROWS, tape) || !wits_size_words(drafting->think, QUEUE_ROWS, queue)
            : !grow_scratch(drafting, &drafting->tape, tape) || !grow_scratch(drafting, &drafting->queue, queue);
    find_tables(search);
    return !drafting->has_failed;
}

// ---- The queue

// Most choices do not move the end of a mission, so ties are many. Going deepest first finishes one of them, where
// going by age would try them all.
static bool goes_before(const mission_search_t *search, uint32_t first, uint32_t second) {
    const taped_plan_t *a = plan_at(search, first), *b = plan_at(search, second);
    if (a->choices != b->choices && (search->head.is_hurried || a->cost == b->cost)) return a->choices > b->choices;
    if (a->cost != b->cost) return a->cost < b->cost;
    return a->effort != b->effort ? a->effort < b->effort : first < second;
}

static void sift_up(mission_search_t *search, uint32_t at, uint32_t plan) {
    for (; at && goes_before(search, plan, search->heap[(at - 1) / 2]); at = (at - 1) / 2)
        search->heap[at] = search->heap[(at - 1) / 2];
    search->heap[at] = plan;
}

static uint32_t pop(mission_search_t *search) {
    uint32_t *heap = search->heap, top = *heap, count = --search->head.queued, at = 0;
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && goes_before(search, heap[child + 1], heap[child]);
        heap[at] = heap[child];
    }
    sift_up(search, at, heap[count]);
    heap[count] = 0;
    return top;
}

// Whether a plan from `oldest` on, other than the one with these very marks, is at least as good.
static bool is_outdone(const mission_search_t *search, uint64_t hash, const wits_duration *marks, uint32_t count,
                       uint32_t oldest) {
    for (uint32_t link = search->buckets[hash % BUCKETS]; link > oldest; link = plan_at(search, link - 1)->alike) {
        const taped_plan_t *other = plan_at(search, link - 1);
        if (other->hash != hash || other->mark_count != count || marks_of(other) == marks) continue;
        uint32_t i = 0;
        while (i < count && marks_of(other)[i] <= marks[i]) i++;
        if (i == count) return true;
    }
    return false;
}

static void add_plan(mission_search_t *search, taped_plan_t plan) {
    drafting_t *drafting = search->drafting;
    uint32_t offset = search->tape_words;
    uint32_t words = PLAN_WORDS + 2 * plan.mark_count + (uint32_t)align_up(drafting->notes.count, 2);
    if (!make_room(search, words)) return;
    uint32_t *to = search->tape + offset, *bucket = &search->buckets[plan.hash % BUCKETS];
    plan.seal = hash_word(0, offset);
    plan.alike = *bucket;
    *bucket = offset + 1;
    memcpy(to, &plan, sizeof plan);
    copy_bytes(to + PLAN_WORDS, drafting->marks.items, plan.mark_count * sizeof(wits_duration));
    copy_bytes(to + PLAN_WORDS + 2 * (size_t)plan.mark_count, drafting->notes.items,
               drafting->notes.count * sizeof *to);
    search->tape_words += words;
    if (search->is_in_rows) search->head.digest = wits_digest_words(search->head.digest, to, words);
    if (plan.choices == UINT32_MAX) search->head.best = offset;
    sift_up(search, search->head.queued++, offset);
}

// ---- Expanding

static bool begin_again(mission_search_t *search) {
    drafting_t *drafting = search->drafting;
    rows_t board = words_in(search->at, BOARD_ROWS);
    drafting->base.board.count = 0;
    search->in_hand = 0;
    return wits_append_words(drafting, &drafting->base.board, board.items, board.count) &&
           wits_begin_sketch(drafting, &drafting->base, drafting->doctrine->taskings.items[search->head.mission]);
}

// Makes `base` this plan, by playing the notes of all its forebears that it does not have yet.
static bool take_in_hand(mission_search_t *search, uint32_t offset) {
    drafting_t *drafting = search->drafting;
    words_t *path = &drafting->path;
    path->count = 0;
    uint32_t from = offset;
    for (; from && from != search->in_hand; from = plan_at(search, from)->parent) {
        if (!wits_append_words(drafting, path, &from, 1)) return false;
    }
    bool is_fine = from == search->in_hand || begin_again(search);
    while (is_fine && path->count) {
        const taped_plan_t *plan = plan_at(search, path->items[--path->count]);
        drafting->playing = (const uint32_t *)(marks_of(plan) + plan->mark_count);
        is_fine = wits_refine_sketch(drafting, &drafting->base, NULL);
    }
    drafting->playing = NULL;
    search->in_hand = offset;
    return is_fine;
}

static void try_choice(mission_search_t *search, const uint32_t *choice) {
    drafting_t *drafting = search->drafting;
    mission_sketch_t *trial = &drafting->trial;
    drafting->notes.count = 0;
    search->head.generated++;
    drafting->work += 1 + drafting->base.tasks.count / TASKS_PER_UNIT_OF_WORK;
    bool goes_on = wits_copy_sketch(drafting, trial, &drafting->base) && wits_refine_sketch(drafting, trial, choice);
    find_tables(search);
    if (!goes_on || !wits_time_sketch(drafting, trial, places_on(trial), 0)) return;
    taped_plan_t plan = {.cost = wits_cost_of_sketch(drafting, trial),
                         .parent = search->in_hand,
                         .choices = trial->cursor == NONE ? UINT32_MAX : plan_at(search, search->in_hand)->choices + 1};
    for (uint32_t i = 0; i < drafting->free_at.count; i++)
        plan.effort = add_durations(plan.effort, drafting->free_at.items[i]);
    const taped_plan_t *best = search->head.best == NONE ? NULL : plan_at(search, search->head.best);
    if (best &&
        (plan.cost != best->cost ? plan.cost > best->cost : trial->cursor != NONE || plan.effort >= best->effort))
        return;
    if (trial->cursor != NONE) {
        plan.hash = wits_mark_sketch(drafting, trial);
        plan.mark_count = drafting->marks.count;
        if (drafting->has_failed || is_outdone(search, plan.hash, drafting->marks.items, plan.mark_count, 0)) return;
    }
    add_plan(search, plan);
}

static void expand(mission_search_t *search) {
    drafting_t *drafting = search->drafting;
    mission_sketch_t *base = &drafting->base;
    const tasking_t *mission = step_of(drafting, &base->tasks.items[base->needed])->callee;
    uint32_t choice[1 + MAX_LOCAL_WORDS], needs[MAX_METHODS] = {0};
    bool has_choice = false;
    search->head.expanded++;
    wits_load_arguments(drafting, base, base->needed);
    for (*choice = 0; *choice < mission->methods.count; ++*choice) {
        const choice_clause_t *clause = &mission->methods.items[*choice].choice;
        uint32_t count = wits_find_choices(drafting, base->board.items, clause, &drafting->choices, &needs[*choice]);
        find_tables(search);
        has_choice |= count != 0;
        if (count == NONE) wits_fail_task(drafting, base, base->needed, TROUBLE_TOO_LARGE);
        for (uint32_t i = 0; count != NONE && i < count && search->tape_words < MAX_TAPE_WORDS; i++) {
            if (clause->words)
                copy_words(choice + 1, drafting->choices.items + (size_t)i * clause->words, clause->words);
            try_choice(search, choice);
        }
    }
    trouble_t *need = has_choice ? NULL : wits_fail_task(drafting, base, base->needed, TROUBLE_UNMET);
    if (need) memcpy(need->needs, needs, sizeof needs);
}

// ---- Ending

static bool keep_words(think_t *think, mission_table_t table, const void *from, size_t bytes) {
    uint32_t *to = wits_size_words(think, table, bytes / sizeof *to);
    if (to && from) memcpy(to, from, bytes);
    return to;
}

static void adopt_plan(mission_search_t *search, uint32_t offset) {
    drafting_t *drafting = search->drafting;
    mission_sketch_t *plan = &drafting->base;
    if (!take_in_hand(search, offset) || !wits_time_sketch(drafting, plan, places_on(plan), 0)) return;
    wits_converge_sketch(drafting, plan);
    search->head.stage = WITS_MISSION_UNDER_WAY;
    search->head.cost = plan_at(search, offset)->cost;
    search->head.duration = plan->tasks.items->end;
    drafting->has_failed |=
        !keep_words(drafting->think, TASK_ROWS, plan->tasks.items, plan->tasks.count * sizeof(mission_task_t)) ||
        !keep_words(drafting->think, VALUE_ROWS, plan->values.items, plan->values.count * sizeof(uint32_t)) ||
        !keep_words(drafting->think, PROGRESS_ROWS, NULL, plan->tasks.count * sizeof(task_progress_t));
}

static void take_turn(mission_search_t *search) {
    dossier_t *head = &search->head;
    uint32_t share =
        (uint32_t)MAX(head->generated / MAX(head->most_plans, 1), search->tape_words / (MAX_TAPE_WORDS / 2));
    if (share && !head->is_hurried) {
        head->is_hurried = true;
        for (uint32_t i = 0; i < head->queued; i++) sift_up(search, i, search->heap[i]);
    }
    bool is_spent = search->tape_words >= MAX_TAPE_WORDS || head->generated >= head->most_plans + DEFAULT_PLANS;
    if (head->best == NONE && (is_spent || !head->queued)) {
        head->surrender = is_spent ? SURRENDER_PLANS : SURRENDER_NONE;
        head->stage = is_spent || head->is_cut ? WITS_MISSION_GAVE_UP : WITS_MISSION_NO_PLAN;
        return;
    }
    uint32_t offset = head->queued ? pop(search) : head->best;
    const taped_plan_t *plan = plan_at(search, offset);
    search->drafting->work++;
    if (plan->choices == UINT32_MAX)
        adopt_plan(search, offset);
    else if (!is_outdone(search, plan->hash, marks_of(plan), plan->mark_count, offset + 1) &&
             take_in_hand(search, offset))
        expand(search);
    head->is_cut |= search->drafting->is_cut;
}

bool wits_go_on_searching(think_t *think, const uint32_t *arguments, uint32_t quota, uint32_t *work) {
    drafting_t *drafting = wits_drafting_of(think);
    if (!drafting) return false;
    const doctrine_t *doctrine = drafting->doctrine;
    dossier_at_t at = dossier_at(think->state, think->index);
    mission_search_t search = {drafting, at, *dossier_of(at), .tape_words = words_in(at, TAPE_ROWS).count};
    search.is_in_rows = search.tape_words || quota != UINT32_MAX;
    drafting->arguments = arguments;
    drafting->need = &search.head.need;
    drafting->slack = float_from_bits(search.head.slack) > 0 ? float_from_bits(search.head.slack) : 0;
    drafting->tape.count = drafting->queue.count = drafting->notes.count = 0;
    find_tables(&search);
    if (MAKE_ROOM(drafting, drafting->most_preference, doctrine->taskings.count) && begin_again(&search)) {
        wits_bound_preferences(doctrine, places_on(&drafting->base), drafting->most_preference.items);
        if (!search.tape_words) add_plan(&search, (taped_plan_t){.parent = NONE});
    }
    while (!drafting->has_failed && search.head.stage == WITS_MISSION_PLANNING &&
           (drafting->work < quota || !search.is_in_rows))
        take_turn(&search);
    *work = (uint32_t)MIN(drafting->work, UINT32_MAX);
    think->out_of_memory |= drafting->has_failed;
    if (drafting->has_failed) return false;
    if (search.head.stage != WITS_MISSION_PLANNING) {
        wits_clear_dossier(at, BOARD_ROWS, QUEUE_ROWS);
        search.head.digest = wits_digest_dossier(at);
    }
    *dossier_of(at) = search.head;
    return true;
}

// ---- After a load

static bool is_plan(rows_t tape, uint32_t offset) {
    return offset % 2 == 0 && offset < tape.count && tape.count - offset >= PLAN_WORDS &&
           load_wide((const uint32_t *)tape.items + offset) == hash_word(0, offset);
}

bool wits_is_sound_search(dossier_at_t at) {
    const dossier_t *head = dossier_of(at);
    rows_t tape = words_in(at, TAPE_ROWS), queue = words_in(at, QUEUE_ROWS);
    const uint32_t *words = queue.items;
    if (!words_in(at, BOARD_ROWS).count || head->most_plans > MAX_PLANS) return false;
    if (!tape.count) return !queue.count && !head->queued && head->best == NONE;
    if (queue.count < (uint64_t)BUCKETS + head->queued) return false;
    if (head->best != NONE && (!is_plan(tape, head->best) ||
                               ((const taped_plan_t *)((uint32_t *)tape.items + head->best))->choices != UINT32_MAX))
        return false;
    for (uint32_t i = 0; i < BUCKETS + head->queued; i++) {
        if (i < BUCKETS ? words[i] && !is_plan(tape, words[i] - 1) : !is_plan(tape, words[i])) return false;
    }
    return true;
}
