// Matching a precondition: its bindings, one after another, within a quota of work.
//
// All that a match knows is in words at the top of the matcher's stack, with no pointers. They can be copied away and
// put back at any offset, and the match goes on, provided that the facts are as they were.
#ifndef WITS_PLAN_MATCH_H
#define WITS_PLAN_MATCH_H

#include "plan/domain.h"

typedef enum plan_result_t {
    PLAN_NONE,     // no binding or plan, or no more
    PLAN_FOUND,    // ask again for the next
    PLAN_PAUSED,   // the quota is used up: ask again to go on
    PLAN_TOO_DEEP, // searches only. After this and those below, only begin again.
    PLAN_STOPPED,  // the host set `stopped`
    PLAN_NO_MEMORY,
} plan_result_t;

typedef struct matcher_t matcher_t;

// These get the `id` and `data` of the conjunct or subtask. They may use the facts, add to `work` and set `stopped`,
// but must not match or search with the same matcher.
typedef struct plan_host_t {
    bool (*call)(matcher_t *matcher, uint32_t id, const void *data, uint32_t *variables);
    // Gives all its rows at once, through wits_yield_row.
    void (*generate)(matcher_t *matcher, uint32_t id, const void *data, const uint32_t *variables);
} plan_host_t;

// Zero it, set `facts.allocator` and `host`, and reset the facts. One for each thread, kept from use to use, allocates
// nothing once it has reached its high-water mark.
struct matcher_t {
    facts_t facts; // its `context` serves the host's functions too
    const plan_host_t *host;
    plan_words_t stack;
    plan_words_t yielded;
    // Counts up: about one for each conjunct tried, row bound and subtask. The total does not depend on the pauses.
    uint64_t work;
    uint64_t work_limit; // it pauses when `work` has reached this. UINT64_MAX for never.
    bool stopped;        // cleared when a match or a search begins
    // For explanations; usually null. A conjunct has failed, with these variables, as it was entered. It is not told of
    // joins of small relations, which are tried for many bindings at once.
    void (*on_failure)(matcher_t *matcher, uint32_t conjunct, uint32_t *variables);
};

void wits_free_matcher(matcher_t *matcher);

// Room for a row, or for several, to be filled before the next call. Null if memory runs out, which the matcher
// notices.
uint32_t *wits_yield_row(matcher_t *matcher, uint32_t words);

// The words of a match. Its cursors and rows follow its variables.
enum {
    MATCH_NEXT,     // private
    MATCH_FURTHEST, // the furthest conjunct that was reached, which is the one to blame; their count if it ever held
    MATCH_VARIABLES,
};

// Pushes a match and gives its offset, or NONE if memory runs out. Variables past the arguments begin as zero.
// `arguments` is not in the stack. To drop a match, set the stack's count to its offset.
uint32_t wits_begin_match(matcher_t *matcher, const precondition_t *precondition, const uint32_t *arguments,
                          uint32_t argument_words);
// The match must be the last thing on the stack, which may grow and move.
plan_result_t wits_next_match(matcher_t *matcher, const precondition_t *precondition, uint32_t match);

static inline uint32_t *match_variables(const matcher_t *matcher, uint32_t match) {
    return matcher->stack.items + match + MATCH_VARIABLES;
}

// Whether words from a save can be resumed without harm, whatever the facts. Its variables may still hold anything.
bool wits_is_sound_match(const precondition_t *precondition, const uint32_t *words, uint32_t count);

#endif
