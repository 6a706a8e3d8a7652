// Closed ground, costs and links, against brute force and a fine grid.
#include "nav/point.h"
#include "oracle.h"
#include "yard.h"

// Returns the number of links taken.
static uint32_t compare_with_oracle(const scene_t *scene, const wits_nav_filter *filter, uint64_t random,
                                    uint32_t *refused) {
    assert_ok(wits_nav_set_filter(scene->query, filter, NULL));
    oracle_t *oracle = make_filtered_oracle(scene->navmesh, filter);
    uint32_t crossings = 0;
    for (int i = 0; i < 30; i++) {
        wits_nav_point start = open_point(scene, &random), end = open_point(scene, &random);
        double least = shortest_length(oracle, start, end);
        wits_status expected = least < 0 ? WITS_ERROR_NOT_FOUND : WITS_OK;
        wits_nav_path path = {.size = sizeof path};
        assert_int_equal(wits_nav_can_reach(scene->query, &start, &end), expected);
        assert_int_equal(wits_nav_find_path(scene->query, &start, &end, &path), expected);
        *refused += least < 0;
        if (least < 0) continue;
        assert_near(path.cost, least, 0.003);
        check_legs(oracle, &path);
        assert_ok(wits_nav_check_path(scene->query, &path, NULL));
        crossings += path.crossing_count;
    }
    free_oracle(oracle);
    return crossings;
}

TEST(closed_ground_is_a_wall_and_other_kinds_change_nothing) {
    const wits_nav_filter filters[] = {{.size = sizeof *filters},
                                       {.size = sizeof *filters, .excluded_flags = YARD_LOCKED},
                                       {.size = sizeof *filters, .costs[YARD_ROAD] = INFINITY}};
    uint32_t refused = 0;
    for (uint64_t seed = 0; seed < 5; seed++) {
        yard_t yard = make_yard(seed);
        bake_yard(&yard);
        for (uint32_t i = 0; i < COUNT_OF(filters); i++) compare_with_oracle(&yard.scene, &filters[i], seed, &refused);
        free_scene(&yard.scene);
    }
    assert_in_range(refused, 10, 300);
}

TEST(paths_with_links_are_the_cheapest_even_when_links_beat_the_straight_line) {
    uint32_t refused = 0, crossings = 0;
    for (uint64_t seed = 0; seed < 6; seed++) {
        yard_t yard = make_yard(seed);
        uint64_t random = seed + 100;
        wits_vec3 low = {0, 0, 0}, high = {40, 0, 40};
        for (uint32_t i = 0; i < 10; i++) {
            wits_vec3 from = random_position(&random, low, high);
            add_yard_link(&yard, from, random_position(&random, low, high), i % 2);
            yard.links[i].surface = i % 3 ? 0 : YARD_PORTAL;
            yard.links[i].flags = i == 4 ? YARD_LOCKED : 0;
            yard.links[i].extra_cost = (float)(i % 4);
        }
        bake_yard(&yard);
        wits_nav_filter filter = {.size = sizeof filter, .costs[YARD_PORTAL] = seed % 3 ? 0.01f : 1};
        crossings += compare_with_oracle(&yard.scene, &filter, seed, &refused);
        filter.excluded_flags = YARD_LOCKED;
        filter.costs[YARD_ROAD] = INFINITY;
        crossings += compare_with_oracle(&yard.scene, &filter, seed, &refused);
        free_scene(&yard.scene);
    }
    require(crossings > 50 && refused > 0, "%u links were taken, and %u paths refused", crossings, refused);
}

