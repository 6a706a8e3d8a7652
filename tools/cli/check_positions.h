// Checks what a program and a level's nodes place, against the ground and against each other.
#ifndef WITS_CLI_CHECK_POSITIONS_H
#define WITS_CLI_CHECK_POSITIONS_H

#include "nodes.h"
#include "sources.h"
#include "stage.h"

// Reads the nodes of the file, and finds every fault in them. The program may be null. False, with a complaint, if the
// file cannot be read. Free the nodes either way.
bool read_checked_nodes(const char *path, float scale, const wits_navmesh *navmesh, const wits_program *program,
                        nodes_t *nodes, findings_t *findings);

// The part of `wits check` that needs the level, if one is known. False, with a complaint, if it cannot be read.
bool check_positions(const project_t *project, const wits_program *program, const stage_desc_t *desc,
                     findings_t *findings);

#endif
