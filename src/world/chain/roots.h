// Roots: how a system makes a kind of dispatcher, such as a squad, a commander, a race or a story's director. The
// system's node stands at the top of the tree, with the dispatcher's own behavior as one of its children.
#ifndef WITS_WORLD_CHAIN_ROOTS_H
#define WITS_WORLD_CHAIN_ROOTS_H

#include "world/builder.h"

// Before it is resolved: makes `runs X` into `runs ROOT(NAME, X)`, where the root is a built-in node. X may be
// inherited.
void wits_put_root(checker_t *checker, symbol_t *symbol, const char *root);
// These three go by the source, so they can be asked before any line is read. The last counts its ancestors' lines.
bool wits_says_it_leads(const character_t *dispatcher, const character_t *character);
bool wits_says_what_it_runs(const character_t *character);
bool wits_is_written_to_run(const character_t *character);

// A node that runs a behavior beside its siblings, again and again. It moves the builder's base past itself.
draft_t *wits_build_own_mind(builder_t *builder, const term_t *runs);

// For a node whose children run side by side, and whose frame is a field for each. One that has ended starts again.
void wits_add_child_fields(builder_t *builder, draft_t *draft);
wits_outcome wits_run_each_child(think_t *think, const node_t *node, bool is_starting);
void wits_halt_each_child(think_t *think, const node_t *node);

// The first node of the character's tree that has this runner, or null.
const node_t *wits_find_root(const character_t *character, const runner_t *runner);

#endif
