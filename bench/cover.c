// `wits-bench cover`: a query for cover through the whole engine, beside plain C that tests candidates with rays.
#include <stdio.h>
#include <stdlib.h>

#include "nav_levels.h"
#include "wits/move.h"
#include "wits/terrain.h"

static const char source[] = {
#include "cover.wits.inc"
};

enum { CANDIDATES = 500, THREATS = 3, SCENES = 300, TRIES = 100 * SCENES };

// A threat is within this walk of the soldier, and no nearer than this in a line.
#define THREAT_WALK 30.0f
#define NEAREST_THREAT 8.0f

typedef struct level_t {
    const wits_program *program;
    const wits_navmesh *navmesh;
    wits_nav_query *paths;
    wits_terrain *terrain;
    wits_terrain_info info;
    wits_world *world;
    wits_agent soldier;
    wits_nav_point *positions; // the terrain's
    double *distances;         // scratch, for each
    uint64_t random;
} level_t;

typedef struct scene_t {
    wits_nav_point soldier;
    wits_vec3 threats[THREATS];
    float range; // within which there are as many positions as there should be candidates
    const wits_nav_point *candidates[CANDIDATES];
} scene_t;

typedef struct choice_t {
    bool is_found;
    wits_vec3 position;
    double nanoseconds;
} choice_t;

static bool is_hidden(const level_t *level, const scene_t *scene, wits_vec3 position, bool stops_early) {
    bool is_seen = false;
    position.y += level->info.crouch_height;
    for (uint32_t i = 0; i < THREATS && !(is_seen && stops_early); i++) {
        wits_vec3 eye = scene->threats[i];
        eye.y += level->info.eye_height;
        is_seen |= wits_nav_raycast(level->navmesh, &position, &eye, NULL) != WITS_OK;
    }
    return !is_seen;
}

// ---- Levels and scenes

static void build_terrain(level_t *level, float spacing) {
    wits_error error;
    wits_terrain_destroy(level->terrain);
    wits_terrain_desc desc = {.size = sizeof desc, .spacing = spacing};
    if (wits_terrain_build(level->navmesh, &desc, &level->terrain, &error)) exit(complain("%s", error.message));
    level->info.size = sizeof level->info;
    must(wits_terrain_get_info(level->terrain, &level->info), NULL);
}

// A small level gets its positions closer together than usual, so as to have enough.
static level_t open_level(const wits_program *program, const wits_navmesh *navmesh) {
    level_t level = {program, navmesh, .random = 1};
    build_terrain(&level, 0);
    while (level.info.position_count <= CANDIDATES && level.info.spacing > 1)
        build_terrain(&level, 0.75f * level.info.spacing);
    level.positions = must_allocate(level.info.position_count + 1, sizeof *level.positions);
    level.distances = must_allocate(level.info.position_count + 1, sizeof *level.distances);
    for (uint32_t i = 0; i < level.info.position_count; i++) {
        wits_position position = {.size = sizeof position};
        must(wits_terrain_get_position(level.terrain, i, &position), NULL);
        must(wits_nav_nearest(navmesh, &position.position, 0.5f, &level.positions[i]), NULL);
    }
    must(wits_nav_query_create(navmesh, NULL, &level.paths), NULL);
    must(wits_world_create(&(wits_world_desc){sizeof(wits_world_desc), .program = program}, &level.world, NULL), NULL);
    wits_ground_desc ground = {.size = sizeof ground, .navmesh_count = 1, .navmeshes = &navmesh};
    must(wits_set_ground(level.world, &ground), level.world);
    must(wits_set_terrain(level.world, level.terrain), level.world);
    wits_id character = wits_find(program, WITS_KIND_CHARACTER, "soldier");
    must(wits_spawn(level.world, character, &(wits_entity){1}, &level.soldier, 1), level.world);
    return level;
}

static void close_level(level_t *level) {
    wits_world_destroy(level->world);
    wits_terrain_destroy(level->terrain);
    wits_nav_query_destroy(level->paths);
    free(level->positions);
    free(level->distances);
}

static bool can_reach(const level_t *level, const scene_t *scene, const wits_nav_point *point) {
    return wits_nav_can_reach(level->paths, &scene->soldier, point) == WITS_OK;
}

// False if the soldier is on a roof or the like, from which it can reach under a quarter of them.
static bool list_candidates(level_t *level, scene_t *scene) {
    uint32_t all = level->info.position_count, count = 0, reached = 0;
    for (uint32_t i = 0; i < all; i++)
        level->distances[i] = distance_between(level->positions[i].position, scene->soldier.position);
    (void)median(level->distances, all);
    scene->range = (float)(level->distances[CANDIDATES - 1] + level->distances[CANDIDATES]) / 2;
    for (uint32_t i = 0; i < all && count < CANDIDATES; i++) {
        if (distance_between(level->positions[i].position, scene->soldier.position) > scene->range) continue;
        scene->candidates[count++] = &level->positions[i];
        reached += can_reach(level, scene, &level->positions[i]);
    }
    return 4 * reached >= CANDIDATES;
}

