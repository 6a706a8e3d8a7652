// The lattice against the navmesh, and the strategic graph against levels whose choke points are known.
#include "base/sets.h"
#include "regions/rooms.h"
#include "space/regions/graph.h"

enum { LEVELS = 24 };

typedef struct built_t {
    bump_t bump;
    lattice_t lattice;
    graph_t graph;
} built_t;

static built_t build(const wits_navmesh *navmesh, float spacing) {
    built_t built = {.bump.allocator = &navmesh->allocator};
    built.lattice = wits_build_lattice(navmesh, spacing, &built.bump, &built.bump);
    built.graph = wits_build_graph(navmesh, &built.lattice, 0, &built.bump, &built.bump);
    return built;
}

// ---- The lattice

static bool has_opening(const lattice_t *lattice, uint32_t cell, opening_t wanted) {
    for (uint32_t i = lattice->cells[cell].first_opening; i < lattice->cells[cell + 1].first_opening; i++) {
        const opening_t *opening = &lattice->openings[i];
        if (opening->to == wanted.to && opening->side == wanted.side && opening->width == wanted.width) return true;
    }
    return false;
}

// How many parts the cells fall into, when only those with the same label are joined.
static uint32_t count_parts(built_t *built, const uint32_t *labels) {
    const lattice_t *lattice = &built->lattice;
    uint32_t *sets = new_sets(&built->bump, lattice->cell_count), parts = 0;
    for (uint32_t cell = 0; cell < lattice->cell_count; cell++) {
        for (uint32_t i = lattice->cells[cell].first_opening; i < lattice->cells[cell + 1].first_opening; i++) {
            opening_t opening = lattice->openings[i];
            assert_int_equal(lattice->cells[cell].island, lattice->cells[opening.to].island);
            assert_true(has_opening(lattice, opening.to, (opening_t){cell, (side_t)(opening.side ^ 1), opening.width}));
            if (!labels || labels[cell] == labels[opening.to]) join_sets(sets, cell, opening.to);
        }
    }
    for (uint32_t cell = 0; cell < lattice->cell_count; cell++) parts += sets[cell] == cell;
    return parts;
}

static void check_lattice(const scene_t *scene, built_t *built, uint64_t random) {
    const lattice_t *lattice = &built->lattice;
    const wits_navmesh *navmesh = scene->navmesh;
    double area = 0;
    for (uint32_t cell = 0; cell < lattice->cell_count; cell++) {
        area += lattice->cells[cell].area;
        if (lattice->cells[cell].area > 1e-3f)
            assert_int_equal(wits_cell_at(lattice, navmesh, lattice->cells[cell].position, 0), cell);
    }
    assert_near(area, navmesh->area, 1e-5 * area);
    assert_int_equal(count_parts(built, NULL), navmesh->island_count);
    for (uint32_t i = 0; i < 200; i++) {
        wits_nav_point point = random_point(scene, &random);
        assert_ok(wits_nav_nearest(navmesh, &point.position, 0, &point));
        uint32_t cell = wits_cell_at(lattice, navmesh, point.position, 0);
        assert_true(cell < lattice->cell_count);
        assert_int_equal(lattice->cells[cell].island, point.island);
        assert_true(distance_in_plane(lattice->cells[cell].position, point.position) < 1.42f * lattice->spacing);
    }
}

TEST(cells_and_regions_cover_the_ground_and_are_joined_as_it_is) {
    for (uint64_t seed = 0; seed < LEVELS / 3; seed++) {
        scene_t scene = make_any(seed);
        bake_scene(&scene);
        built_t built = build(scene.navmesh, 0.6f + 0.4f * (float)(seed % 5));
        check_lattice(&scene, &built, seed);
        assert_int_equal(count_parts(&built, built.graph.cell_regions), built.graph.region_count);
        wits_bump_free(&built.bump);
        free_scene(&scene);
    }
}

// ---- Choke points

static bool is_in_door(const choke_t *choke, const door_t *door) {
    wits_vec3 offset = vec3_subtract(choke->position, door->center);
    float along = vec3_dot(offset, door->through);
    return fabsf(along) < door->length / 2 + 1 && distance_in_plane(offset, vec3_scale(door->through, along)) < 0.5f;
}

TEST(every_door_is_a_choke_point_and_nothing_else_is) {
    uint32_t doors = 0, missed = 0, false_ones = 0;
    float worst = 0;
    for (uint64_t seed = 0; seed < LEVELS; seed++) {
        rooms_t rooms = seed % 8 == 7 ? make_rooms(seed, 1, 1) : make_rooms(seed, 2 + (uint32_t)seed % 3, 3);
        built_t built = build(rooms.scene.navmesh, seed % 5 < 2 ? 1 : 2);
        uint32_t found = 0;
        for (const door_t *door = rooms.doors; door < rooms.doors + rooms.door_count; door++) {
            const choke_t *choke = built.graph.chokes, *end = choke + built.graph.choke_count;
            while (choke < end && !is_in_door(choke, door)) choke++;
            if (choke < end) found++, worst = MAX(worst, fabsf(choke->width - door->width));
        }
        if (found != rooms.door_count || found != built.graph.choke_count)
            print_message("seed %u: %u of %u doors, in %u choke points\n", (uint32_t)seed, found, rooms.door_count,
                          built.graph.choke_count);
        doors += rooms.door_count, missed += rooms.door_count - found, false_ones += built.graph.choke_count - found;
        wits_bump_free(&built.bump);
        free_scene(&rooms.scene);
    }
    print_message("%u doors: %u missed, %u false, widths within %.2f m\n", doors, missed, false_ones, (double)worst);
    assert_true(doors > 100 && !missed && !false_ones && worst < 1);
}

