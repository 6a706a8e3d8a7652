// Baking in tiles: borders, heights, threads, progress, and several sizes of agent.
#include "nav/assemble.h"
#include "scene.h"
#include "single_tiles.h"

enum { MOST_PIECES = 4096 };

static const tile_edge_t *edge_after(const tile_t *tile, const tile_polygon_t *polygon, uint32_t edge) {
    return &tile->edges[edge + 1 < polygon->first_edge + polygon->edge_count ? edge + 1 : polygon->first_edge];
}

static bool same_corner(const tile_edge_t *a, const tile_edge_t *b) {
    return a->x == b->x && a->z == b->z;
}

// The piece of the one edge in a tile that runs back along a border edge.
static uint32_t piece_across(const tile_t *tile, const tile_edge_t *from, const tile_edge_t *to) {
    uint32_t piece = NONE, found = 0;
    for (const tile_polygon_t *p = tile->polygons; p < tile->polygons + tile->polygon_count; p++) {
        for (uint32_t e = p->first_edge; e < p->first_edge + p->edge_count; e++) {
            const tile_edge_t *edge = &tile->edges[e];
            if (edge->twin == AT_BORDER && edge->level == from->level && same_corner(edge, to) &&
                same_corner(edge_after(tile, p, e), from))
                piece = p->piece, found++;
        }
    }
    require(found == 1, "%u edges match the one from %u %u to %u %u", found, from->x, from->z, to->x, to->z);
    return piece;
}

static uint32_t root_of(const uint32_t *parents, uint32_t piece) {
    while (parents[piece] != piece) piece = parents[piece];
    return piece;
}

static void join_tile(const wits_navmesh *mesh, const tiles_t *tiles, uint32_t index, const uint32_t *firsts,
                      uint32_t *parents) {
    const tile_t *tile = &tiles->items[index];
    for (const tile_polygon_t *p = tile->polygons; p < tile->polygons + tile->polygon_count; p++) {
        for (uint32_t e = p->first_edge; e < p->first_edge + p->edge_count; e++) {
            const tile_edge_t *from = &tile->edges[e], *to = edge_after(tile, p, e);
            if (from->twin < AT_BORDER)
                assert_true(tile->edges[from->twin].twin == e && same_corner(&tile->edges[from->twin], to));
            if (from->twin != AT_BORDER) continue;
            uint32_t other = from->x == to->x
                                 ? (to->z > from->z ? index + 1 : index - 1)
                                 : (to->x < from->x ? index + mesh->tiles_across : index - mesh->tiles_across);
            assert_true(other < tiles->count);
            parents[root_of(parents, firsts[index] + p->piece)] =
                root_of(parents, firsts[other] + piece_across(&tiles->items[other], from, to));
        }
    }
}

// Bakes and frees the scene. Gives a number that depends on just how many cells each island has.
static uint64_t sum_up_islands(scene_t *scene) {
    scene->settings.keeps_enclosed = true;
    bake_scene(scene);
    tiles_t tiles = bake_tiles_singly(scene->navmesh, scene->volumes, scene->volume_count);
    uint32_t firsts[128] = {0}, parents[MOST_PIECES], cells[MOST_PIECES] = {0}, island_count = 0;
    assert_true(tiles.count < COUNT_OF(firsts));
    for (uint32_t i = 0; i < MOST_PIECES; i++) parents[i] = i;
    for (uint32_t i = 0; i < tiles.count; i++) firsts[i + 1] = firsts[i] + tiles.items[i].piece_count;
    assert_true(firsts[tiles.count] <= MOST_PIECES);
    for (uint32_t i = 0; i < tiles.count; i++) join_tile(scene->navmesh, &tiles, i, firsts, parents);
    for (uint32_t i = 0; i < tiles.count; i++) {
        for (uint32_t k = 0; k < tiles.items[i].piece_count; k++)
            cells[root_of(parents, firsts[i] + k)] += tiles.items[i].pieces[k].cells;
    }
    uint64_t sum = 0;
    for (uint32_t i = 0; i < MOST_PIECES; i++) {
        if (cells[i] >= SMALLEST_REGION) sum += scramble(cells[i]), island_count++;
    }
    assert_int_equal(scene->info.island_count, island_count);
    for (uint32_t i = 0; i < tiles.count; i++)
        assert_null(wits_nav_fault_in_tile(scene->navmesh, &tiles.items[i], &tiles.memory));
    free_tiles(&tiles);
    free_scene(scene);
    return sum;
}

