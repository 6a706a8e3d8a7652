// The row of personalities and motives in the table of systems.
#include "mind/motive/personality.h"

const system_t wits_personality_system = {
    .declarations = (const declaration_kind_t *const[]){&wits_personality_kind, &wits_motive_kind, NULL},
    .nodes = (const node_kind_t *const[]){&wits_credit_kind, NULL},
    .character_lines = (const character_line_t *const[]){&wits_personality_line, NULL},
    .functions = (const function_t *const[]){&wits_credit_function, NULL},
    .test_statements = (const struct test_statement_t *const[]){&wits_credit_statement, NULL},
    .witnesses = (const struct witness_t *const[]){&wits_scores_witness, NULL},
    .survey = wits_survey_personalities,
    .finish = wits_warn_of_misspelt_faculties,
};
