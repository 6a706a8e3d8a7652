// Routes and corridors in the language, walked on real ground.
#include "move/field.h"
#include "regions/rooms.h"
#include "support/recording.h"

#define SOURCE(lines)                                                                                        \
    "allow unused\nfaction reds\nfaction blues\nfact goal: vec3\nmemory result: int\nmemory way: corridor\n" \
    "params caution { overlap: float = 3 }\nroute careful { " lines " }\n"                                   \
    "behavior errand { selector when result == 0 {\n"                                                        \
    "  sequence { find: set way = careful(to: goal); along way { walk: go(goal) }; set result = 1 }\n"       \
    "  set result = 2 } }\n"                                                                                 \
    "character red { faction = reds; runs errand }\ncharacter blue: red { faction = blues }\n"               \
    "character loner: red { caution.overlap = 0 }\n"

static const wits_vec3 west = {4, 0, 30}, east = {56, 0, 30};

typedef struct level_t {
    scene_t scene;
    wits_terrain *terrain;
} level_t;

// 60 m square. With a wall, that runs along x = 30 and has doors at z = 10, 30 and 52.
static level_t make_level(bool has_wall) {
    level_t level = {.scene.settings = {sizeof(wits_nav_settings), .radius = 0.4f, .cell = 0.25f}};
    static const float parts[][2] = {{0, 8.5f}, {11.5f, 28.5f}, {31.5f, 50.5f}, {53.5f, 60}};
    add_floor(&level.scene, 0, 0, 60, 60, 0);
    for (uint32_t i = 0; has_wall && i < COUNT_OF(parts); i++)
        add_solid(&level.scene, 29.7f, parts[i][0], 30.3f, parts[i][1]);
    bake_scene(&level.scene);
    level.terrain = terrain_on(level.scene.navmesh);
    return level;
}

static void free_level(level_t *level) {
    wits_terrain_destroy(level->terrain);
    free_scene(&level->scene);
}

static field_t *open_level(const level_t *level, const char *source, uint32_t work, uint32_t flags) {
    field_t *field = open_field(source, level->scene.navmesh, flags, NULL);
    assert_ok(wits_set_terrain(field->world, level->terrain));
    if (work) assert_ok(wits_set_budget(field->world, &(wits_budget){sizeof(wits_budget), work, .quota = 2}));
    return field;
}

// Steps until the walker has passed x = 30, and gives its z, to the nearest door.
static int door_taken(field_t *field, uint32_t walker) {
    for (uint32_t step = 0; step < 2000 && position_of(field, walker).x < 30; step++) step_field(field);
    require(position_of(field, walker).x >= 30, "it stopped at %f %f", (double)position_of(field, walker).x,
            (double)position_of(field, walker).z);
    float z = position_of(field, walker).z;
    return z < 20 ? 10 : z < 40 ? 30 : 52;
}

// The same, by its corridor.
static int door_chosen(field_t *field, uint32_t walker) {
    for (uint32_t step = 0; step < 500 && !value_in(field, walker, WITS_KIND_MEMORY, "way").count; step++)
        step_field(field);
    wits_value way = value_in(field, walker, WITS_KIND_MEMORY, "way");
    for (uint32_t i = 1; i < way.count; i++) {
        float z = (way.items[i - 1].vector.z + way.items[i].vector.z) / 2;
        if (way.items[i].vector.x > 30) return z < 20 ? 10 : z < 40 ? 30 : 52;
    }
    return 0;
}

static const char *why_at(const text_t *recorded, uint64_t step, const char *node, char *text, size_t size) {
    wits_recording *recording;
    assert_ok(wits_recording_open(recorded->bytes, recorded->length, NULL, &recording, NULL));
    const char *answer = NULL;
    wits_error error;
    require(!wits_why(recording, "red#0", step, node, &answer, &error), "%s", error.message);
    snprintf(text, size, "%s", answer);
    wits_recording_destroy(recording);
    return text;
}