TEST(tiles_link_exactly_where_the_ground_connects) {
    for (uint64_t seed = 0; seed < 48; seed++) {
        scene_t whole = make_any(seed), tiled = make_any(seed);
        wits_nav_volume volumes[12];
        if (seed % 4 > 1) {
            scatter_volumes(&whole, seed, volumes, COUNT_OF(volumes));
            scatter_volumes(&tiled, seed, volumes, COUNT_OF(volumes));
        }
        if (seed % 2 == 0) whole.settings.radius = tiled.settings.radius = 0.25f * (float)(1 + seed % 5);
        whole.settings.tile = 1024;
        tiled.settings.tile = 16 + (uint32_t)seed % (seed % 2 ? 7 : 41);
        assert_int_equal(sum_up_islands(&tiled), sum_up_islands(&whole));
    }
}

TEST(a_volume_changes_only_the_tiles_under_it) {
    scene_t scene = make_building(5, 1);
    scene.settings.tile = 16;
    bake_scene(&scene);
    wits_nav_volume volumes[24];
    scatter_volumes(&scene, 7, volumes, COUNT_OF(volumes));
    tiles_t before = bake_tiles_singly(scene.navmesh, NULL, 0);
    uint32_t changed = 0;
    for (uint32_t v = 0; v < COUNT_OF(volumes); v++) {
        volumes[v].center.y = 0;
        tiles_t after = bake_tiles_singly(scene.navmesh, &volumes[v], 1);
        tile_range_t range = wits_nav_tiles_under(scene.navmesh, &volumes[v]);
        for (const tile_t *a = before.items, *b = after.items; a < before.items + before.count; a++, b++) {
            if (a->edge_count == b->edge_count && !memcmp(a->edges, b->edges, a->edge_count * sizeof *a->edges))
                continue;
            assert_true(a->x >= range.x && a->x < range.end_x && a->z >= range.z && a->z < range.end_z);
            changed++;
        }
        free_tiles(&after);
    }
    assert_true(changed > COUNT_OF(volumes));
    free_tiles(&before);
    free_scene(&scene);
}

TEST(a_clear_straight_line_is_the_path_across_tile_borders) {
    scene_t scene = {.settings = {.tile = 16}};
    add_floor(&scene, 0, 0, 48, 48, 0);
    bake_scene(&scene);
    uint64_t random = 1;
    for (int i = 0; i < 500; i++) {
        // Many of these lie on borders, or pass through the corners of tiles.
        wits_nav_point start = random_point(&scene, &random), end = random_point(&scene, &random);
        wits_nav_path path = {.size = sizeof path};
        assert_ok(wits_nav_find_path(scene.query, &start, &end, &path));
        assert_in_range(path.count, 1, 2);
        assert_near(path.length, distance_in_plane(start.position, end.position), 0.001);
    }
    free_scene(&scene);
}

// Stairs up to a rolling terrace, all over a cellar.
static scene_t make_terrace(uint32_t tile) {
    scene_t scene = {.settings = {.tile = tile}};
    add_floor(&scene, 0, 0, 40, 20, -5);
    for (int i = 0; i < 40; i++)
        add_block(&scene, (wits_vec3){0.25f + 0.5f * (float)i, -1, 10}, (wits_vec3){0.5f, 1 + 0.2f * (float)i, 20}, 0);
    for (int i = 0; i < 20; i++)
        add_ramp(&scene, 20 + (float)i, 0, 21 + (float)i, 20, 8 + wits_sin(0.4f * (float)i),
                 8 + wits_sin(0.4f * (float)(i + 1)));
    bake_scene(&scene);
    return scene;
}

