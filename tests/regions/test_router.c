// Routes in C, against a plain search of the public graph.
#include "regions/rooms.h"

enum { MOST_REGIONS = 256 };

static float toll_from(void *context, uint32_t region, const wits_vec3 *center) {
    (void)center;
    return ((const float *)context)[region];
}

static wits_region region_in(const wits_terrain *terrain, uint32_t index) {
    wits_region region = {.size = sizeof region};
    assert_ok(wits_terrain_get_region(terrain, index, &region));
    return region;
}

// Dijkstra's method, with no heap.
static double least_cost(const wits_terrain *terrain, const float *tolls, uint32_t from, uint32_t to) {
    uint32_t count = info_of(terrain).region_count;
    double costs[MOST_REGIONS];
    bool is_settled[MOST_REGIONS] = {0};
    for (uint32_t i = 0; i < MOST_REGIONS; i++) costs[i] = i == from ? 0 : INFINITY;
    for (uint32_t round = 0; round < count; round++) {
        uint32_t best = NONE;
        for (uint32_t i = 0; i < count; i++)
            best = !is_settled[i] && (best == NONE || costs[i] < costs[best]) ? i : best;
        require(best != NONE, "no region is left");
        is_settled[best] = true;
        wits_gate gate = {.size = sizeof gate};
        for (uint32_t i = 0; !wits_terrain_get_gate(terrain, best, i, &gate); i++)
            costs[gate.region] =
                MIN(costs[gate.region], costs[best] + gate.length * (1 + (tolls[best] + tolls[gate.region]) / 2));
    }
    return costs[to];
}

static uint32_t check_routes(const wits_terrain *terrain, wits_router *router, uint64_t random) {
    uint32_t count = info_of(terrain).region_count, found = 0;
    assert_true(count <= MOST_REGIONS);
    float tolls[MOST_REGIONS] = {0}, loads[MOST_REGIONS] = {0}, both[MOST_REGIONS] = {0};
    for (uint32_t round = 0; round < 60; round++) {
        uint32_t from = pick(&random, count), to = pick(&random, count), quota = pick(&random, 4);
        wits_route_desc desc = {sizeof desc,
                                region_in(terrain, from).center,
                                region_in(terrain, to).center,
                                between(&random, 0, 2),
                                toll_from,
                                tolls};
        for (uint32_t i = 0; i < count; i++) {
            tolls[i] = pick(&random, 3) ? 0 : between(&random, 0, 5);
            both[i] = tolls[i] + desc.overlap_weight * loads[i];
        }
        wits_route route = {.size = sizeof route};
        wits_status status = wits_router_begin(router, &desc);
        uint32_t slices = 0;
        for (; !status && !route.is_done; slices++) status = wits_router_continue(router, quota, &route);
        double least = least_cost(terrain, both, from, to);
        assert_int_equal(status, least < INFINITY ? WITS_OK : WITS_ERROR_NOT_FOUND);
        if (status) continue;
        found++;
        assert_near(route.length + route.toll_cost + route.overlap_cost, least, 1e-4 * least);
        assert_true(route.regions[0] == from && route.regions[route.region_count - 1] == to);
        assert_true(!quota || slices * quota >= route.region_count);
        assert_ok(wits_router_take(router));
        assert_int_equal(wits_router_take(router), WITS_ERROR_STALE);
        for (uint32_t i = 0; i < route.region_count; i++) loads[route.regions[i]]++;
        assert_ok(wits_router_fade(router, 0.75f));
        for (uint32_t i = 0; i < count; i++) loads[i] *= 0.75f;
    }
    return found;
}

TEST(routes_cost_what_a_plain_search_finds) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        rooms_t rooms = make_rooms(seed, seed ? 4 : 1, seed ? 4 : 1);
        wits_terrain *terrain = terrain_on(rooms.scene.navmesh);
        counted_t counted;
        counted_init(&counted);
        wits_router *router;
        assert_ok(wits_router_create(terrain, &counted.allocator, &router));
        size_t allocations = counted.allocations;
        assert_true(check_routes(terrain, router, seed) > 20);
        wits_router_destroy(router);
        assert_true(counted.allocations == allocations && !counted.live_bytes);
        wits_terrain_destroy(terrain);
        free_scene(&rooms.scene);
    }
}

TEST(bad_calls_and_a_lack_of_memory_are_refused) {
    rooms_t rooms = make_rooms(0, 2, 1);
    wits_terrain *terrain = terrain_on(rooms.scene.navmesh);
    wits_router *router;
    counted_t counted;
    for (size_t failing = 1; failing <= 2; failing++) {
        counted_init(&counted);
        counted.fail_at = failing;
        assert_int_equal(wits_router_create(terrain, &counted.allocator, &router), WITS_ERROR_MEMORY);
        assert_true(!router && !counted.live_bytes);
    }
    assert_ok(wits_router_create(terrain, NULL, &router));
    wits_route_desc desc = {sizeof desc, region_in(terrain, 0).center, .to = {500, 0, 0}};
    assert_int_equal(wits_router_begin(router, &desc), WITS_ERROR_NOT_FOUND);
    assert_int_equal(wits_router_continue(router, 0, &(wits_route){.size = sizeof(wits_route)}), WITS_ERROR_STALE);
    assert_int_equal(wits_router_take(router), WITS_ERROR_STALE);
    desc.to = desc.from;
    desc.overlap_weight = NAN;
    assert_int_equal(wits_router_begin(router, &desc), WITS_ERROR_ARGUMENT);
    assert_int_equal(wits_router_fade(router, 2), WITS_ERROR_ARGUMENT);
    wits_router_destroy(router);
    wits_terrain_destroy(terrain);
    free_scene(&rooms.scene);
}

RUN_TESTS(CASE(routes_cost_what_a_plain_search_finds), CASE(bad_calls_and_a_lack_of_memory_are_refused))