TEST(a_walk_goes_round_what_its_route_avoids_and_why_gives_the_costs) {
    level_t level = make_level(false);
    field_t *field = open_level(&level, SOURCE("avoid distance(it, vec3(30, 0, 30)) < 14 weight 10"), 0, 0);
    text_t recorded = {0};
    record_into(field->world, &recorded);
    add_walker(field, "red", west, east);
    float nearest = INFINITY;
    for (uint32_t step = 0; step < 1200 && !result_of(field, 0); step++) {
        step_field(field);
        nearest = MIN(nearest, distance_to(field, 0, (wits_vec3){30, 0, 30}));
    }
    assert_int_equal(result_of(field, 0), ARRIVED);
    assert_true(nearest > 8);
    assert_ok(wits_record_stop(field->world));
    char text[4096];
    assert_contains(why_at(&recorded, 1, "find", text, sizeof text), "distance costs ");
    assert_contains(text, "< 14 costs 0");
    clear(&recorded);
    close_field(field);
    free_level(&level);
}

TEST(a_route_avoids_influence) {
    level_t level = make_level(true);
    field_t *field =
        open_level(&level,
                   SOURCE("avoid presence.hostile weight 50") "faction greens { hostile reds }\n"
                                                              "influence presence per faction { from agents 1; spread "
                                                              "6 }\nobject tower { faction = greens }\n",
                   0, 0);
    add_walker(field, "tower", (wits_vec3){33, 0, 24}, east);
    for (uint32_t step = 0; step < 100; step++) step_field(field);
    assert_int_equal(door_taken(field, add_walker(field, "red", west, east)), 52);
    close_field(field);
    free_level(&level);
}

TEST(comrades_who_ask_in_one_step_diverge_until_their_routes_lapse) {
    level_t level = make_level(true);
    for (uint32_t work = 0; work <= 1000; work = work ? work * 200 : 5) {
        field_t *field = open_level(&level, SOURCE("avoid overlap weight caution.overlap; lasts 10s"), work, 0);
        static const char *const characters[] = {"red", "red", "red", "blue"};
        for (uint32_t i = 0; i < COUNT_OF(characters); i++)
            add_walker(field, characters[i], (wits_vec3){4, 0, 29 + (float)i}, east);
        assert_int_equal(door_chosen(field, 0) + door_chosen(field, 1) + door_chosen(field, 2), 10 + 30 + 52);
        assert_int_equal(door_chosen(field, 3), 30);
        assert_int_equal(door_chosen(field, add_walker(field, "loner", west, east)), 30);
        assert_int_not_equal(door_chosen(field, add_walker(field, "red", west, east)), 30);
        assert_int_not_equal(door_chosen(field, add_walker(field, "blue", west, east)), 30);
        for (uint32_t step = 0; step < 220; step++) step_field(field);
        assert_int_equal(door_chosen(field, add_walker(field, "blue", west, east)), 30);
        close_field(field);
    }
    free_level(&level);
}

TEST(a_shut_door_cuts_a_corridor_and_later_routes_go_round) {
    level_t level = make_level(true);
    field_t *field = open_level(&level, SOURCE("avoid it.z > 20 weight 10"), 0, 0);
    add_walker(field, "red", west, east);
    assert_int_equal(door_chosen(field, 0), 10);
    for (uint32_t step = 0; step < 60; step++) step_field(field);
    wits_nav_volume door = box_at(1, 30, 10, 1.6f);
    assert_ok(wits_set_volume(field->world, &door));
    assert_int_equal(door_taken(field, 0), 30);
    finish_errand(field, 0);
    assert_int_equal(result_of(field, 0), ARRIVED);
    assert_int_equal(door_chosen(field, add_walker(field, "red", west, east)), 30);
    close_field(field);
    free_level(&level);
}

#define BY_HAND(block)                                              \
    "allow unused\nfact goal: vec3\nmemory result: int\n"           \
    "memory way: corridor = [vec3(20, 0, 10), vec3(40, 0, 10)]\n"   \
    "memory other: corridor = [vec3(40, 0, 52), vec3(20, 0, 52)]\n" \
    "behavior errand { sequence when result == 0 { " block "; set result = 1 } }\ncharacter red { runs errand }\n"

