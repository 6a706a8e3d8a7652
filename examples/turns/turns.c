// A turn-based game: it asks each mech for its orders, a slice in each frame, and never holds a frame up for long.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <wits/slices.h>

enum { SIDE = 16, MECHS = 2, TURNS = 3 };

static const char text[] = {
#include "lance.wits.inc"
};

typedef struct mech_t {
    const char *character;
    wits_vec3 at;
    int32_t heat;
    wits_agent agent;
} mech_t;

static float distance(wits_vec3 a, wits_vec3 b) {
    return sqrtf((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

// The job: one square is one unit of work. All that it knows of earlier slices is in `progress`.
static wits_outcome choose_square(void *context, wits_call *call, wits_slice *slice) {
    (void)context;
    const wits_value *from = &call->arguments[0], *foe = &call->arguments[1], *range = &call->arguments[2];
    wits_value *next = &slice->progress[0], *best = &slice->progress[1], *best_cost = &slice->progress[2];
    for (slice->work = 0; slice->work < slice->quota && next->integer < SIDE * SIDE; slice->work++, next->integer++) {
        int column = (int)(next->integer % SIDE), row = (int)(next->integer / SIDE);
        wits_vec3 square = {(float)column, 0, (float)row};
        float cost = 4 * fabsf(distance(square, foe->vector) - range->number) + distance(square, from->vector);
        if (cost >= best_cost->number) continue;
        best_cost->number = cost;
        best->vector = square;
    }
    call->result = *best;
    return next->integer < SIDE * SIDE ? WITS_RUNNING : WITS_SUCCESS;
}

static void must(wits_status status, const wits_world *world) {
    if (!status) return;
    fprintf(stderr, "wits-turns: %s\n", world ? wits_world_error(world) : wits_status_text(status));
    exit(1);
}

static void carry_out(const wits_program *program, const wits_request *order, mech_t *mech) {
    wits_info action = {.size = sizeof action};
    wits_inspect(program, order->action, &action);
    printf(" %s", action.name);
    if (order->argument_count) printf("(%g, %g)", order->arguments[0].vector.x, order->arguments[0].vector.z);
    if (order->action == wits_find(program, WITS_KIND_ACTION, "move")) mech->at = order->arguments[0].vector;
    if (order->action == wits_find(program, WITS_KIND_ACTION, "fire")) mech->heat++;
    if (order->action == wits_find(program, WITS_KIND_ACTION, "vent")) mech->heat = 0;
}

static void take_turn(wits_world *world, const wits_program *program, mech_t *mech, const mech_t *foe) {
    wits_set_vectors(world, wits_find(program, WITS_KIND_FACT, "at"), &mech->agent, &mech->at, 1);
    wits_set_vectors(world, wits_find(program, WITS_KIND_FACT, "foe"), &mech->agent, &foe->at, 1);
    wits_set_ints(world, wits_find(program, WITS_KIND_FACT, "heat"), &mech->agent, &mech->heat, 1);
    uint32_t frames = 0;
    for (uint32_t is_done = 0; !is_done; frames++) // a real game would draw, or save, between these
        must(wits_ask(world, mech->agent, &is_done), world);
    printf("%-7s in frame %u:", mech->character, frames);
    for (wits_request order; wits_read_requests(world, &order, sizeof order, 1);) carry_out(program, &order, mech);
    printf("\n");
}

int main(int argc, char **argv) {
    wits_source source = {"lance.wits", text, sizeof text};
    wits_program *program;
    wits_world *world;
    must(wits_compile(&(wits_program_desc){.size = sizeof(wits_program_desc), 1, &source}, &program, NULL), NULL);
    must(wits_world_create(&(wits_world_desc){.size = sizeof(wits_world_desc), .program = program}, &world, NULL),
         NULL);
    must(wits_bind_job(world, wits_find(program, WITS_KIND_ACTION, "choose_square"), choose_square, NULL), world);
    uint32_t work = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 50;
    must(wits_set_budget(world, &(wits_budget){.size = sizeof(wits_budget), .work = work}), world);

    mech_t mechs[MECHS] = {{"brawler", .at = {1, 0, 2}}, {"sniper", .at = {12, 0, 9}}};
    for (int i = 0; i < MECHS; i++)
        must(wits_spawn(world, wits_find(program, WITS_KIND_CHARACTER, mechs[i].character), NULL, &mechs[i].agent, 1),
             world);
    for (int i = 0; i < TURNS * MECHS; i++) take_turn(world, program, &mechs[i % MECHS], &mechs[(i + 1) % MECHS]);
    wits_world_destroy(world);
    wits_program_destroy(program);
    return 0;
}
