// The table of systems. Compiling and stepping go through it, so a new system is a folder and a row.
#include "base/float_mode.h"
#include "director/race/race.h"
#include "director/story/story.h"
#include "engine/engine.h"
#include "mind/binding/binding.h"
#include "mind/body/body.h"
#include "mind/btcpp/btcpp.h"
#include "mind/emotion/affect.h"
#include "mind/host/host.h"
#include "mind/htn/htn.h"
#include "mind/machine/machine.h"
#include "mind/members/members.h"
#include "mind/morph/morphing.h"
#include "mind/motive/alternatives.h"
#include "mind/motive/scores.h"
#include "mind/relations/relations.h"
#include "mind/tree/tree.h"
#include "move/moving.h"
#include "sense/sense.h"
#include "space/annotations/annotations.h"
#include "space/claims/positions.h"
#include "space/influence/influence.h"
#include "space/query/query.h"
#include "space/regions/regions.h"
#include "team/missions/missions.h"
#include "team/squads/squads.h"
#include "team/strategy/strategy.h"
#include "team/tactics/tactics.h"
#include "team/witnesses/witnesses.h"
#include "testing/testing.h"
#include "world/chain/chain.h"
#include "world/claims/resources.h"
#include "world/mail/mail.h"
#include "world/outbox.h"
#include "world/slices/slices.h"

// Lowest first.
static const system_t *const systems[] = {
    &wits_world_system,       //
    &wits_slices_system,      //
    &wits_chain_system,       //
    &wits_mail_system,        //
    &wits_resources_system,   //
    &wits_claims_system,      //
    &wits_sense_system,       //
    &wits_move_system,        //
    &wits_terrain_system,     //
    &wits_positions_system,   //
    &wits_regions_system,     //
    &wits_influence_system,   //
    &wits_query_system,       //
    &wits_tree_system,        //
    &wits_machine_system,     //
    &wits_members_system,     //
    &wits_binding_system,     //
    &wits_emotion_system,     //
    &wits_relations_system,   //
    &wits_htn_system,         //
    &wits_personality_system, //
    &wits_motive_system,      //
    &wits_morph_system,       //
    &wits_host_system,        //
    &wits_btcpp_system,       //
    &wits_squads_system,      //
    &wits_tactics_system,     //
    &wits_missions_system,    //
    &wits_strategy_system,    //
    &wits_duties_system,      //
    &wits_story_system,       //
    &wits_race_system,        //
    &wits_body_system,        //
    &wits_testing_system,     //
};

_Static_assert(COUNT_OF(systems) < MAX_SYSTEMS, "tools and tests add a system of their own");

wits_status wits_compile(const wits_program_desc *desc, wits_program **program, wits_diagnostics **diagnostics) {
    STRICT_FLOATS(wits_status, wits_compile(desc, program, diagnostics));
    return wits_compile_with(systems, COUNT_OF(systems), desc, program, diagnostics);
}

wits_status wits_compile_for(listener_t *listener, const wits_program_desc *desc, wits_program **program,
                             wits_diagnostics **diagnostics) {
    return wits_compile_aloud(systems, COUNT_OF(systems), desc, listener, program, diagnostics);
}

static wits_status check_step(wits_world *world, wits_duration elapsed) {
    if (elapsed < 0 || elapsed > END_OF_TIME - world->state.time)
        return REFUSE(world, WITS_ERROR_ARGUMENT,
                      elapsed < 0 ? "a step cannot go back in time" : "game time would overflow");
    if (world->state.count.backlog > MAX_BACKLOG)
        return REFUSE(world, WITS_ERROR_LIMIT, "requests are piling up; call wits_read_requests until it returns zero");
    const chain_part_t *chain = chain_of(world->state.program);
    if (chain->is_used && world_rows(&world->state, chain->turnover_table).count > MAX_TURNOVER)
        return REFUSE(world, WITS_ERROR_LIMIT, "turnover is piling up; call wits_read_turnover until it gives none");
    return wits_check_bindings(world);
}

static void run_phase(wits_world *world, phase_t phase) {
    const wits_program *program = world->state.program;
    for (uint32_t i = 0; i < program->system_count; i++) {
        const system_t *system = program->systems[i];
        if (!system->phases[phase]) continue;
        enter_zone(world, system->zone);
        system->phases[phase](world);
        leave_zone(world, system->zone);
        if (world->recorder) wits_record_phase(world, phase);
    }
}

// `asked` is zero for a step of the whole world.
static wits_status step(wits_world *world, wits_duration elapsed, wits_agent asked) {
    slicing_t *slicing = &world->slicing;
    bool is_timed = slicing->budget.microseconds != 0;
    world->elapsed = elapsed;
    world->state.time += elapsed;
    world->state.steps++;
    world->busy = true;
    enter_zone(world, "step");
    slicing->asked = asked;
    slicing->spent = (wits_spent){.cut.quota = is_timed || slicing->budget.cut ? slicing->budget.quota : 0};
    if (is_timed) slicing->began = wits_measure(slicing);
    if (world->recorder) wits_record_before_step(world);
    run_phase(world, PHASE_SENSE);
    run_phase(world, PHASE_THINK);
    uint64_t thought_until = is_timed ? wits_measure(slicing) : 0;
    run_phase(world, PHASE_SETTLE);
    if (!asked) run_phase(world, PHASE_MOVE);
    if (world->recorder) wits_record_after_step(world);
    if (is_timed) slicing->aftermath = wits_measure(slicing) - thought_until;
    leave_zone(world, "step");
    world->busy = false;
    return wits_collect_faults(world);
}

wits_status wits_step(wits_world *world, wits_duration elapsed) {
    STRICT_FLOATS(wits_status, wits_step(world, elapsed));
    wits_status status = check_usable(world);
    if (!status) status = check_step(world, elapsed);
    return status ? status : step(world, elapsed, 0);
}

wits_status wits_ask(wits_world *world, wits_agent agent, uint32_t *is_done) {
    STRICT_FLOATS(wits_status, wits_ask(world, agent, is_done));
    wits_status status = check_usable(world);
    if (status) return status;
    if (!is_done) return REFUSE(world, WITS_ERROR_ARGUMENT, "there is nowhere to say whether the agent is done");
    *is_done = false;
    status = block_of(&world->state, agent) ? check_step(world, 0) : wits_refuse_agent(world, agent);
    if (status) return status;
    status = step(world, 0, agent);
    *is_done = world->slicing.spent.is_done;
    return status;
}
