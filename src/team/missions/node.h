// The node that plans a mission and carries it out.
#ifndef WITS_TEAM_MISSIONS_NODE_H
#define WITS_TEAM_MISSIONS_NODE_H

#include "team/missions/dossier.h"
#include "world/slices/job.h"

// How far after the node the statements of an operation stand, or zero.
typedef struct operation_nodes_t {
    uint32_t orders, on_cancel;
} operation_nodes_t;

typedef struct mission_call_t {
    job_t job;
    const tasking_t *mission;
    const code_t *code;
    uint32_t arguments;            // in the frames: the mission's
    uint32_t at_hand;              // likewise, those of the operation whose statements are running; they are scratch
    operation_nodes_t *operations; // by tasking
} mission_call_t;

// ---- node.c

extern const runner_t wits_mission_runner;
extern const job_t wits_mission_job;
extern const phrasing_t wits_busy_mission_phrasing, wits_unmet_need_phrasing, wits_requirement_phrasing,
    wits_mission_surrender_phrasing, wits_mission_progress_phrasing, wits_mission_replans_phrasing;
// By kind of trouble; there is none for TROUBLE_NONE.
extern const phrasing_t wits_trouble_phrasings[TROUBLE_COUNT];

// ---- carry_out.c

// Ends the operations that are over, and starts those that are due. The dossier's stage then says how things stand.
void wits_carry_out(think_t *think, const node_t *node);
// Tells the operations that are running to stop.
void wits_cancel_operations(think_t *think, const node_t *node);
// The handler of each report that ends an operation. Its data is that message.
void wits_hear_of_operation(think_t *think, const letter_t *letter, const void *data);

#endif
