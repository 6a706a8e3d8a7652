// The part of `wits check` that needs the level.
#ifndef WITS_CLI_CHECK_POSITIONS_H
#define WITS_CLI_CHECK_POSITIONS_H

#include "sources.h"
#include "stage.h"

// Reports and counts each position of the program that is off the level, if a level is known. The reports go into
// `diagnostics`, unless that is null. False, with a complaint, if the level cannot be read.
bool check_positions(const project_t *project, const wits_program *program, const stage_desc_t *desc, uint32_t *errors,
                     json_t *diagnostics);

#endif
