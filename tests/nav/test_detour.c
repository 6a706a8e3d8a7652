// Detour's polygons, whole and in tiles, give Detour's reachability and paths that are never longer.
#include "scene.h"

#include "peer/peer.h"

enum { PAIRS = 150, NODES = 65535 };
#define CELL 0.3f

static scene_t adopt(const dtNavMesh *detour, float grid) {
    peer_polygons_t theirs = {0};
    peer_get_polygons(detour, &theirs);
    theirs.corners = calloc(theirs.corner_count, sizeof *theirs.corners);
    theirs.corner_counts = calloc(theirs.polygon_count, sizeof *theirs.corner_counts);
    peer_get_polygons(detour, &theirs);
    wits_nav_polygons polygons = {.size = sizeof polygons,
                                  .vertex_count = theirs.corner_count,
                                  .polygon_count = theirs.polygon_count,
                                  .vertices = theirs.corners,
                                  .corner_counts = theirs.corner_counts,
                                  .grid = grid};
    scene_t scene = {.info.size = sizeof scene.info};
    wits_error error;
    require(!wits_nav_from_polygons(&polygons, NULL, &scene.navmesh, &error), "%s", error.message);
    assert_ok(wits_nav_get_info(scene.navmesh, &scene.info));
    assert_ok(wits_nav_query_create(scene.navmesh, NULL, &scene.query));
    free(theirs.corners);
    free(theirs.corner_counts);
    return scene;
}

static wits_nav_point random_center(const scene_t *scene, uint64_t *random) {
    wits_nav_polygon polygon = {.size = sizeof polygon};
    assert_ok(wits_nav_get_polygon(scene->navmesh, pick(random, scene->info.polygon_count), &polygon));
    return polygon.center;
}

// Returns how many pairs have a path.
static uint32_t compare(const dtNavMesh *detour, float grid, uint64_t seed) {
    scene_t scene = adopt(detour, grid);
    dtNavMeshQuery *query = peer_query_create(detour, NODES);
    uint32_t joined = 0;
    for (uint64_t random = seed, i = 0; i < PAIRS; i++) {
        wits_nav_point start = random_center(&scene, &random), end = random_center(&scene, &random);
        wits_nav_path path = {.size = sizeof path};
        float ours = wits_nav_find_path(scene.query, &start, &end, &path) ? -1 : path.length;
        float theirs = peer_path_length(query, &start.position, &end.position, 1);
        require((ours < 0) == (theirs < 0) && ours <= theirs + (grid ? 0.001f : 0.03f),
                "seed %d, grid %g, pair %d: %g, and Detour's is %g", (int)seed, grid, (int)i, ours, theirs);
        joined += ours >= 0;
    }
    peer_query_free(query);
    free_scene(&scene);
    return joined;
}

static scene_t make_hills(uint64_t seed) {
    enum { SIDE = 16, STEP = 3 };
    wits_vec3 points[SIDE + 1][SIDE + 1];
    for (int x = 0; x <= SIDE; x++)
        for (int z = 0; z <= SIDE; z++)
            points[x][z] = (wits_vec3){(float)(x * STEP), between(&seed, 0, 0.6f) + 2 * wits_sin((float)(x + z) / 3),
                                       (float)(z * STEP)};
    scene_t scene = {0};
    for (int x = 0; x < SIDE; x++)
        for (int z = 0; z < SIDE; z++) {
            add_triangle(&scene, points[x][z], points[x][z + 1], points[x + 1][z + 1]);
            add_triangle(&scene, points[x][z], points[x + 1][z + 1], points[x + 1][z]);
            if (!pick(&seed, 9)) add_block(&scene, points[x][z], (wits_vec3){7, 5, 5}, between(&seed, 0, 3));
        }
    return scene;
}

static void compare_levels(int tile_cells) {
    uint32_t joined = 0, asked = 0;
    for (uint64_t seed = 1; seed <= 6; seed++, asked += 2 * PAIRS) {
        scene_t level = seed % 2 ? make_building(seed, 1 + (uint32_t)seed / 2 % 3) : make_hills(seed);
        wits_nav_geometry geometry = geometry_of(&level);
        dtNavMesh *detour = peer_bake(&geometry, tile_cells);
        assert_non_null(detour);
        joined += compare(detour, CELL, seed) + compare(detour, 0, seed);
        peer_free(detour);
        free_scene(&level);
    }
    assert_in_range(joined, asked / 2, asked - asked / 20);
}

TEST(one_tile) {
    compare_levels(0);
}

TEST(many_tiles) {
    compare_levels(32);
}

RUN_TESTS(CASE(one_tile), CASE(many_tiles))
