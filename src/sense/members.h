// Reading a prop in an expression: what members.c shares with the functions and the memory that do so too.
#ifndef WITS_SENSE_MEMBERS_H
#define WITS_SENSE_MEMBERS_H

#include "sense/props.h"

typedef struct prop_member_t prop_member_t;

// `prop` is a blank one if the agent knows nothing of the entity.
typedef void reader_of_member_t(think_t *think, const prop_member_t *member, const prop_t *prop, uint32_t *result);

struct prop_member_t {
    const char *name;
    const type_t *type;
    reader_of_member_t *read;
    belief_change_t changes; // the most frequent kind that it can be touched by
    uint32_t detail;         // for `read`: an offset, a flag or a stance
    const void *data;
    const perception_t *perception;
    const about_t *about; // if it is read of `it`
};

// `detail` words from the prop's start, whatever is known of it.
reader_of_member_t wits_read_field;
// The agent's prop, or a blank one. It wakes the agent for such changes.
const prop_t *wits_believed(think_t *think, const perception_t *perception, wits_entity entity,
                            belief_change_t changes);

// Whether the code reads nothing but `it`, its members, parameters and the time.
bool wits_reads_only_it(const code_t *code);
// If the condition is just a flag or a stance of `it`, adds that to the flags or leaves only that of the stances.
bool wits_is_quick_test(const expr_t *test, uint32_t *flags, uint32_t *stances);

// Null unless the expression is a member of some entity that changes only with a signal, and not with time.
const prop_member_t *wits_steady_member(const expr_t *expr);
// Writes such a member to the column, for agents that are not thinking. `props` is by lane.
void wits_mirror_steady_member(const prop_member_t *member, const prop_t *const *props, block_t *block, uint64_t lanes,
                               column_t column);
// The agent's own fact that it also depends on, or null.
const variable_t *wits_own_input_of(const prop_member_t *member);
// For compiler_t.mirror_hook (mirrors.c).
const variable_t *wits_mirror_member(compiler_t *compiler, const expr_t *expr, bool on_trial);

// The member that the term's name stands for, if it is a memory per prop; otherwise null (memory.c).
const prop_member_t *wits_find_prop_memory(checker_t *checker, const term_t *term);

#endif
