// How influence spreads and fades: against shortest walks and closed forms, and the same in every variant.
#include "influence/theater.h"
#include "space/influence/influence.h"
#include "space/influence/spread.h"
#include "space/terrain/terrain.h"

#define SECOND WITS_SECOND
#define BEACONS "character beacon {}\n"

TEST(every_variant_gives_the_bits_of_the_rule) {
    enum { WIDTH = 37, COUNT = 1024, MARGIN = WIDTH + 1 };
    static const int offsets[] = {-1, 1, -WIDTH, WIDTH, -WIDTH - 1, 1 - WIDTH, WIDTH - 1, WIDTH + 1};
    float padded[COUNT + 2 * MARGIN] = {0}, *from = padded + MARGIN, wanted[COUNT], got[COUNT];
    uint8_t masks[COUNT];
    for (uint64_t random = 1, round = 0; round < 20; round++) {
        pass_t pass = {from, got, masks, WIDTH, between(&random, 0, 1), between(&random, 0, 1), between(&random, 0, 1)};
        for (int i = 0; i < COUNT; i++) {
            from[i] = pick(&random, 3) ? bounded_influence(expf(between(&random, -8, round % 2 ? 20 : -4))) : 0;
            masks[i] = pick(&random, 8) ? 255 : (uint8_t)pick(&random, 256);
        }
        for (int i = 0; i < COUNT; i++) {
            float best = from[i] * pass.keep;
            for (int k = 0; k < 8; k++) {
                if (masks[i] >> k & 1)
                    best = fmaxf(best, from[i + offsets[k]] * (k < 4 ? pass.straight : pass.diagonal));
            }
            wanted[i] = best < LEAST_INFLUENCE ? 0 : best;
        }
        for (uint32_t variant = 0; wits_simd_variant(variant); variant++) {
            spreader_t *spreader = wits_spreader_for(wits_simd_variant(variant));
            assert_true(!variant || spreader != wits_spreader_for(wits_simd_variant(variant - 1)));
            memset(got, 255, sizeof got);
            spreader(&pass, 0, COUNT);
            assert_memory_equal(got, wanted, sizeof got);
        }
    }
}

// ---- Against Dijkstra's algorithm

static void relax(const lattice_t *lattice, uint32_t cell, double *walks) {
    const cell_t *cells = lattice->cells;
    for (uint32_t i = cells[cell].first_opening; i < cells[cell + 1].first_opening; i++) {
        opening_t way = lattice->openings[i];
        walks[way.to] = fmin(walks[way.to], walks[cell] + lattice->spacing);
        for (uint32_t k = cells[way.to].first_opening; k < cells[way.to + 1].first_opening; k++) {
            opening_t turn = lattice->openings[k];
            if (turn.side / 2 != way.side / 2)
                walks[turn.to] = fmin(walks[turn.to], walks[cell] + lattice->spacing * sqrt(2));
        }
    }
}

static double *walks_from(const lattice_t *lattice, uint32_t start) {
    double *walks = calloc(lattice->cell_count, sizeof *walks);
    bool *is_done = calloc(lattice->cell_count, sizeof *is_done);
    require(walks && is_done, "out of memory");
    for (uint32_t i = 0; i < lattice->cell_count; i++) walks[i] = i == start ? 0 : INFINITY;
    for (uint32_t next = start; next != NONE;) {
        is_done[next] = true;
        relax(lattice, next, walks);
        next = NONE;
        for (uint32_t i = 0; i < lattice->cell_count; i++) {
            if (!is_done[i] && walks[i] < (next == NONE ? INFINITY : walks[next])) next = i;
        }
    }
    free(is_done);
    return walks;
}

TEST(it_settles_to_what_the_shortest_walk_gives) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        scene_t scene = make_building(seed, 2);
        bake_scene(&scene);
        text_t source = {0};
        append(&source, BEACONS "influence glow { over grid %s; from agents 100; spread 12 }", seed % 2 ? "1.3" : "2");
        theater_t theater = open_theater(text_in(&source), scene.navmesh, 0, NULL);
        influence_view_t view;
        assert_true(wits_view_map(theater.world, 0, &view));
        uint32_t start = 0, storeys_reached = 0;
        for (uint64_t random = seed; !start || view.lattice->cells[start].island;) start = pick(&random, view.count);
        post(theater, "beacon", 0, view.lattice->cells[start].position);
        run_for(theater, 20 * SECOND, SECOND);
        double *walks = walks_from(view.lattice, start);
        for (uint32_t i = 0; i < view.lattice->cell_count; i++) {
            wits_vec3 position = view.lattice->cells[i].position;
            double wanted = 100 * exp2(-walks[i] / 12);
            assert_near(sample(theater, "glow", 0, position), wanted, wanted * 1e-4 + LEAST_INFLUENCE);
            if (wanted > 0.1) storeys_reached |= position.y > 2 ? 2 : 1;
        }
        assert_int_equal(storeys_reached, 3);
        free(walks);
        clear(&source);
        close_theater(theater);
        free_scene(&scene);
    }
}