TEST(heights_follow_the_floor_on_stairs_and_across_borders) {
    scene_t whole = make_terrace(1024), tiled = make_terrace(16);
    uint64_t random = 1;
    for (int i = 0; i < 4000; i++) {
        wits_vec3 above = random_position(&random, (wits_vec3){1.5f, 20, 1.5f}, (wits_vec3){38.5f, 20, 18.5f});
        if (i % 2) above.x = 4.8f * (float)(1 + pick(&random, 7)) + between(&random, -0.001f, 0.001f);
        wits_nav_hit floor = {.size = sizeof floor};
        assert_ok(wits_nav_raycast(tiled.navmesh, &above, &(wits_vec3){above.x, -2, above.z}, &floor));
        float height = ground_at(&tiled, above.x, floor.position.y, above.z).position.y;
        assert_near(height, floor.position.y + 0.08, 0.19); // a step is 0.2 m, and blends across a cell
        assert_near(height, ground_at(&whole, above.x, floor.position.y, above.z).position.y, 0.001);
        assert_near(ground_at(&tiled, above.x, -5, above.z).position.y, -5, 0);
    }
    free_scene(&whole);
    free_scene(&tiled);
}

static void expect_same_file(const wits_navmesh *a, const wits_navmesh *b) {
    size_t size, other_size;
    uint8_t *bytes = save_scene(&(scene_t){.navmesh = (wits_navmesh *)a}, &size);
    uint8_t *other = save_scene(&(scene_t){.navmesh = (wits_navmesh *)b}, &other_size);
    assert_int_equal(other_size, size);
    assert_memory_equal(other, bytes, size);
    free(bytes);
    free(other);
}

static scene_t bake_town_house(wits_nav_settings settings) {
    static wits_nav_volume volumes[8];
    scene_t scene = make_building(4, 3);
    paint_triangles(&scene, 200, 5, 1);
    scatter_volumes(&scene, 1, volumes, COUNT_OF(volumes));
    scene.settings = settings;
    bake_scene(&scene);
    return scene;
}

TEST(any_number_of_threads_gives_the_same_bytes) {
    scene_t alone = bake_town_house((wits_nav_settings){.tile = 24});
    for (uint32_t threads = 2; threads < 20; threads *= 2) {
        wits_pool *pool;
        assert_ok(wits_pool_create(threads, NULL, &pool));
        scene_t scene = bake_town_house((wits_nav_settings){.tile = 24, .jobs = wits_pool_jobs(pool)});
        wits_pool_destroy(pool);
        expect_same_file(alone.navmesh, scene.navmesh);
        free_scene(&scene);
    }
    free_scene(&alone);
}

// A job system that runs its one task inside the next allocation, when the caller has just begun the tree.
typedef struct overtaker_t {
    counted_t counted;
    wits_task *task;
    void *argument;
} overtaker_t;

static void *hold_task(void *context, wits_task *task, void *argument) {
    overtaker_t *overtaker = context;
    overtaker->task = task;
    overtaker->argument = argument;
    return overtaker;
}

static void finish_task(void *context, void *handle) {
    (void)handle;
    assert_null(((overtaker_t *)context)->task);
}

static void *overtake(void *context, size_t bytes) {
    overtaker_t *overtaker = context;
    wits_task *task = overtaker->task;
    overtaker->task = NULL;
    if (task) task(overtaker->argument);
    return overtaker->counted.allocator.allocate(&overtaker->counted, bytes);
}

static void release(void *context, void *memory, size_t bytes) {
    overtaker_t *overtaker = context;
    overtaker->counted.allocator.release(&overtaker->counted, memory, bytes);
}