// The soldier is caught in the open: some threat would see it where it stands.
static bool stage_scene(level_t *level, scene_t *scene) {
    const wits_nav_point *start = &level->positions[wits_random(&level->random) % level->info.position_count];
    must(wits_nav_random_point(level->paths, start, 2, &level->random, &scene->soldier), NULL);
    for (uint32_t i = 0; i < THREATS; i++) {
        wits_nav_point threat;
        must(wits_nav_random_point(level->paths, &scene->soldier, THREAT_WALK, &level->random, &threat), NULL);
        if (distance_between(threat.position, scene->soldier.position) < NEAREST_THREAT) return false;
        scene->threats[i] = threat.position;
    }
    return !is_hidden(level, scene, scene->soldier.position, true) && list_candidates(level, scene);
}

// ---- The contenders

static choice_t choose_by_rays(const level_t *level, const scene_t *scene, bool stops_early) {
    choice_t choice = {.nanoseconds = -read_clocks().cpu};
    float best = -1;
    for (uint32_t i = 0; i < CANDIDATES; i++) {
        wits_vec3 position = scene->candidates[i]->position;
        if (!is_hidden(level, scene, position, stops_early)) continue;
        float score = 1 - distance_between(position, scene->soldier.position) / scene->range;
        if (score <= best || !can_reach(level, scene, scene->candidates[i])) continue;
        best = score;
        choice.is_found = true;
        choice.position = position;
    }
    choice.nanoseconds += read_clocks().cpu;
    return choice;
}

static void set_facts(const level_t *level, const scene_t *scene) {
    const wits_program *program = level->program;
    wits_world *world = level->world;
    wits_agent agent = level->soldier;
    must(wits_set_vectors(world, wits_find(program, WITS_KIND_FACT, "position"), &agent, &scene->soldier.position, 1),
         world);
    must(wits_set_floats(world, wits_find(program, WITS_KIND_FACT, "range"), &agent, &scene->range, 1), world);
    wits_value items[THREATS], threats = {.type = WITS_TYPE_LIST, .count = THREATS, .items = items};
    for (uint32_t i = 0; i < THREATS; i++) items[i] = (wits_value){.type = WITS_TYPE_VEC3, .vector = scene->threats[i]};
    must(wits_set(world, wits_find(program, WITS_KIND_FACT, "threats"), agent, &threats), world);
}

// Times every step until the soldier acts on the answer.
static choice_t choose_by_query(const level_t *level, const scene_t *scene) {
    set_facts(level, scene);
    wits_request request;
    choice_t choice = {.nanoseconds = -read_clocks().cpu};
    while (!wits_read_requests(level->world, &request, sizeof request, 1))
        must(wits_step(level->world, WITS_SECOND / 60), level->world);
    choice.nanoseconds += read_clocks().cpu;
    choice.is_found = request.argument_count > 0;
    if (choice.is_found) choice.position = request.arguments[0].vector;
    must(wits_finish(level->world, request.ticket, WITS_SUCCESS), level->world);
    return choice;
}

// ---- The race

static bool is_same(choice_t a, choice_t b) {
    return a.is_found == b.is_found && distance_between(a.position, b.position) < 0.01f;
}

// The contenders take turns, so that whatever else the machine is doing slows all alike.
static void race(level_t *level, const char *name) {
    double query = 0, all_rays = 0, fewer_rays = 0;
    uint32_t scenes = 0, same = 0, found = 0, exposed = 0;
    for (uint32_t i = 0; i < TRIES && scenes < SCENES && level->info.position_count > CANDIDATES; i++) {
        scene_t scene;
        if (!stage_scene(level, &scene)) continue;
        choice_t ours = choose_by_query(level, &scene), theirs = choose_by_rays(level, &scene, false);
        query += ours.nanoseconds;
        all_rays += theirs.nanoseconds;
        fewer_rays += choose_by_rays(level, &scene, true).nanoseconds;
        scenes++;
        same += is_same(ours, theirs);
        found += theirs.is_found;
        exposed += ours.is_found && !is_hidden(level, &scene, ours.position, true);
    }
    if (!scenes) {
        printf("%-12s is too small\n", name);
        return;
    }
    printf("%-12s %6u %6u %9.1f %9.1f %6.1f %9.1f %6.1f %6u %7u\n", name, scenes, found, query / scenes / 1e3,
           all_rays / scenes / 1e3, all_rays / query, fewer_rays / scenes / 1e3, fewer_rays / query, same, exposed);
}

int cover_bench(int count, char **words) {
    if (count && words[0][0] == '-') return EXIT_USAGE;
    wits_program *program = must_compile(&(wits_source){"cover.wits", source, sizeof source}, 1);
    sources_t sources = {0};
    bool is_read = read_sources(&sources, count, words);
    if (is_read) puts("level        scenes  found  query_us   rays_us  ratio  early_us  ratio   same exposed");
    for (uint32_t i = 0; is_read && i < sources.count; i++) {
        wits_navmesh *navmesh = must_bake(&sources.items[i].geometry, NULL, NULL);
        level_t level = open_level(program, navmesh);
        race(&level, sources.items[i].name);
        close_level(&level);
        wits_nav_destroy(navmesh);
    }
    free_sources(&sources);
    wits_program_destroy(program);
    return is_read ? EXIT_OK : EXIT_BAD_INPUT;
}