TEST(over_regions_it_settles_to_the_shortest_route) {
    scene_t scene = make_building(4, 1);
    bake_scene(&scene);
    wits_terrain *terrain;
    assert_ok(wits_terrain_build(scene.navmesh, NULL, &terrain, NULL));
    const graph_t *graph = &terrain->graph;
    theater_t theater =
        open_theater(BEACONS "influence glow { over regions; from agents 50; spread 20 }", scene.navmesh, 0, NULL);
    uint32_t start = 0;
    while (graph->regions[start + 1].first_gate == graph->regions[start].first_gate) start++;
    post(theater, "beacon", 0, graph->regions[start].center);
    post(theater, "beacon", 0, graph->regions[start].center);
    run_for(theater, SECOND, SECOND);
    assert_true(sample(theater, "glow", 0, graph->regions[start].center) == 0);
    assert_ok(wits_set_terrain(theater.world, terrain));
    run_for(theater, 5 * SECOND, SECOND);
    double routes[256];
    assert_in_range(graph->region_count, 4, COUNT_OF(routes));
    for (uint32_t i = 0; i < graph->region_count; i++) routes[i] = i == start ? 0 : INFINITY;
    for (uint32_t round = 0; round < graph->region_count * graph->region_count; round++) {
        uint32_t from = round % graph->region_count;
        for (uint32_t i = graph->regions[from].first_gate; i < graph->regions[from + 1].first_gate; i++)
            routes[graph->gates[i].to] =
                fmin(routes[graph->gates[i].to], routes[from] + fmax(graph->gates[i].length, 1));
    }
    for (uint32_t i = 0; i < graph->region_count; i++)
        assert_near(sample(theater, "glow", 0, graph->regions[i].center), 100 * exp2(-routes[i] / 20), 0.01);
    close_theater(theater);
    wits_terrain_destroy(terrain);
    free_scene(&scene);
}

// ---- Walls, doors and links

static float behind_the_wall(const wits_navmesh *navmesh, const wits_nav_link *link) {
    theater_t theater = open_theater(BEACONS "influence glow { from agents 1; spread 7 }", navmesh, 0, NULL);
    if (link) assert_ok(wits_set_link(theater.world, link));
    post(theater, "beacon", 0, (wits_vec3){10.3f, 0, 1.5f});
    run_for(theater, 3 * SECOND, SECOND / 10);
    assert_true(sample(theater, "glow", 0, (wits_vec3){10.35f, 0, 1.5f}) == 1);
    float value = sample(theater, "glow", 0, (wits_vec3){10.65f, 0, 1.5f});
    close_theater(theater);
    return value;
}

TEST(it_passes_a_narrow_door_and_a_link_but_no_thin_wall) {
    wits_navmesh *sealed = two_rooms(false), *open = two_rooms(true);
    wits_nav_link link = {sizeof link, .id = 1, {9.5f, 0, 1.5f}, {11.5f, 0, 1.5f}, .is_one_way = true};
    assert_true(behind_the_wall(sealed, NULL) == 0);
    assert_near(behind_the_wall(open, NULL), 0.25, 1e-4); // 7 m to the door, and 7 m back
    assert_near(behind_the_wall(sealed, &link), exp2(-4.0 / 7), 0.05);
    link = (wits_nav_link){sizeof link, .id = 1, link.to, link.from, .is_one_way = true};
    assert_true(behind_the_wall(sealed, &link) == 0);
    wits_nav_destroy(sealed);
    wits_nav_destroy(open);
}

TEST(it_is_round) {
    theater_t theater = open_theater(BEACONS "influence glow { from agents 1; spread 10 }", NULL, 0, NULL);
    post(theater, "beacon", 0, (wits_vec3){0});
    run_for(theater, 3 * SECOND, SECOND);
    for (int degrees = 0; degrees < 360; degrees += 5) {
        float angle = (float)degrees / 57.29578f;
        wits_vec3 position = {roundf(30 * cosf(angle)), 0, roundf(30 * sinf(angle))};
        assert_near(-10 * log2f(sample(theater, "glow", 0, position)) / vec3_length(position), 1.041, 0.042);
    }
    close_theater(theater);
}