TEST(tiles_wait_for_a_slow_tree_and_any_allocation_may_fail_meanwhile) {
    scene_t alone = make_rubble(1), scene = make_rubble(1);
    alone.settings.tile = scene.settings.tile = 16;
    bake_scene(&alone);
    overtaker_t overtaker = {0};
    const wits_jobs jobs = {sizeof jobs, 2, &overtaker, hold_task, finish_task};
    const wits_allocator allocator = {sizeof allocator, &overtaker, overtake, release};
    scene.settings.jobs = &jobs;
    for (size_t fail_at = 1; !scene.navmesh; fail_at++) {
        counted_init(&overtaker.counted);
        overtaker.counted.fail_at = fail_at;
        wits_status status = try_bake(&scene, &allocator, NULL);
        assert_int_equal(status, overtaker.counted.allocations >= fail_at ? WITS_ERROR_MEMORY : WITS_OK);
        if (status) assert_int_equal(overtaker.counted.live_bytes, 0);
    }
    expect_same_file(alone.navmesh, scene.navmesh);
    free_scene(&alone);
    free_scene(&scene);
}

typedef struct watcher_t {
    uint32_t calls, done, total, cancel_at;
} watcher_t;

static wits_status watch(void *context, uint32_t done, uint32_t total) {
    watcher_t *watcher = context;
    assert_in_range(done, watcher->done, total);
    *watcher = (watcher_t){watcher->calls + 1, done, total, watcher->cancel_at};
    return done >= watcher->cancel_at ? WITS_ERROR_BUSY : WITS_OK;
}

TEST(a_bake_reports_its_progress_and_can_be_canceled) {
    wits_pool *pool;
    assert_ok(wits_pool_create(3, NULL, &pool));
    for (uint32_t i = 0; i < 4; i++) {
        watcher_t watcher = {.cancel_at = i % 2 ? 5 : NONE};
        scene_t scene = make_building(1, 1);
        scene.settings = (wits_nav_settings){
            .tile = 16, .jobs = i / 2 ? wits_pool_jobs(pool) : NULL, .progress = watch, .context = &watcher};
        wits_error error;
        assert_int_equal(try_bake(&scene, NULL, &error), i % 2 ? WITS_ERROR_BUSY : WITS_OK);
        assert_int_equal(!scene.navmesh, i % 2);
        if (i % 2) assert_string_equal(error.message, "the bake was canceled");
        if (i % 2 == 0) assert_int_equal(watcher.done, watcher.total);
        if (i < 2) assert_int_equal(watcher.calls, i ? 6 : watcher.total + 1);
        free_scene(&scene);
    }
    wits_pool_destroy(pool);
}

TEST(another_size_of_agent_shares_the_triangles) {
    const wits_nav_settings ogre = {sizeof ogre,         .radius = 1.5f, .height = 3,
                                    .slope_degrees = 10, .cell = 0.5f,   .tile = 32};
    scene_t small = bake_town_house((wits_nav_settings){0}), large = bake_town_house(ogre);
    wits_navmesh *again;
    assert_ok(wits_nav_bake_again(small.navmesh, &ogre, NULL, &again, NULL));
    assert_ptr_equal(again->vertices, small.navmesh->vertices);
    assert_true(large.info.area < small.info.area);
    free_scene(&small);
    expect_same_file(large.navmesh, again);
    wits_nav_destroy(again);
    assert_int_equal(wits_nav_bake_again(NULL, &ogre, NULL, &again, NULL), WITS_ERROR_ARGUMENT);
    free_scene(&large);
}

RUN_TESTS(CASE(tiles_link_exactly_where_the_ground_connects), CASE(a_volume_changes_only_the_tiles_under_it),
          CASE(a_clear_straight_line_is_the_path_across_tile_borders),
          CASE(heights_follow_the_floor_on_stairs_and_across_borders), CASE(any_number_of_threads_gives_the_same_bytes),
          CASE(tiles_wait_for_a_slow_tree_and_any_allocation_may_fail_meanwhile),
          CASE(a_bake_reports_its_progress_and_can_be_canceled), CASE(another_size_of_agent_shares_the_triangles))
