// packages-play NAVMESH SOURCE...: bakes the level again, plays a match with the public API alone, and prints its hash.
// The navmesh is "-" for a game without a level.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "arena.h"

enum { STEPS = 400, MAX_SOURCES = 32, MAX_BYTES = 1 << 24 };

static wits_error error;

static void check(bool has_failed) {
    if (!has_failed) return;
    fprintf(stderr, "packages-play failed: %s\n", error.message);
    exit(EXIT_FAILURE);
}

static wits_source read_whole(const char *path) {
    static char bytes[MAX_BYTES];
    static size_t used;
    FILE *file = fopen(path, "rb");
    check(!file);
    wits_source source = {path, bytes + used, fread(bytes + used, 1, sizeof bytes - used, file)};
    used += source.length;
    check(fclose(file) || used == sizeof bytes);
    return source;
}

static arena_map_t *bake_map(const char *path, const arena_scenario_t *scenario) {
    wits_source file = read_whole(path);
    wits_navmesh *loaded, *baked;
    arena_map_t *map;
    check(wits_nav_load(file.bytes, file.length, NULL, &loaded, &error));
    check(wits_nav_bake_again(loaded, NULL, NULL, &baked, &error));
    check(arena_map_create(baked, &map, &error));
    if (arena_map_lacks_terrain(map, scenario)) check(arena_map_add_terrain(map, NULL, 0, &error));
    return map;
}

int main(int count, char **words) {
    wits_source sources[MAX_SOURCES];
    wits_program_desc desc = {.size = sizeof desc, .sources = sources};
    check(count < 3 || count > MAX_SOURCES);
    for (int i = 2; i < count; i++) sources[desc.source_count++] = read_whole(words[i]);
    wits_program *program;
    arena_scenario_t *scenario;
    check(wits_compile(&desc, &program, NULL));
    check(arena_scenario_create(program, &scenario, &error));
    arena_map_t *map = strcmp(words[1], "-") == 0 ? NULL : bake_map(words[1], scenario);
    arena_t *arena;
    check(arena_create(&(arena_desc_t){scenario, map, .seed = 1}, &arena, &error));
    for (int i = 0; i < STEPS && arena_outcome(arena) == ARENA_PLAYING; i++) check(arena_step(arena, &error));
    uint64_t hash;
    check(wits_world_hash(arena_world(arena), &hash));
    printf("%016" PRIx64 "\n", hash);
    return 0;
}
