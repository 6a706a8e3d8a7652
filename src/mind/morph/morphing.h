// Changing what an agent is while it runs: handlers that can be swapped, and morphs into another character.
#ifndef WITS_MIND_MORPH_MORPHING_H
#define WITS_MIND_MORPH_MORPHING_H

#include "world/builder.h"
#include "world/morph.h"

extern const system_t wits_morph_system;

// The system's part of a program says only this.
static inline bool has_morphing_rule(const wits_program *program) {
    return program->parts[row_of(program, &wits_morph_system)] != NULL;
}

// Gives each handler's name a value too (handler.c).
void wits_survey_handlers(compiler_t *compiler);
// The parameter of the handler that the term names; or null, with an error.
const variable_t *wits_check_handler(checker_t *checker, const term_t *name);
// Moves every morph on to the time of the step (morph.c).
void wits_advance_morphs(wits_world *world);

extern const declaration_kind_t wits_handler_kind;
extern const node_kind_t wits_swap_kind, wits_morph_kind;
extern const struct witness_t wits_morph_witness;

#endif
