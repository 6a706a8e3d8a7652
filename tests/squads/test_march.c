// Formations, judged by where the bodies are.
#include "move/field.h"
#include "regions/rooms.h"
#include "support/command.h"
#include "wits/chain.h"

enum { SQUAD = 0, MEMBERS = 5 };

#define SOURCE                                                                                                        \
    "allow unused\nfact goal: vec3\nfact is_busy: bool\nmemory result: int\n"                                         \
    "behavior obey { priority { wait while is_busy; keep_formation(); wait } }\ncharacter soldier { runs obey }\n"    \
    "behavior lead { selector when result == 0 { sequence { march to goal %s; set result = 1 }; set result = 2 } }\n" \
    "squad team { leads soldier; runs lead }\n"

static field_t *muster(const char *clauses, const wits_navmesh *navmesh, wits_vec3 start, wits_vec3 goal) {
    field_t *field = open_field(text_of(SOURCE, clauses), navmesh, 0, NULL);
    add_walker(field, "team", start, goal);
    for (uint32_t i = 0; i < MEMBERS; i++) {
        wits_vec3 position = vec3_add(start, (wits_vec3){(float)(i % 2), 0, (float)i - 2});
        uint32_t member = add_walker(field, "soldier", position, goal);
        assert_ok(wits_join(field->world, field->agents[member], field->agents[SQUAD]));
    }
    return field;
}

// For a march along x. The greatest distance from a slot to the nearest body, with the head wherever that is least.
static float misfit(field_t *field, const float (*slots)[2]) {
    float best = INFINITY;
    for (uint32_t head = 1; head < field->count; head++) {
        float worst = 0;
        for (uint32_t slot = 0; slot + 1 < field->count; slot++) {
            wits_vec3 place = vec3_add(position_of(field, head), (wits_vec3){slots[slot][0], 0, slots[slot][1]});
            float nearest = INFINITY;
            for (uint32_t i = 1; i < field->count; i++) nearest = MIN(nearest, distance_to(field, i, place));
            worst = MAX(worst, nearest);
        }
        best = MIN(best, worst);
    }
    return best;
}

static float front_of(field_t *field) {
    float front = -INFINITY;
    for (uint32_t i = 1; i < field->count; i++) front = MAX(front, position_of(field, i).x);
    return front;
}

static void march_to(field_t *field, float x) {
    for (uint32_t step = 0; front_of(field) < x; step++) {
        require(step < 1200 && !result_of(field, SQUAD), "the front is at %.1f, and not at %.1f",
                (double)front_of(field), (double)x);
        step_field(field);
    }
}

static void finish_march(field_t *field) {
    finish_errand(field, SQUAD);
    assert_int_equal(result_of(field, SQUAD), ARRIVED);
}

static void set_busy(field_t *field, uint32_t member, uint8_t is_busy) {
    assert_ok(wits_set_bools(field->world, id_of(field->program, WITS_KIND_FACT, "is_busy"), &field->agents[member],
                             &is_busy, 1));
}

#define assert_fits(field, slots, tolerance) \
    require(misfit(field, slots) < (tolerance), "a slot is %.2f m from any body", (double)misfit(field, slots))

static const float wedge[MEMBERS][2] = {{0, 0}, {-2, -2}, {-2, 2}, {-4, -4}, {-4, 4}};

TEST(each_formation_is_kept_on_the_way_and_at_the_end) {
    static const float column[MEMBERS][2] = {{0, 0}, {-2, 0}, {-4, 0}, {-6, 0}, {-8, 0}},
                       line[MEMBERS][2] = {{0, 0}, {0, -2}, {0, 2}, {0, -4}, {0, 4}},
                       listed[MEMBERS][2] = {{0, 0}, {2, -4}, {-2, 2}, {-4, 2}, {-6, 2}};
    const struct {
        const char *clauses;
        const float (*slots)[2];
    } cases[] = {{"", column},
                 {"formation line", line},
                 {"formation wedge", wedge},
                 {"formation [vec3(0, 0, 0), vec3(2, 0, 1), vec3(-1, 0, -1)]", listed}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        field_t *field = muster(cases[i].clauses, NULL, (wits_vec3){0}, (wits_vec3){50, 0, 0});
        for (uint32_t x = 25; x < 45; x++) {
            march_to(field, (float)x);
            assert_fits(field, cases[i].slots, 0.6f);
        }
        finish_march(field);
        assert_fits(field, cases[i].slots, 0.8f);
        assert_true(front_of(field) > 49);
        close_field(field);
    }
}

TEST(it_waits_for_a_straggler_until_its_patience_ends) {
    field_t *field = muster("formation wedge", NULL, (wits_vec3){0}, (wits_vec3){80, 0, 0});
    march_to(field, 20);
    uint32_t last = 1;
    for (uint32_t i = 1; i < field->count; i++) last = position_of(field, i).x < position_of(field, last).x ? i : last;
    set_busy(field, last, true);
    for (uint32_t step = 0; step < 160; step++) step_field(field);
    assert_true(front_of(field) < 25);
    set_busy(field, last, false);
    march_to(field, 45);
    assert_fits(field, wedge, 0.6f);
    set_busy(field, last, true);
    finish_march(field);
    assert_true(front_of(field) > 79 && position_of(field, last).x < 45);
    close_field(field);
}