TEST(a_drop_is_taken_one_way_and_a_link_with_no_ground_is_reported) {
    yard_t yard = {0};
    add_floor(&yard.scene, 0, 0, 10, 10, 4);
    add_floor(&yard.scene, 10, 0, 20, 10, 0);
    uint64_t drop = add_yard_link(&yard, (wits_vec3){10, 4, 5}, (wits_vec3){12, 0, 5}, true);
    uint64_t lost = add_yard_link(&yard, (wits_vec3){15, 0, 5}, (wits_vec3){5, 9, 5}, false);
    bake_yard(&yard);
    scene_t *scene = &yard.scene;
    wits_nav_point top = ground_at(scene, 2, 4, 5), bottom = ground_at(scene, 18, 0, 5), from, to;
    wits_nav_path path = {.size = sizeof path};
    assert_ok(wits_nav_find_path(scene->query, &top, &bottom, &path));
    assert_int_equal(path.count, 4);
    assert_int_equal(path.crossing_count, 1);
    assert_true(path.crossings[0].id == drop && path.crossings[0].kind == 101 && path.crossings[0].waypoint == 1);
    assert_int_equal(wits_nav_can_reach(scene->query, &bottom, &top), WITS_ERROR_NOT_FOUND);
    assert_ok(wits_nav_get_link_ends(scene->navmesh, lost, &from, &to));
    assert_true(from.polygon && !to.polygon);
    assert_int_equal(wits_nav_get_link_ends(scene->navmesh, 77, &from, &to), WITS_ERROR_NOT_FOUND);

    assert_ok(wits_nav_remove_link(scene->navmesh, drop, NULL));
    assert_ok(wits_nav_update(scene->navmesh, UINT32_MAX, NULL, NULL));
    uint32_t leg;
    assert_int_equal(wits_nav_check_path(scene->query, &path, &leg), WITS_ERROR_NOT_FOUND);
    assert_int_equal(leg, 1);
    assert_int_equal(wits_nav_can_reach(scene->query, &top, &bottom), WITS_ERROR_NOT_FOUND);
    free_scene(scene);
}

TEST(a_body_may_leave_closed_ground_but_not_enter_it) {
    yard_t yard = {0};
    add_floor(&yard.scene, 0, 0, 30, 12, 0);
    add_patch(&yard, 15, 6, 3, 9, 0, YARD_LOCKED);
    bake_yard(&yard);
    scene_t *scene = &yard.scene;
    wits_nav_point west = ground_at(scene, 3, 0, 6), inside = ground_at(scene, 13, 0, 6),
                   east = ground_at(scene, 27, 0, 6);
    wits_nav_filter filter = {.size = sizeof filter, .excluded_flags = YARD_LOCKED};
    assert_ok(wits_nav_set_filter(scene->query, &filter, NULL));
    wits_nav_point body = west;
    assert_ok(wits_nav_move(scene->query, &body, &east.position));
    assert_near(body.position.x, 12, 0.31);
    assert_ok(wits_nav_follow(scene->query, &body, &inside, 1, &(uint32_t){0}, 50));
    assert_near(body.position.x, 12, 0.31);
    body = inside;
    assert_ok(wits_nav_move(scene->query, &body, &west.position));
    assert_near(body.position.x, 3, 0.001);

    wits_nav_path path = {.size = sizeof path};
    assert_ok(wits_nav_find_path(scene->query, &inside, &west, &path));
    assert_near(path.length, 10, 0.01);
    assert_int_equal(wits_nav_can_reach(scene->query, &west, &inside), WITS_ERROR_NOT_FOUND);
    assert_int_equal(wits_nav_can_reach(scene->query, &inside, &east), WITS_ERROR_NOT_FOUND);

    wits_error error;
    filter.costs[7] = -1;
    assert_int_equal(wits_nav_set_filter(scene->query, &filter, &error), WITS_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "surface 7"));
    assert_int_equal(wits_nav_can_reach(scene->query, &west, &east), WITS_ERROR_NOT_FOUND);
    free_scene(scene);
}

// ---- Costs, against Dijkstra's search on a grid whose steps go in 48 directions

enum { SIDE = 160, NODES = SIDE * SIDE, STEP = 4, FINE = 4 };
#define SPACING 0.25f

