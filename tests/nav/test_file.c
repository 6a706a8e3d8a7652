// Saving and loading, whole and damaged.
#include "base/bytes.h"
#include "scene.h"

// Offsets in the file, from docs/navigation.md.
enum { VERSION_AT = 8, CELL_AT = 40, COUNTS_AT = 60, POLYGONS_AT = 84 };

// Small, yet with a hole, a slope and two islands.
static scene_t make_yard(void) {
    scene_t scene = {.settings = {.cell = 0.6f}};
    add_ramp(&scene, 0, 0, 11, 11, 0, 1);
    add_block(&scene, (wits_vec3){5, 0, 5}, (wits_vec3){1, 3, 1}, 0.5f);
    add_floor(&scene, 0, 0, 9, 9, 6);
    bake_scene(&scene);
    return scene;
}

static void put(uint8_t *bytes, size_t at, uint64_t value, size_t count) {
    write_little(&(writer_t){bytes + at, count, 0}, value, count);
}

static void renew_checksum(uint8_t *bytes, size_t size) {
    put(bytes, size - 8, wits_hash_bytes(0, bytes, size - 8), 8);
}

static void expect_refusal(const uint8_t *bytes, size_t size, wits_status status, const char *words) {
    wits_navmesh *navmesh;
    wits_error error;
    assert_int_equal(wits_nav_load(bytes, size, NULL, &navmesh, &error), status);
    assert_null(navmesh);
    assert_contains(error.message, words);
}

static scene_t open_loaded(wits_navmesh *navmesh) {
    scene_t scene = {.navmesh = navmesh, .info.size = sizeof scene.info};
    assert_ok(wits_nav_get_info(navmesh, &scene.info));
    assert_ok(wits_nav_query_create(navmesh, NULL, &scene.query));
    return scene;
}

static uint64_t hash_answers(const scene_t *scene, int count) {
    uint64_t random = 1, hash = wits_hash_bytes(0, &scene->info, sizeof scene->info);
    for (int i = 0; i < count; i++) {
        wits_nav_point start = random_point(scene, &random), end = random_point(scene, &random);
        wits_nav_path path = {.size = sizeof path};
        wits_nav_hit hit = {.size = sizeof hit};
        wits_nav_find_path(scene->query, &start, &end, &path);
        wits_nav_raycast(scene->navmesh, &start.position, &end.position, &hit);
        wits_nav_nearest(scene->navmesh, &hit.position, 2, &end);
        hash = wits_hash_bytes(hash, path.waypoints, path.count * sizeof *path.waypoints);
        hash = wits_hash_bytes(wits_hash_bytes(hash, &hit, sizeof hit), &end, sizeof end);
    }
    return hash;
}

TEST(a_loaded_navmesh_is_the_saved_one) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        scene_t scene = make_any(seed);
        bake_scene(&scene);
        size_t size, size_again;
        uint8_t *bytes = save_scene(&scene, &size);
        assert_int_equal(wits_nav_save(scene.navmesh, bytes, size - 1, &size_again), WITS_ERROR_LIMIT);
        assert_int_equal(size_again, size);
        wits_navmesh *navmesh;
        assert_ok(wits_nav_load(bytes, size, NULL, &navmesh, NULL));
        scene_t loaded = open_loaded(navmesh);
        uint8_t *again = save_scene(&loaded, &size_again);
        assert_int_equal(size_again, size);
        assert_memory_equal(again, bytes, size);
        assert_int_equal(hash_answers(&loaded, 50), hash_answers(&scene, 50));
        free(bytes), free(again);
        free_scene(&scene), free_scene(&loaded);
    }
}

