// The table of systems. Compiling and stepping go through it, so a new system is a folder and a row.
#include "engine/engine.h"
#include "mind/btcpp/btcpp.h"
#include "mind/host/host.h"
#include "mind/tree/tree.h"
#include "sense/sense.h"
#include "testing/testing.h"
#include "world/outbox.h"

// Lowest first.
static const system_t *const systems[] = {
    &wits_world_system, &wits_sense_system, &wits_tree_system,
    &wits_host_system,  &wits_btcpp_system, &wits_testing_system,
};

wits_status wits_compile(const wits_program_desc *desc, wits_program **program, wits_diagnostics **diagnostics) {
    return wits_compile_with(systems, COUNT_OF(systems), desc, program, diagnostics);
}

static wits_status check_step(wits_world *world, wits_duration elapsed) {
    if (elapsed < 0 || elapsed > END_OF_TIME - world->state.time)
        return REFUSE(world, WITS_ERROR_ARGUMENT,
                      elapsed < 0 ? "a step cannot go back in time" : "game time would overflow");
    if (world->state.count.backlog > MAX_BACKLOG)
        return REFUSE(world, WITS_ERROR_LIMIT, "requests are piling up; call wits_read_requests until it returns zero");
    return wits_check_bindings(world);
}

wits_status wits_step(wits_world *world, wits_duration elapsed) {
    wits_status status = check_usable(world);
    if (!status) status = check_step(world, elapsed);
    if (status) return status;
    world->state.time += elapsed;
    world->state.steps++;
    world->busy = true;
    if (world->recorder) wits_record_before_step(world);
    for (phase_t phase = 0; phase < PHASE_COUNT; phase++) {
        for (uint32_t i = 0; i < COUNT_OF(systems); i++) {
            if (!systems[i]->phases[phase]) continue;
            systems[i]->phases[phase](world);
            if (world->recorder) wits_record_phase(world, phase);
        }
    }
    if (world->recorder) wits_record_after_step(world);
    world->busy = false;
    return wits_collect_faults(world);
}