// Three squares of 20 m in a row along x, with z up, joined by passages 2 m wide. A fourth is reached only by a jump.
static wits_navmesh *make_foreign_halls(void) {
    static const float boxes[][4] = {{0, 0, 20, 20}, {20, 9, 24, 11}, {24, 0, 44, 20},
                                     {44, 3, 48, 5}, {48, 0, 68, 20}, {72, 0, 82, 10}};
    wits_vec3 corners[4 * COUNT_OF(boxes)];
    uint32_t counts[COUNT_OF(boxes)];
    for (uint32_t i = 0; i < COUNT_OF(corners); i++) {
        corners[i] = (wits_vec3){boxes[i / 4][(i + 1) & 2], boxes[i / 4][1 + (i & 2)], 0};
        counts[i / 4] = 4;
    }
    wits_nav_link jump = {sizeof jump, .id = 1, {67, 5, 0}, {73, 5, 0}, .is_one_way = true};
    wits_nav_polygons polygons = {
        sizeof polygons, WITS_NAV_UP_Z,       COUNT_OF(corners),       .polygon_count = COUNT_OF(boxes),
        .link_count = 1, .vertices = corners, .corner_counts = counts, .links = &jump,
        .radius = 0.5f};
    wits_navmesh *navmesh;
    wits_error error;
    require(!wits_nav_from_polygons(&polygons, NULL, &navmesh, &error), "%s", error.message);
    return navmesh;
}

static wits_status route_between(wits_router *router, wits_vec3 from, wits_vec3 to) {
    assert_ok(wits_router_begin(router, &(wits_route_desc){sizeof(wits_route_desc), from, .to = to}));
    return wits_router_continue(router, 0, &(wits_route){.size = sizeof(wits_route)});
}

TEST(foreign_polygons_give_widths_importance_and_one_way_links) {
    wits_navmesh *navmesh = make_foreign_halls();
    wits_terrain *terrain = terrain_on(navmesh);
    assert_int_equal(info_of(terrain).choke_count, 2);
    wits_choke choke = {.size = sizeof choke};
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok(wits_terrain_get_choke(terrain, i, &choke));
        assert_near(choke.width, 3, 0.01);
        // The pairs of places on opposite sides, of 1316 square meters. Nobody comes back from the fourth square.
        double west = choke.position.x < 30 ? 404 : 812, east = 1216 - west;
        assert_near(choke.position.y, choke.position.x < 30 ? 10 : 4, 0.01);
        assert_near(choke.importance, (west * (east + 100) + east * west) / (1316.0 * 1316), 0.02);
    }
    assert_int_equal(wits_terrain_get_choke(terrain, 2, &choke), WITS_ERROR_ARGUMENT);
    wits_router *router;
    assert_ok(wits_router_create(terrain, NULL, &router));
    assert_ok(route_between(router, (wits_vec3){5, 5, 0}, (wits_vec3){80, 5, 0}));
    assert_int_equal(route_between(router, (wits_vec3){80, 5, 0}, (wits_vec3){5, 5, 0}), WITS_ERROR_NOT_FOUND);
    wits_router_destroy(router);
    wits_terrain_destroy(terrain);
    wits_nav_destroy(navmesh);
}

// ---- The file

TEST(a_file_reads_back_and_a_damaged_one_is_refused_or_sound) {
    rooms_t rooms = make_rooms(1, 2, 2);
    built_t built = build(rooms.scene.navmesh, 2);
    static uint8_t bytes[1 << 15], again[1 << 15];
    writer_t writer = {bytes, sizeof bytes, 0}, rewriter = {again, sizeof again, 0};
    wits_write_graph(&writer, &built.graph, &built.lattice);
    reader_t reader = {bytes, .size = writer.size};
    graph_t graph = wits_read_graph(&reader, &built.lattice, &built.bump);
    assert_true(writer.size < sizeof bytes && !reader.failed && reader.at == writer.size);
    wits_write_graph(&rewriter, &graph, &built.lattice);
    assert_memory_equal(bytes, again, writer.size);
    for (size_t at = 0; at < writer.size; at += 4) {
        bytes[at] ^= 0x40;
        reader = (reader_t){bytes, .size = writer.size};
        graph = wits_read_graph(&reader, &built.lattice, &built.bump);
        for (uint32_t i = 0; i < graph.gate_count; i++) assert_true(graph.gates[i].to < graph.region_count);
        for (uint32_t i = 0; i < graph.region_count; i++)
            assert_true(graph.regions[i + 1].first_gate <= graph.gate_count);
        for (uint32_t i = 0; !reader.failed && i < built.lattice.cell_count; i++)
            assert_true(graph.cell_regions[i] < graph.region_count);
        bytes[at] ^= 0x40;
    }
    wits_bump_free(&built.bump);
    free_scene(&rooms.scene);
}

RUN_TESTS(CASE(cells_and_regions_cover_the_ground_and_are_joined_as_it_is),
          CASE(every_door_is_a_choke_point_and_nothing_else_is),
          CASE(foreign_polygons_give_widths_importance_and_one_way_links),
          CASE(a_file_reads_back_and_a_damaged_one_is_refused_or_sound))
