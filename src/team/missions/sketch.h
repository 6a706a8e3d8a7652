// A partial plan, while it is worked on.
//
// Operations are settled in written order: each is costed, booked and assumed on the board as those before it have left
// it. The first open mission is refined next, unless it waits for an output; then the mission that gives that is, which
// is how a plan grows backward from its objective.
//
// Every value that is worked out is noted. The search keeps only those notes, and gets a plan back by playing them
// again, with no expression run.
#ifndef WITS_TEAM_MISSIONS_SKETCH_H
#define WITS_TEAM_MISSIONS_SKETCH_H

#include "team/missions/dossier.h"

typedef struct mission_sketch_t {
    ARRAY(mission_task_t) tasks;
    words_t values, board;
    wits_duration toll; // the risk of what is decided, less its preference
    uint32_t cursor;    // the first task that is not settled; NONE when the plan is whole
    uint32_t needed;    // the mission to refine next
    uint32_t reach;     // methods chosen and operations settled
} mission_sketch_t;

// One thread's scratch, and its view of the search at hand.
typedef struct drafting_t {
    think_t *think;
    const doctrine_t *doctrine;
    const wits_allocator *allocator;
    const uint32_t *arguments; // of the mission that the tree has called
    float slack;
    bool has_failed; // for want of memory
    bool is_cut;     // a plan has grown too large
    trouble_t *need; // the failure that came furthest

    const uint32_t *board; // that traits are read from
    uint64_t work;
    const uint32_t *playing; // the next note, or null if values are to be worked out
    words_t notes;

    mission_sketch_t base, trial;
    plan_words_t choices, turns;
    words_t path;
    ARRAY(wits_duration) free_at; // by place in the roster
    ARRAY(wits_duration) marks;   // see wits_mark_sketch
    ARRAY(wits_duration) most_preference;
    words_t tape, queue; // of a search that begins and ends in one slice, and so need not be in the agent's rows
} drafting_t;

#define MAKE_ROOM(drafting, array, wanted) \
    (ARRAY_RESERVE((drafting)->allocator, array, wanted) || ((drafting)->has_failed = true, false))

// Null if memory runs out.
drafting_t *wits_drafting_of(think_t *think);
const uint32_t *wits_board_at_hand(think_t *think);
// Fills `found` with the variables of each way to meet the clause, with the locals that are on the board. Returns how
// many ways there are, or NONE for too many. If there is none, `*unmet` is the conjunct to blame. Rows may move.
uint32_t wits_find_choices(drafting_t *drafting, uint32_t *board, const choice_clause_t *clause, plan_words_t *found,
                           uint32_t *unmet);
bool wits_append_words(drafting_t *drafting, words_t *array, const uint32_t *words, uint32_t count);

// ---- Refining (sketch.c). Each is false if the plan cannot go on.

// The board is in place.
bool wits_begin_sketch(drafting_t *drafting, mission_sketch_t *sketch, const tasking_t *mission);
bool wits_copy_sketch(drafting_t *drafting, mission_sketch_t *to, const mission_sketch_t *from);
// Puts the arguments of a task on the board. All the outputs that they need have been given.
void wits_load_arguments(drafting_t *drafting, mission_sketch_t *sketch, uint32_t index);
// Refines the needed mission, and goes on to the next choice. `choice` is a method's number and then its variables; it
// is null when notes are being played.
bool wits_refine_sketch(drafting_t *drafting, mission_sketch_t *sketch, const uint32_t *choice);
// If this is the furthest failure so far, it becomes the search's, and its needs are to be filled in. The task's
// arguments are on the board.
trouble_t *wits_fail_task(drafting_t *drafting, const mission_sketch_t *sketch, uint32_t index, trouble_kind_t kind);

// ---- Times and costs (timing.c)

// Gives each task its earliest start and end, from `from` on. `places` is the size of the roster.
bool wits_time_sketch(drafting_t *drafting, mission_sketch_t *sketch, uint32_t places, wits_duration from);
// Then, for a whole plan: puts off the last operations of each `converge`, so that they end with it.
void wits_converge_sketch(drafting_t *drafting, mission_sketch_t *sketch);
// Of a timed plan. No refinement of it costs less, if there is no slack.
wits_duration wits_cost_of_sketch(const drafting_t *drafting, const mission_sketch_t *sketch);
// Returns a hash of all that is still to be planned, and fills `marks` with the toll and every time that bears on that.
// Of two plans with one hash, one with no higher mark is at least as good, however they go on.
uint64_t wits_mark_sketch(drafting_t *drafting, const mission_sketch_t *sketch);

static inline uint32_t places_on(const mission_sketch_t *sketch) {
    return sketch->board.items[UNITS_AT] - 1;
}

static inline const mission_step_t *step_of(const drafting_t *drafting, const mission_task_t *task) {
    return drafting->doctrine->steps.items[task->step];
}

#endif
