// A whole game in sixty lines: an intruder walks past a guard, who patrols, gives chase, and gives up.
#include <inttypes.h>
#include <stdio.h>
#include <wits/wits.h>

static const char text[] =
    "fact intruder: float = 100\n"
    "action patrol()\n"
    "action chase(speed: float)\n"
    "memory laps: int\n"
    "composite count(total: int) native writes total\n"
    "behavior watch { priority { chase(speed: 4) while intruder < 10; count(laps) { patrol() } } }\n"
    "character guard { runs watch }\n";

// Runs its child, and adds one to its argument each time that the child succeeds.
static wits_outcome count(void *context, wits_call *call) {
    (void)context;
    if (call->phase == WITS_PHASE_HALT) return WITS_FAILURE; // the child is halted for it
    wits_outcome outcome = wits_tick_child(call, 0);
    int64_t total = call->arguments[0].integer + (outcome == WITS_SUCCESS);
    call->outputs[0] = (wits_value){.type = WITS_TYPE_INT, .integer = total};
    return outcome;
}

int main(void) {
    wits_source source = {"guard.wits", text, sizeof text - 1};
    wits_program *program;
    wits_diagnostics *diagnostics;
    wits_compile(&(wits_program_desc){.size = sizeof(wits_program_desc), 1, &source}, &program, &diagnostics);
    fputs(wits_diagnostics_text(diagnostics), stderr);
    wits_diagnostics_destroy(diagnostics);
    wits_world *world;
    if (wits_world_create(&(wits_world_desc){.size = sizeof(wits_world_desc), .program = program}, &world, NULL))
        return 1;

    wits_bind(world, wits_find(program, WITS_KIND_COMPOSITE, "count"), count, NULL);
    wits_id intruder = wits_find(program, WITS_KIND_FACT, "intruder");
    wits_agent guard;
    wits_ticket doing = 0;
    wits_spawn(world, wits_find(program, WITS_KIND_CHARACTER, "guard"), NULL, &guard, 1);
    for (int second = 0; second < 12; second++) {
        float distance = (float)(second < 5 ? 25 - 5 * second : 5 * second - 25);
        wits_set_floats(world, intruder, &guard, &distance, 1);   // facts in,
        if (second == 9) wits_finish(world, doing, WITS_SUCCESS); // results back,
        wits_step(world, WITS_SECOND);
        wits_request request; // and requests out
        while (wits_read_requests(world, &request, sizeof request, 1)) {
            wits_info action = {.size = sizeof action};
            wits_inspect(program, request.action, &action);
            printf("%2d s: %s %s", second, request.kind == WITS_REQUEST_START ? "start" : "cancel", action.name);
            if (request.argument_count) printf(" at %g m/s", request.arguments[0].number);
            printf("\n");
            if (request.kind == WITS_REQUEST_START) doing = request.ticket;
        }
    }
    uint64_t hash;
    wits_status status = wits_world_hash(world, &hash);
    if (!status) printf("hash %016" PRIx64 "\n", hash);
    wits_world_destroy(world);
    wits_program_destroy(program);
    return status;
}
