// The native side of game.mjs: plays the same frames, and prints their processor time in microseconds and the hash.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <wits/move.h>

enum { SENTRIES = 10000, WALKERS = 1000, FRAMES = 600, BATCH = 64 };

static wits_agent agents[SENTRIES];

static void watch(wits_world *world, const wits_program *program, uint32_t frame) {
    static float threats[SENTRIES];
    if (!frame) wits_spawn(world, wits_find(program, WITS_KIND_CHARACTER, "sentry"), NULL, agents, SENTRIES);
    for (uint32_t i = 0; i < SENTRIES; i++) threats[i] = (float)((i + frame) % 100);
    wits_set_floats(world, wits_find(program, WITS_KIND_FACT, "threat"), agents, threats, SENTRIES);
    wits_step(world, WITS_SECOND / 50);
    wits_request requests[BATCH];
    while (wits_read_requests(world, requests, sizeof *requests, BATCH)) continue;
}

static void walk(wits_world *world, const wits_program *program, uint32_t frame) {
    static wits_vec3 positions[WALKERS];
    static wits_move moves[WALKERS];
    if (!frame) {
        wits_spawn(world, wits_find(program, WITS_KIND_CHARACTER, "walker"), NULL, agents, WALKERS);
        for (int i = 0; i < WALKERS; i++) positions[i] = (wits_vec3){(float)(i % 40 * 3 - 60), 0, (float)(i - 500) / 8};
        wits_set_vectors(world, wits_find(program, WITS_KIND_FACT, "post"), agents, positions, WALKERS);
    }
    wits_set_vectors(world, wits_find(program, WITS_KIND_FACT, "position"), agents, positions, WALKERS);
    wits_step(world, WITS_SECOND / 50);
    wits_get_moves(world, agents, moves, sizeof *moves, WALKERS);
    for (int i = 0; i < WALKERS; i++) positions[i] = moves[i].position;
}

// The source is the standard input, and the argument is "watch" or "pace".
int main(int count, char **words) {
    static char text[4096];
    wits_source source = {"game.wits", text, fread(text, 1, sizeof text, stdin)};
    wits_program *program;
    wits_world *world;
    if (count != 2 ||
        wits_compile(&(wits_program_desc){.size = sizeof(wits_program_desc), 1, .sources = &source}, &program, NULL) ||
        wits_world_create(&(wits_world_desc){.size = sizeof(wits_world_desc), .program = program}, &world, NULL))
        return EXIT_FAILURE;
    clock_t start = clock();
    for (uint32_t frame = 0; frame < FRAMES; frame++) (words[1][0] == 'w' ? watch : walk)(world, program, frame);
    double microseconds = (double)(clock() - start) * 1e6 / CLOCKS_PER_SEC;
    uint64_t hash = 0;
    wits_status status = wits_world_hash(world, &hash);
    printf("%.0f %" PRIu64 "\n", microseconds, hash);
    wits_world_destroy(world);
    wits_program_destroy(program);
    return status;
}