TEST(a_corridor_may_be_written_joined_nested_changed_and_left) {
    static const struct {
        const char *source;
        int door;
    } cases[] = {
        {BY_HAND("along way { go(goal) }"), 10},
        {BY_HAND("along other { follow(goal) }"), 52},
        {BY_HAND("along way { along other { go(goal) } }"), 52},
        {BY_HAND("along way { along other { wait 100ms }; go(goal) }"), 10},
        {BY_HAND("along way { parallel { go(goal); sequence { wait 1s; set way = other } } }"), 52},
        {BY_HAND("along way { condition in_corridor(vec3(30, 0, 10)) and not in_corridor(goal) }; go(goal)"), 30},
        {BY_HAND("along [] { go(goal) }"), 30},
        {BY_HAND("condition choke_distance(vec3(30, 0, 14)) < 4.5 and chokes(goal, 28).count == 1 and "
                 "region_of(region_center(3)) == 3 and region_of(goal * 9) == -1 and choke_importance(goal) > 0.1; "
                 "go(nearest_choke(vec3(0, 0, 60))); go(goal)"),
         52},
    };
    level_t level = make_level(true);
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        field_t *field = open_level(&level, cases[i].source, 0, 0);
        require(door_taken(field, add_walker(field, "red", west, east)) == cases[i].door, "case %u took another door",
                i);
        finish_errand(field, 0);
        assert_int_equal(result_of(field, 0), ARRIVED);
        close_field(field);
    }
    free_level(&level);
}

TEST(a_corridor_leads_over_a_link) {
    level_t level = {.scene.settings = {sizeof(wits_nav_settings), .radius = 0.4f, .cell = 0.25f}};
    const wits_nav_link links[] = {{sizeof *links, 1, 1, {28, 0, 30}, .to = {32, 0, 30}},
                                   {sizeof *links, 1, 2, {28, 0, 8}, {32, 0, 8}, .is_one_way = true}};
    add_floor(&level.scene, 0, 0, 29, 60, 0);
    add_floor(&level.scene, 31, 0, 60, 60, 0);
    level.scene.links = links;
    level.scene.link_count = COUNT_OF(links);
    bake_scene(&level.scene);
    level.terrain = terrain_on(level.scene.navmesh);
    field_t *field = open_level(&level,
                                SOURCE("avoid it.z > 20 weight 10") "link jump = 1 by leap(to)\n"
                                                                    "memory landing: vec3\nbehavior leap(to: vec3) { "
                                                                    "set landing = to; wait 200ms }\n",
                                0, 0);
    add_walker(field, "red", west, east);
    wits_vec3 landing = {0};
    for (uint32_t step = 0; step < 1200 && landing.x == 0; step++) {
        step_field(field);
        landing = value_in(field, 0, WITS_KIND_MEMORY, "landing").vector;
    }
    assert_near(landing.z, 8, 0.5);
    put_vector(field, 0, "position", landing);
    finish_errand(field, 0);
    assert_int_equal(result_of(field, 0), ARRIVED);
    close_field(field);
    free_level(&level);
}

// The wall is 10 m thick, so its doors are halls.
static level_t make_halls(void) {
    level_t level = {.scene.settings = {sizeof(wits_nav_settings), .radius = 0.4f, .cell = 0.25f}};
    static const float parts[][2] = {{0, 8}, {11, 29}, {32, 40}};
    add_floor(&level.scene, 0, 0, 60, 40, 0);
    for (uint32_t i = 0; i < COUNT_OF(parts); i++) add_solid(&level.scene, 25, parts[i][0], 35, parts[i][1]);
    bake_scene(&level.scene);
    level.terrain = terrain_on(level.scene.navmesh);
    return level;
}

static void put_in_hall(field_t *field, float x, float half_length, uint32_t surface) {
    wits_nav_volume door = {sizeof door, WITS_NAV_BOX, 1, {x, 1, 9.5f}, {half_length, 2, 2}, .surface = surface};
    assert_ok(wits_set_volume(field->world, &door));
    step_field(field);
}

// Which hall a new walker's corridor has.
static int hall_chosen(field_t *field) {
    uint32_t walker = add_walker(field, "red", (wits_vec3){5, 0, 9}, (wits_vec3){55, 0, 9});
    step_field(field);
    wits_value way = value_in(field, walker, WITS_KIND_MEMORY, "way");
    assert_true(way.count > 2);
    for (uint32_t i = 0; i < way.count; i++) {
        wits_vec3 point = way.items[i].vector;
        if (point.z > 22 && point.x > 30) return 30;
    }
    return 10;
}