typedef struct grid_t {
    float rates[SIDE * FINE][SIDE * FINE]; // infinite off the ground
    float costs[NODES];
    uint32_t queue[NODES];
} grid_t;

static float rate_at(const scene_t *scene, const wits_nav_filter *filter, float x, float z) {
    spot_t spot;
    if (wits_nav_nearest_spot(scene->navmesh, &(wits_vec3){x, 0, z}, 0.001f, NULL, NULL, &spot)) return INFINITY;
    return filter->costs[scene->navmesh->polygons[spot.polygon].surface];
}

static float step_cost(const grid_t *grid, int x, int z, int dx, int dz) {
    int samples = FINE * MAX(abs(dx), abs(dz));
    float sum = 0;
    for (int i = 0; i < samples; i++)
        sum += grid->rates[(FINE * (2 * samples * x + (2 * i + 1) * dx)) / (2 * samples)]
                          [(FINE * (2 * samples * z + (2 * i + 1) * dz)) / (2 * samples)];
    return sum / (float)samples * SPACING * sqrtf((float)(dx * dx + dz * dz));
}

static bool share_a_factor(int a, int b) {
    return (a % 2 == 0 && b % 2 == 0) || (a % 3 == 0 && b % 3 == 0);
}

static void spread_over_grid(grid_t *grid, uint32_t source) {
    for (uint32_t i = 0; i < NODES; i++) grid->costs[i] = i == source ? 0 : INFINITY;
    grid->queue[0] = source;
    for (uint32_t count = 1; count;) {
        uint32_t least = 0;
        for (uint32_t i = 1; i < count; i++) {
            if (grid->costs[grid->queue[i]] < grid->costs[grid->queue[least]]) least = i;
        }
        uint32_t at = grid->queue[least];
        grid->queue[least] = grid->queue[--count];
        int x = (int)at / SIDE, z = (int)at % SIDE;
        for (int i = 0; i < (2 * STEP + 1) * (2 * STEP + 1); i++) {
            int dx = i / (2 * STEP + 1) - STEP, dz = i % (2 * STEP + 1) - STEP;
            if (share_a_factor(dx, dz) || MIN(x + dx, z + dz) < 0 || MAX(x + dx, z + dz) >= SIDE) continue;
            uint32_t to = (uint32_t)((x + dx) * SIDE + z + dz);
            if (grid->costs[to] <= grid->costs[at]) continue;
            float cost = grid->costs[at] + step_cost(grid, x, z, dx, dz);
            if (cost >= grid->costs[to]) continue;
            if (grid->costs[to] == INFINITY) grid->queue[count++] = to;
            grid->costs[to] = cost;
        }
    }
}

static uint32_t pick_node(const scene_t *scene, uint64_t *random, wits_nav_point *point) {
    for (;;) {
        uint32_t x = pick(random, SIDE), z = pick(random, SIDE);
        if (!wits_nav_nearest(scene->navmesh, &(wits_vec3){(float)x * SPACING, 0, (float)z * SPACING}, 0, point) &&
            !point->island)
            return x * SIDE + z;
    }
}

// By samples 4 cm apart, each of which takes the cheapest ground within a millimeter.
static double sampled_cost(const scene_t *scene, const wits_nav_filter *filter, const wits_nav_path *path) {
    double total = 0;
    for (uint32_t leg = 1; leg < path->count; leg++) {
        wits_vec3 a = path->waypoints[leg - 1].position, b = path->waypoints[leg].position;
        float length = distance_in_plane(a, b);
        int samples = (int)(length * 25) + 1;
        for (int i = 0; i < samples; i++) {
            float part = ((float)i + 0.5f) / (float)samples, x = a.x + (b.x - a.x) * part, z = a.z + (b.z - a.z) * part;
            float aside_x = (a.z - b.z) / length * 0.001f, aside_z = (b.x - a.x) / length * 0.001f;
            total += fminf(rate_at(scene, filter, x + aside_x, z + aside_z),
                           rate_at(scene, filter, x - aside_x, z - aside_z)) *
                     length / (float)samples;
        }
    }
    return total;
}

