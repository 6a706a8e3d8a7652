// The row of missions in the table of systems.
#include "team/missions/node.h"
#include "team/missions/reader.h"
#include "trace/witness.h"

static const declaration_kind_t *const declarations[] = {&wits_mission_kind, &wits_operation_kind, NULL};
static const function_t *const functions[] = {&wits_scheduled_function, NULL};
static const phrasing_t *const phrasings[] = {&wits_busy_mission_phrasing,
                                              &wits_unmet_need_phrasing,
                                              &wits_requirement_phrasing,
                                              &wits_trouble_phrasings[TROUBLE_UNMET],
                                              &wits_trouble_phrasings[TROUBLE_TOO_LARGE],
                                              &wits_trouble_phrasings[TROUBLE_FAILED],
                                              &wits_trouble_phrasings[TROUBLE_LATE],
                                              &wits_trouble_phrasings[TROUBLE_LEFT],
                                              &wits_trouble_phrasings[TROUBLE_GROUND],
                                              &wits_mission_surrender_phrasing,
                                              &wits_mission_progress_phrasing,
                                              &wits_mission_replans_phrasing,
                                              NULL};
static const witness_t *const witnesses[] = {&wits_mission_witness, NULL};

// Its part of a world is the last text that the game has asked for.
static void release(wits_world *world, void *part) {
    buffer_t *text = part;
    free_buffer(text);
    RELEASE(&world->state.allocator, text, 1);
}

const system_t wits_missions_system = {.declarations = declarations,
                                       .functions = functions,
                                       .phrasings = phrasings,
                                       .witnesses = witnesses,
                                       .prepare = wits_declare_schedule,
                                       .left = wits_note_lost_unit,
                                       .mend = wits_mend_dossiers,
                                       .release = release};