TEST(a_route_sees_a_door_anywhere_in_a_hall_and_what_surfaces_cost) {
    level_t level = make_halls();
    field_t *field = open_level(&level, SOURCE("") "surface mud = 1 cost 20\nsurface water = 2 closed\n", 0, 0);
    for (uint32_t i = 0; i < 10; i++) {
        put_in_hall(field, 25.5f + (float)i, 0.2f, i % 2 ? 2 : WITS_NAV_BLOCKED);
        require(hall_chosen(field) == 30, "door %u was missed", i);
        assert_ok(wits_remove_volume(field->world, 1));
        assert_int_equal(hall_chosen(field), 10);
    }
    put_in_hall(field, 30, 4, 1);
    assert_int_equal(hall_chosen(field), 30);
    put_in_hall(field, 30, 0.25f, 1);
    assert_int_equal(hall_chosen(field), 10);
    put_in_hall(field, 15, 1, WITS_NAV_BLOCKED); // it can be walked round
    assert_int_equal(hall_chosen(field), 10);
    close_field(field);
    free_level(&level);
}

// Walks to the end, and gives what `why` says of the node in every tenth step.
static const char *told_on_the_way(field_t *field, wits_vec3 from, wits_vec3 to, const char *node, float *length) {
    static char told[1 << 18];
    text_t recorded = {0};
    record_into(field->world, &recorded);
    *length = finish_errand(field, add_walker(field, "red", from, to));
    assert_ok(wits_record_stop(field->world));
    wits_recording *recording;
    assert_ok(wits_recording_open(recorded.bytes, recorded.length, NULL, &recording, NULL));
    const char *answer;
    size_t used = 0;
    told[0] = 0;
    for (uint64_t step = 3; used < sizeof told && !wits_why(recording, "red#0", step, node, &answer, NULL); step += 10)
        used += (size_t)snprintf(told + used, sizeof told - used, "%s", answer);
    wits_recording_destroy(recording);
    clear(&recorded);
    return told;
}

#define WRITTEN(points)                                                                                      \
    "allow unused\nfact goal: vec3\nmemory result: int\nmemory way: corridor = [" points "]\n"               \
    "behavior errand { sequence when result == 0 { keep: along way { walk: go(goal) }; set result = 1 } }\n" \
    "character red { runs errand }\n"

TEST(why_says_that_the_last_leg_is_cut) {
    level_t level = make_halls();
    for (uint32_t is_shut = 0; is_shut < 2; is_shut++) {
        field_t *field = open_level(&level, WRITTEN("vec3(5, 0, 9), vec3(55, 0, 9)"), 0, 0);
        put_in_hall(field, is_shut ? 30 : 15, 0.2f, WITS_NAV_BLOCKED);
        float length;
        const char *told = told_on_the_way(field, (wits_vec3){5, 0, 9}, (wits_vec3){55, 0, 9}, "walk", &length);
        assert_int_equal(result_of(field, 0), ARRIVED);
        assert_int_equal(length > 60, is_shut);
        require((strstr(told, "the corridor is cut") != NULL) == is_shut, "%s", told);
        close_field(field);
    }
    free_level(&level);
}

TEST(a_circuit_is_kept_and_why_names_the_points_that_are_not) {
    static const struct {
        const char *source, *told;
        bool goes_round;
    } cases[] = {
        {WRITTEN("vec3(5, 0, 9), vec3(5, 0, 35), vec3(45, 0, 35), vec3(55, 0, 9), vec3(5, 0, 9)"), NULL, true},
        {WRITTEN("vec3(5, 0, 9), vec3(5, 9, 35), vec3(45, 9, 35), vec3(55, 0, 9)"),
         "no ground within 2 m: 2, the first at", false},
        {WRITTEN("vec3(5, 0, 9), vec3(5, 0, 35), vec3(5, 0, 9), vec3(55, 0, 9)"), "doubles back from them: 1", false},
    };
    level_t level = make_halls();
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        field_t *field = open_level(&level, cases[i].source, 0, 0);
        float length;
        const char *told = told_on_the_way(field, (wits_vec3){5, 0, 9}, (wits_vec3){55, 0, 9}, "keep", &length);
        assert_int_equal(result_of(field, 0), ARRIVED);
        assert_int_equal(length > 60, cases[i].goes_round);
        if (cases[i].told) assert_contains(told, cases[i].told);
        if (!cases[i].told) require(!strstr(told, "left out"), "%s", told);
        close_field(field);
    }
    free_level(&level);
}