TEST(a_file_that_is_short_long_changed_or_newer_is_refused) {
    scene_t scene = make_yard();
    size_t size;
    uint8_t *bytes = save_scene(&scene, &size), *longer = calloc(size + 1, 1);
    require(longer, "out of memory");
    for (size_t length = 0; length < size; length++) // at the buffer's end, where a sanitizer sees any overrun
        expect_refusal(memcpy(longer + size + 1 - length, bytes, length), length, WITS_ERROR_DATA,
                       !length ? "it is empty" : "cut short");
    expect_refusal(memcpy(longer, bytes, size), size + 1, WITS_ERROR_DATA, "too long");
    for (size_t at = 20; at < size; at++) {
        bytes[at] ^= 0x10;
        expect_refusal(bytes, size, WITS_ERROR_DATA, "checksum");
        bytes[at] ^= 0x10;
    }
    put(bytes, VERSION_AT, 2, 4);
    expect_refusal(bytes, size, WITS_ERROR_VERSION, "from a newer Wits");
    expect_refusal(NULL, 5, WITS_ERROR_ARGUMENT, "null");
    free(bytes), free(longer);
    free_scene(&scene);
}

TEST(a_right_checksum_does_not_excuse_wrong_contents) {
    scene_t scene = make_yard();
    size_t size;
    uint8_t *bytes = save_scene(&scene, &size);
    size_t edges_at = POLYGONS_AT + 20 * load_little(bytes + COUNTS_AT, 4);
    size_t rows_at = edges_at + 8 * load_little(bytes + COUNTS_AT + 4, 4);
    const struct {
        size_t at;
        uint64_t value;
        const char *words;
    } cases[] = {
        {CELL_AT, 0, "its settings"},
        {COUNTS_AT + 12, UINT32_MAX, "or counts"},
        {POLYGONS_AT, 2, "its polygons"},
        {POLYGONS_AT + 12, float_bits(NAN), "its polygons"},
        {edges_at, load_little(bytes + edges_at + 8, 4), "its edges"},
        {edges_at + 4, 1, "its edges"},
        {edges_at + 4, 1000, "its edges"},
        {rows_at, 0, "its heights"},
        {size - 12, scene.vertex_count, "its triangles"},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t before = load_little(bytes + cases[i].at, 4);
        put(bytes, cases[i].at, cases[i].value, 4);
        renew_checksum(bytes, size);
        expect_refusal(bytes, size, WITS_ERROR_DATA, cases[i].words);
        put(bytes, cases[i].at, before, 4);
    }
    free(bytes);
    free_scene(&scene);
}

TEST(whatever_loads_is_safe_to_query) {
    scene_t scene = make_yard();
    size_t size, accepted = 0;
    uint8_t *bytes = save_scene(&scene, &size);
    const uint8_t changes[] = {0x01, 0x04, 0x40, 0xFF};
    for (size_t trial = 0; trial < (size - 8) * COUNT_OF(changes); trial++) {
        bytes[trial / COUNT_OF(changes)] ^= changes[trial % COUNT_OF(changes)];
        renew_checksum(bytes, size);
        wits_navmesh *navmesh;
        if (wits_nav_load(bytes, size, NULL, &navmesh, NULL) == WITS_OK) {
            scene_t loaded = open_loaded(navmesh);
            hash_answers(&loaded, 4);
            free_scene(&loaded);
            accepted++;
        }
        bytes[trial / COUNT_OF(changes)] ^= changes[trial % COUNT_OF(changes)];
    }
    assert_in_range(accepted, size, 3 * size);
    free(bytes);
    free_scene(&scene);
}

TEST(each_allocation_of_a_load_may_fail) {
    scene_t scene = make_building(1, 3);
    bake_scene(&scene);
    size_t size, fail_at = 0;
    uint8_t *bytes = save_scene(&scene, &size);
    for (wits_status status = WITS_ERROR_MEMORY; status;) {
        counted_t counted;
        counted_init(&counted);
        counted.fail_at = ++fail_at;
        wits_navmesh *navmesh;
        status = wits_nav_load(bytes, size, &counted.allocator, &navmesh, NULL);
        assert_int_equal(status, counted.allocations >= fail_at ? WITS_ERROR_MEMORY : WITS_OK);
        wits_nav_destroy(navmesh);
        assert_int_equal(counted.live_bytes, 0);
    }
    assert_true(fail_at > 4);
    free(bytes);
    free_scene(&scene);
}

RUN_TESTS(CASE(a_loaded_navmesh_is_the_saved_one), CASE(a_file_that_is_short_long_changed_or_newer_is_refused),
          CASE(a_right_checksum_does_not_excuse_wrong_contents), CASE(whatever_loads_is_safe_to_query),
          CASE(each_allocation_of_a_load_may_fail))