TEST(paths_over_unequal_costs_are_as_cheap_as_a_fine_grid_finds) {
    static grid_t grid;
    double sum = 0, worst = 0, worst_ranked = 0;
    enum { SEEDS = 2, PATHS = 60 };
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        yard_t yard = make_yard(seed);
        bake_yard(&yard);
        scene_t *scene = &yard.scene;
        wits_nav_filter filter = {.size = sizeof filter, .costs = {1, seed % 2 ? 10 : 3, 0.5f}};
        assert_ok(wits_nav_set_filter(scene->query, &filter, NULL));
        for (int x = 0; x < SIDE * FINE; x++) {
            for (int z = 0; z < SIDE * FINE; z++)
                grid.rates[x][z] =
                    rate_at(scene, &filter, ((float)x + 0.5f) * SPACING / FINE, ((float)z + 0.5f) * SPACING / FINE);
        }
        uint64_t random = seed;
        wits_nav_point start, end;
        spread_over_grid(&grid, pick_node(scene, &random, &start));
        for (int i = 0; i < PATHS; i++) {
            float on_grid = grid.costs[pick_node(scene, &random, &end)], ranked;
            wits_nav_path path = {.size = sizeof path};
            assert_ok(wits_nav_find_path(scene->query, &start, &end, &path));
            assert_ok(wits_nav_check_path(scene->query, &path, NULL));
            if (i % 4 == 0) assert_near(sampled_cost(scene, &filter, &path), path.cost, 0.3 + 0.01 * path.cost);
            assert_ok(wits_nav_find_costs(scene->query, &start, &end, 1, INFINITY, &ranked));
            assert_true(ranked > on_grid * 0.9 - 1);
            sum += path.cost / on_grid;
            worst = fmax(worst, path.cost / on_grid);
            worst_ranked = fmax(worst_ranked, ranked / path.cost);
        }
        free_scene(scene);
    }
    print_message("cost over the grid's: mean %.4f, worst %.4f; find_costs over the path's: worst %.4f\n",
                  sum / (SEEDS * PATHS), worst, worst_ranked);
    assert_true(sum / (SEEDS * PATHS) < 1.001 && worst < 1.03 && worst_ranked < 1.2);
}

TEST(a_path_bends_at_mud_as_light_does) {
    yard_t yard = {0};
    add_floor(&yard.scene, 0, 0, 30, 30, 0);
    add_patch(&yard, 25, 15, 10, 20, YARD_MUD, 0);
    bake_yard(&yard);
    scene_t *scene = &yard.scene;
    assert_ok(wits_nav_set_filter(scene->query, &(wits_nav_filter){sizeof(wits_nav_filter), 0, {1, 2}}, NULL));
    wits_nav_point start = ground_at(scene, 5, 0, 4), end = ground_at(scene, 25, 0, 24);
    wits_nav_path path = {.size = sizeof path};
    assert_ok(wits_nav_find_path(scene->query, &start, &end, &path));
    assert_int_equal(path.count, 3);
    wits_vec3 bend = path.waypoints[1].position;
    assert_near((bend.z - 4) / distance_in_plane(start.position, bend),
                2 * (24 - bend.z) / distance_in_plane(bend, end.position), 0.002);
    free_scene(scene);
}

RUN_TESTS(CASE(closed_ground_is_a_wall_and_other_kinds_change_nothing),
          CASE(paths_with_links_are_the_cheapest_even_when_links_beat_the_straight_line),
          CASE(a_drop_is_taken_one_way_and_a_link_with_no_ground_is_reported),
          CASE(a_body_may_leave_closed_ground_but_not_enter_it),
          CASE(paths_over_unequal_costs_are_as_cheap_as_a_fine_grid_finds), CASE(a_path_bends_at_mud_as_light_does))