TEST(a_route_counts_the_extra_cost_of_a_link) {
    for (uint32_t is_dear = 0; is_dear < 2; is_dear++) {
        level_t level = {.scene.settings = {sizeof(wits_nav_settings), .radius = 0.4f, .cell = 0.25f}};
        const wits_nav_link links[] = {{sizeof *links, 1, 1, {28, 0, 9}, {32, 0, 9}, .extra_cost = is_dear ? 99 : 0},
                                       {sizeof *links, 1, 2, {28, 0, 36}, .to = {32, 0, 36}}};
        add_floor(&level.scene, 0, 0, 29, 40, 0);
        add_floor(&level.scene, 31, 0, 60, 40, 0);
        level.scene.links = links;
        level.scene.link_count = COUNT_OF(links);
        bake_scene(&level.scene);
        level.terrain = terrain_on(level.scene.navmesh);
        field_t *field = open_level(&level, SOURCE(""), 0, 0);
        assert_int_equal(hall_chosen(field), is_dear ? 30 : 10);
        close_field(field);
        free_level(&level);
    }
}

// Two agents go to and fro for ever, each time by a new route. False at the first failure, which must be of memory.
static bool commute(const level_t *level, const wits_program *program, counted_t *counted, uint32_t steps) {
    wits_world *world = NULL;
    wits_agent agents[2];
    wits_vec3 positions[2] = {{22, 0, 9}, {22, 0, 12}};
    const wits_navmesh *navmesh = level->scene.navmesh;
    wits_world_desc desc = {sizeof desc, .program = program, .allocator = &counted->allocator};
    wits_status status = wits_world_create(&desc, &world, NULL);
    if (!status)
        status = wits_set_ground(
            world, &(wits_ground_desc){sizeof(wits_ground_desc), .navmesh_count = 1, .navmeshes = &navmesh});
    if (!status) status = wits_set_terrain(world, level->terrain);
    if (!status) status = wits_set_budget(world, &(wits_budget){sizeof(wits_budget), 20, .quota = 2});
    if (!status) status = wits_spawn(world, id_of(program, WITS_KIND_CHARACTER, "red"), NULL, agents, 2);
    size_t warm = 0;
    uint32_t crossings = 0;
    for (uint32_t step = 0; !status && step < steps; step++) {
        wits_move moves[2];
        if (step == 2000) warm = counted->allocations, crossings = 0;
        status = wits_set_vectors(world, id_of(program, WITS_KIND_FACT, "position"), agents, positions, 2);
        if (!status) status = wits_step(world, STEP);
        if (!status) status = wits_get_moves(world, agents, moves, sizeof *moves, 2);
        if (!status) crossings += (positions[0].x < 30) != (moves[0].position.x < 30);
        for (uint32_t i = 0; !status && i < 2; i++) positions[i] = moves[i].position;
    }
    if (warm) assert_true(counted->allocations == warm && crossings >= 2);
    wits_world_destroy(world);
    assert_int_equal(counted->live_bytes, 0);
    require(!status || status == WITS_ERROR_MEMORY, "status %d", (int)status);
    return !status;
}

TEST(a_world_survives_any_allocation_failing_and_makes_none_once_warm) {
    level_t level = make_halls();
    wits_program *program =
        compile_text("memory way: corridor\nroute careful { avoid overlap weight 3 }\n"
                     "behavior trip(goal: vec3) { set way = careful(to: goal); along way { go(goal, within: 2) } }\n"
                     "behavior errand { trip(vec3(40, 0, 9)); trip(vec3(20, 0, 9)) }\ncharacter red { runs errand }\n");
    counted_t counted;
    counted_init(&counted);
    assert_true(commute(&level, program, &counted, 4000));
    counted_init(&counted);
    assert_true(commute(&level, program, &counted, 40));
    for (size_t i = 1, count = counted.allocations; i <= count; i++) {
        counted_init(&counted);
        counted.fail_at = i;
        require(!commute(&level, program, &counted, 40), "the failure of allocation %zu went unreported", i);
    }
    wits_program_destroy(program);
    free_level(&level);
}