TEST(it_closes_ranks_whoever_is_lost) {
    for (uint32_t lost = 1; lost <= MEMBERS; lost++) {
        field_t *field = muster("formation wedge", NULL, (wits_vec3){0}, (wits_vec3){60, 0, 0});
        march_to(field, 20);
        assert_ok(wits_despawn(field->world, field->agents[lost]));
        field->agents[lost] = field->agents[--field->count];
        finish_march(field);
        assert_fits(field, wedge, 0.9f);
        close_field(field);
    }
}

// The yard's narrow door is at (20, 16), and 1.6 m wide.
TEST(it_files_through_a_door_and_spreads_out_again) {
    wits_navmesh *navmesh = bake_yard(0.4f);
    field_t *field = muster("formation wedge", navmesh, (wits_vec3){3, 0, 13}, (wits_vec3){38, 0, 13});
    float widest_before = 0, width = 0, longest = 0;
    uint32_t crossings = 0, steps = 0;
    for (; steps < 1200 && !result_of(field, SQUAD); steps++) {
        wits_vec3 before[1 + MEMBERS], low = {99, 0, 99}, high = {0};
        for (uint32_t i = 1; i <= MEMBERS; i++) before[i] = position_of(field, i);
        step_field(field);
        for (uint32_t i = 1; i <= MEMBERS; i++) {
            wits_vec3 now = position_of(field, i);
            crossings += (before[i].x < 20) != (now.x < 20);
            require((before[i].x < 20) == (now.x < 20) || fabsf(now.z - 16) < 0.8f, "one crosses at z = %.1f",
                    (double)now.z);
            low = (wits_vec3){MIN(low.x, now.x), 0, MIN(low.z, now.z)};
            high = (wits_vec3){MAX(high.x, now.x), 0, MAX(high.z, now.z)};
        }
        width = high.z - low.z;
        if (high.x < 18) widest_before = MAX(widest_before, width);
        longest = MAX(longest, high.x - low.x);
    }
    assert_int_equal(result_of(field, SQUAD), ARRIVED);
    assert_int_equal(crossings, MEMBERS);
    require(widest_before > 7 && longest < 10 && steps < 440, "%.1f wide, %.1f long, %u steps", (double)widest_before,
            (double)longest, steps);
    assert_true(width > 7 && front_of(field) > 37);
    close_field(field);
    wits_nav_destroy(navmesh);
}

TEST(it_keeps_to_a_corridor_and_fails_where_there_is_no_way) {
    wits_navmesh *navmesh = bake_yard(0.4f);
    field_t *field = muster("along [vec3(4, 0, 15), vec3(12, 0, 6), vec3(24, 0, 4), vec3(24, 0, 16)]", navmesh,
                            (wits_vec3){4, 0, 15}, (wits_vec3){24, 0, 16});
    for (uint32_t step = 0; step < 1200 && !result_of(field, SQUAD); step++) {
        step_field(field);
        for (uint32_t i = 1; i <= MEMBERS; i++) assert_true(distance_to(field, i, (wits_vec3){20, 0, 16}) > 2);
    }
    assert_int_equal(result_of(field, SQUAD), ARRIVED);
    for (uint32_t i = 1; i <= MEMBERS; i++) assert_true(position_of(field, i).x > 20);
    close_field(field);

    field = muster("", navmesh, (wits_vec3){30, 0, 10}, (wits_vec3){48, 0, 10});
    finish_errand(field, SQUAD);
    assert_int_equal(result_of(field, SQUAD), FAILED);
    close_field(field);
    wits_nav_destroy(navmesh);
}

TEST(it_crosses_generated_rooms_and_leaves_nobody_behind) {
    for (uint64_t seed = 33; seed <= 38; seed++) {
        rooms_t rooms = make_rooms(seed, 3, 2);
        const door_t *first = rooms.doors, *last = rooms.doors + rooms.door_count - 1;
        field_t *field =
            muster(seed % 2 ? "formation line" : "formation wedge", rooms.scene.navmesh, first->center, last->center);
        for (uint32_t i = 1; i <= MEMBERS; i++)
            put_vector(field, i, "position",
                       vec3_add(first->center, vec3_scale(first->through, (float)i * 0.8f - 2.4f)));
        wits_nav_point start = ground_at(&rooms.scene, first->center.x, 0, first->center.z),
                       end = ground_at(&rooms.scene, last->center.x, 0, last->center.z);
        bool has_way = wits_nav_can_reach(rooms.scene.query, &start, &end) == WITS_OK;
        finish_errand(field, SQUAD);
        assert_int_equal(result_of(field, SQUAD), has_way ? ARRIVED : FAILED);
        for (uint32_t i = 1; has_way && i <= MEMBERS; i++)
            require(distance_to(field, i, last->center) < 7.5f, "seed %d: one is %.1f m off", (int)seed,
                    (double)distance_to(field, i, last->center));
        close_field(field);
        free_scene(&rooms.scene);
    }
}

RUN_TESTS(CASE(it_crosses_generated_rooms_and_leaves_nobody_behind),
          CASE(each_formation_is_kept_on_the_way_and_at_the_end),
          CASE(it_waits_for_a_straggler_until_its_patience_ends), CASE(it_closes_ranks_whoever_is_lost),
          CASE(it_files_through_a_door_and_spreads_out_again),
          CASE(it_keeps_to_a_corridor_and_fails_where_there_is_no_way))
