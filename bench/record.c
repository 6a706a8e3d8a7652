// Timing an arena scenario with every agent recorded to a file, beside the same matches unrecorded.
#include <stdio.h>
#include <stdlib.h>

#include "arena.h"
#include "bench.h"
#include "wits/record.h"

enum { SEEDS = 10, REPEATS = 5 };

static wits_source read_source(const char *path) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *bytes = must_allocate(size > 0 ? (size_t)size : 0, 1);
    if (size < 0 || fseek(file, 0, SEEK_SET) != 0 || fread(bytes, 1, (size_t)size, file) != (size_t)size) {
        perror(path);
        exit(1);
    }
    fclose(file);
    return (wits_source){path, bytes, (uint64_t)size};
}

static void check(wits_status status, const wits_error *error) {
    if (!status) return;
    fprintf(stderr, "wits-bench: %s\n", error->message);
    exit(1);
}

static int32_t write_step(void *file, const void *bytes, uint64_t count) {
    return fwrite(bytes, 1, count, file) != count || fflush(file) != 0;
}

// Returns the nanoseconds that the steps took, and adds to their count.
static double play(const arena_desc_t *desc, FILE *file, uint64_t *steps) {
    arena_t *arena;
    wits_error error;
    check(arena_create(desc, &arena, &error), &error);
    wits_world *world = arena_world(arena);
    double began = read_clocks().cpu;
    wits_recorder_desc recorder = {sizeof recorder, .context = file, .write = write_step,
                                   .ground = arena_map_navmesh(desc->map)};
    if (file) must(wits_record_start(world, &recorder), world);
    for (; arena_outcome(arena) == ARENA_PLAYING; ++*steps) check(arena_step(arena, &error), &error);
    must(wits_record_stop(world), world);
    double took = read_clocks().cpu - began;
    arena_destroy(arena);
    return took;
}

static void compare(arena_desc_t desc) {
    double plain[REPEATS] = {0}, recorded[REPEATS] = {0}, bytes = 0;
    uint64_t steps = 0;
    for (uint32_t i = 0; i < REPEATS; i++) {
        FILE *file = tmpfile();
        must(file ? WITS_OK : WITS_ERROR_SYSTEM, NULL);
        for (desc.seed = 1, steps = 0; desc.seed <= SEEDS; desc.seed++) {
            plain[i] += play(&desc, NULL, &steps);
            recorded[i] += play(&desc, file, &(uint64_t){0});
        }
        bytes = (double)ftell(file);
        fclose(file);
    }
    double off = median(plain, REPEATS) / (double)steps, on = median(recorded, REPEATS) / (double)steps;
    printf("%-13s step_ns=%-8.0f recorded_ns=%-8.0f ratio=%-5.2f bytes_a_step=%.0f\n", "wits-record", off, on, on / off,
           bytes / (double)steps);
}

int record_bench(int count, char **words) {
    if (count < 2) return EXIT_USAGE;
    wits_source *files = must_allocate((size_t)count, sizeof *files);
    for (int i = 0; i < count; i++) files[i] = read_source(words[i]);
    wits_program *program = must_compile(files + 1, (uint32_t)count - 1);
    wits_navmesh *navmesh;
    arena_scenario_t *scenario;
    arena_map_t *map;
    wits_error error;
    check(wits_nav_load(files->bytes, files->length, NULL, &navmesh, &error), &error);
    check(arena_scenario_create(program, &scenario, &error), &error);
    check(arena_map_create(navmesh, &map, &error), &error);
    if (arena_map_lacks_terrain(map, scenario)) check(arena_map_add_terrain(map, NULL, 0, &error), &error);
    compare((arena_desc_t){.scenario = scenario, .map = map});
    arena_map_destroy(map);
    arena_scenario_destroy(scenario);
    wits_nav_destroy(navmesh);
    wits_program_destroy(program);
    for (int i = 0; i < count; i++) free((void *)files[i].bytes);
    free(files);
    return 0;
}