static uint32_t region_under(const level_t *level, wits_vec3 position) {
    uint32_t region = NONE;
    wits_terrain_find_region(level->terrain, &position, &region);
    return region;
}

// Within a meter and a half of one of the regions that its points are in.
static bool is_near_corridor(const level_t *level, field_t *field) {
    wits_vec3 position = position_of(field, 0);
    wits_value way = value_in(field, 0, WITS_KIND_MEMORY, "way");
    for (uint32_t probe = 0; probe < 9; probe++) {
        uint32_t row = probe / 3;
        wits_vec3 offset = {(float)((probe + 1) % 3) - 1, 0, (float)((row + 1) % 3) - 1};
        uint32_t region = region_under(level, vec3_add(position, vec3_scale(offset, 1.5f)));
        for (uint32_t i = 0; i < way.count; i++) {
            if (region_under(level, way.items[i].vector) == region) return true;
        }
    }
    return false;
}

TEST(walks_keep_to_winding_corridors) {
    uint32_t steps = 0, outside = 0;
    for (uint64_t seed = 0; seed < 4; seed++) {
        rooms_t rooms = make_rooms(seed, seed ? 4 : 1, seed ? 4 : 1);
        level_t level = {rooms.scene, terrain_on(rooms.scene.navmesh)};
        for (uint64_t round = 0, random = seed; round < 12; round++) {
            wits_nav_point from = random_point(&level.scene, &random), to = random_point(&level.scene, &random);
            field_t *field = open_level(&level, SOURCE("avoid region_of(it) % 3 == 0 weight 20"), 0, 0);
            add_walker(field, "red", from.position, to.position);
            for (uint32_t step = 0; step < 3000 && !result_of(field, 0); step++) {
                step_field(field);
                if (step % 8 == 0 && from.island == to.island) steps++, outside += !is_near_corridor(&level, field);
            }
            assert_int_equal(result_of(field, 0), from.island == to.island ? ARRIVED : FAILED);
            close_field(field);
        }
        free_level(&level);
    }
    print_message("outside the corridor in %u of %u samples\n", outside, steps);
    assert_true(steps > 1000 && outside * 100 < steps);
}

// A route that had missed a shut door would lead to a walk that is cut.
TEST(walks_along_fresh_routes_are_not_cut_whichever_doors_are_shut) {
    uint32_t walks[2] = {0}, cuts[2] = {0};
    for (uint64_t seed = 1; seed < 5; seed++) {
        rooms_t rooms = make_rooms(seed, 4, 3);
        level_t level = {rooms.scene, terrain_on(rooms.scene.navmesh)};
        for (uint64_t round = 0, random = seed; round < 10; round++) {
            field_t *field = open_level(&level, SOURCE("avoid region_of(it) % 3 == 0 weight 5"), 0, 0);
            for (uint32_t i = 0; round % 2 && i < rooms.door_count; i++) {
                const door_t *door = &rooms.doors[i];
                wits_vec3 at =
                    vec3_add(door->center, vec3_scale(door->through, door->length * between(&random, -0.5f, 0.5f)));
                wits_nav_volume block = box_at(i + 1, at.x, at.z, door->width / 2);
                if (!pick(&random, 5)) assert_ok(wits_set_volume(field->world, &block));
            }
            wits_vec3 from = random_point(&level.scene, &random).position;
            wits_vec3 to = random_point(&level.scene, &random).position;
            bool is_cut = strstr(told_on_the_way(field, from, to, "walk", &(float){0}), "is cut") != NULL;
            if (result_of(field, 0) == ARRIVED) walks[round % 2]++, cuts[round % 2] += is_cut;
            close_field(field);
        }
        free_level(&level);
    }
    print_message("cut: %u of %u walks, and %u of %u with doors shut\n", cuts[0], walks[0], cuts[1], walks[1]);
    assert_true(walks[1] >= 8 && cuts[0] == 0 && cuts[1] == 0);
}