TEST(open_ground_follows_the_up_axis) {
    theater_t theater = open_theater(
        BEACONS "influence glow { over grid 1 within 9 of vec3(100, 200, 3); from agents 1; spread 4 }", NULL, 0, NULL);
    assert_ok(wits_set_ground(theater.world, &(wits_ground_desc){sizeof(wits_ground_desc), .up = WITS_NAV_UP_Z}));
    post(theater, "beacon", 0, (wits_vec3){100, 204, 3});
    run_for(theater, SECOND, SECOND);
    assert_near(sample(theater, "glow", 0, (wits_vec3){100, 196, 3}), 0.25, 1e-4);
    assert_true(sample(theater, "glow", 0, (wits_vec3){100, 210, 3}) == 0);
    close_theater(theater);
}

// ---- Time

TEST(settings_mean_the_same_whatever_the_step_and_the_spacing) {
    static const char *const spacings[] = {"0.5", "1", "2"};
    static const wits_duration steps[] = {16667, 100000, 2 * SECOND};
    for (uint32_t i = 0; i < 9; i++) {
        text_t source = {0};
        append(&source,
               BEACONS "influence trace { over grid %s within 30; spread 4; decay 2s; speed 8 }\n"
                       "influence glow { over grid %s within 4; from agents 1; blend 1s; speed 8 }",
               spacings[i / 3], spacings[i / 3]);
        theater_t theater = open_theater(text_in(&source), NULL, 0, NULL);
        post(theater, "beacon", 0, (wits_vec3){0});
        deposit(theater, "trace", 0, (wits_vec3){0}, 64);
        run_for(theater, 2 * SECOND, steps[i % 3]);
        assert_near(sample(theater, "glow", 0, (wits_vec3){0}), 0.75, 1e-4);
        assert_near(sample(theater, "trace", 0, (wits_vec3){0}), 32, 1e-3);
        assert_near(sample(theater, "trace", 0, (wits_vec3){8, 0, 0}), 16 * sqrt(0.5), 1e-3); // it came a second ago
        assert_near(sample(theater, "trace", 0, (wits_vec3){16, 0, 0}), 4, 1e-3);
        assert_true(sample(theater, "trace", 0, (wits_vec3){18, 0, 0}) == 0);
        run_for(theater, 86400 * SECOND, 86400 * SECOND);
        assert_true(sample(theater, "trace", 0, (wits_vec3){0}) == 0);
        assert_near(sample(theater, "glow", 0, (wits_vec3){0}), 1, 1e-4);
        clear(&source);
        close_theater(theater);
    }
}

TEST(sources_count_at_every_update_however_rare_the_passes) {
    static const wits_duration steps[] = {16667, SECOND / 4, 2 * SECOND};
    for (uint32_t i = 0; i < COUNT_OF(steps); i++) {
        theater_t theater =
            open_theater(BEACONS "influence glow { over grid 10; from agents 1; speed 1; decay 10s }\n"
                                 "influence slow { over grid 10; from agents 1; speed 1; decay 10s; blend 6s }",
                         NULL, 0, NULL);
        post(theater, "beacon", 0, (wits_vec3){0});
        run_for(theater, SECOND / 4, steps[i]);
        assert_true(sample(theater, "glow", 0, (wits_vec3){0}) == 1);
        assert_true(sample(theater, "glow", 0, (wits_vec3){10, 0, 0}) == 0);
        run_for(theater, 12 * SECOND - SECOND / 4, steps[i]);
        assert_near(sample(theater, "glow", 0, (wits_vec3){10, 0, 0}), 0.25, 1e-4);
        assert_near(sample(theater, "slow", 0, (wits_vec3){0}), 0.75, 1e-4);
        close_theater(theater);
    }
}

RUN_TESTS(CASE(sources_count_at_every_update_however_rare_the_passes), CASE(every_variant_gives_the_bits_of_the_rule),
          CASE(it_settles_to_what_the_shortest_walk_gives), CASE(over_regions_it_settles_to_the_shortest_route),
          CASE(it_passes_a_narrow_door_and_a_link_but_no_thin_wall), CASE(it_is_round),
          CASE(open_ground_follows_the_up_axis), CASE(settings_mean_the_same_whatever_the_step_and_the_spacing))
