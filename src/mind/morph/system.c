// The row of handlers and morphs in the table of systems.
#include "mind/morph/morphing.h"

static const declaration_kind_t *const declarations[] = {&wits_handler_kind, NULL};
static const node_kind_t *const nodes[] = {&wits_swap_kind, &wits_morph_kind, NULL};
static const struct witness_t *const witnesses[] = {&wits_morph_witness, NULL};

const system_t wits_morph_system = {.declarations = declarations,
                                    .nodes = nodes,
                                    .witnesses = witnesses,
                                    .survey = wits_survey_handlers,
                                    .phases = {[PHASE_SENSE] = wits_advance_morphs}};