TEST(a_route_longer_than_its_list_is_thinned_and_still_followed) {
    level_t level = make_level(true);
    field_t *field = open_level(&level,
                                "route low { avoid it.z > 20 weight 10 }\nmemory short: list(vec3, 4)\n" BY_HAND(
                                    "set short = low(goal); along short { go(goal) }"),
                                0, 0);
    assert_int_equal(door_taken(field, add_walker(field, "red", west, east)), 10);
    assert_int_equal(value_in(field, 0, WITS_KIND_MEMORY, "short").count, 4);
    close_field(field);
    free_level(&level);
}

TEST(sleeping_saving_and_reloading_change_nothing_in_the_middle_of_searches) {
    static const char source[] = SOURCE("avoid overlap weight 3; avoid it.z > 45");
    level_t level = make_level(true);
    for (uint32_t work = 0; work <= 6; work += 6) {
        field_t *plain = open_level(&level, source, work, 0),
                *other = open_level(&level, source, work, WITS_WORLD_NO_SLEEP);
        for (uint32_t i = 0; i < 6; i++)
            add_walker(i % 2 ? plain : other, "red", (wits_vec3){4, 0, 28 + (float)(i & 6)}, east);
        for (uint32_t step = 0; step < 300; step++) {
            step_field(plain);
            step_field(other);
            text_t save = save_of(other->world);
            require(!wits_load(other->world, save.bytes, save.length, NULL), "%s", wits_world_error(other->world));
            if (step % 7 == 0) assert_ok(wits_reload(other->world, other->program));
            require(hash_of(plain->world) == hash_of(other->world), "they differ after step %u", step);
            clear(&save);
        }
        assert_true(position_of(plain, 0).x > 20);
        close_field(plain);
        close_field(other);
    }
    free_level(&level);
}

TEST(threads_change_nothing) {
    level_t level = make_level(true);
    wits_pool *pool;
    assert_ok(wits_pool_create(3, NULL, &pool));
    field_t *fields[2];
    for (uint32_t i = 0; i < COUNT_OF(fields); i++) {
        fields[i] =
            open_field(SOURCE("avoid overlap weight 0.1"), level.scene.navmesh, 0, i ? wits_pool_jobs(pool) : NULL);
        assert_ok(wits_set_terrain(fields[i]->world, level.terrain));
        for (uint64_t random = 1; fields[i]->count < MAX_WALKERS;)
            add_walker(fields[i], "red", random_point(&level.scene, &random).position, east);
        for (uint32_t step = 0; step < 6; step++) step_field(fields[i]);
        assert_int_equal(fields[i]->moves[MAX_WALKERS - 1].state, WITS_MOVE_WALKING);
    }
    assert_true(hash_of(fields[0]->world) == hash_of(fields[1]->world));
    for (uint32_t i = 0; i < COUNT_OF(fields); i++) close_field(fields[i]);
    wits_pool_destroy(pool);
    free_level(&level);
}

RUN_TESTS(CASE(walks_along_fresh_routes_are_not_cut_whichever_doors_are_shut),
          CASE(a_route_sees_a_door_anywhere_in_a_hall_and_what_surfaces_cost), CASE(why_says_that_the_last_leg_is_cut),
          CASE(a_circuit_is_kept_and_why_names_the_points_that_are_not), CASE(a_route_counts_the_extra_cost_of_a_link),
          CASE(a_world_survives_any_allocation_failing_and_makes_none_once_warm), CASE(threads_change_nothing),
          CASE(a_walk_goes_round_what_its_route_avoids_and_why_gives_the_costs), CASE(a_route_avoids_influence),
          CASE(comrades_who_ask_in_one_step_diverge_until_their_routes_lapse),
          CASE(a_shut_door_cuts_a_corridor_and_later_routes_go_round),
          CASE(a_corridor_may_be_written_joined_nested_changed_and_left), CASE(a_corridor_leads_over_a_link),
          CASE(walks_keep_to_winding_corridors), CASE(a_route_longer_than_its_list_is_thinned_and_still_followed),
          CASE(sleeping_saving_and_reloading_change_nothing_in_the_middle_of_searches))
