// The town, as `wits run` plays it; and `wits check --awareness`, against the known counts of terms.
#include "support/command.h"

static const char town[] = SOURCE_DIR "/examples/town";

static double metric(ran_t ran, const char *name) {
    const json_t *value = json_object_get(json_object_get(ran.json, "metrics"), name);
    require(value, "there is no metric '%s' in: %s%s", name, ran.out, ran.err);
    return json_number_value(value);
}

TEST(the_truck_hurts_only_those_that_it_hits_and_the_gang_fills_up) {
    for (int seed = 1; seed <= 3; seed++) {
        ran_t ran = RUN_WITS("run", town, "--json", "--seed", text_of("%d", seed), "--set", "time_limit=4min");
        assert_true(metric(ran, "deliveries") >= 10 && metric(ran, "contacts") > metric(ran, "truck_contacts"));
        assert_true(metric(ran, "injuries") >= 4 && metric(ran, "injuries") <= metric(ran, "truck_contacts"));
        assert_true(metric(ran, "injuries_without_contact") == 0);
        assert_true(metric(ran, "recruits") == 4 && metric(ran, "gangsters") == 4 && metric(ran, "scowls") > 0);
    }
}

TEST(with_no_harm_done_nobody_is_recruited) {
    ran_t ran = RUN_WITS("run", town, "--json", "--set", "harm.above=100");
    assert_true(metric(ran, "truck_contacts") > 0 && metric(ran, "waves") > 0);
    assert_true(metric(ran, "injuries") == 0 && metric(ran, "recruits") == 0 && metric(ran, "scowls") == 0);
}

// ---- Awareness

static const json_t *awareness_in(ran_t ran, const char *key) {
    const json_t *value = json_object_get(json_array_get(json_object_get(ran.json, "awareness"), 0), key);
    require(value, "there is no '%s' in: %s%s", key, ran.out, ran.err);
    return value;
}

TEST(a_dispatcher_has_n_terms_where_peers_have_n_squared) {
    const char *file = scratch_file("dinner.wits", "behavior live { wait }; character diner { runs live }\n"
                                                   "dispatcher server { leads diner }; object fork");
    assert_string_equal(RUN_WITS("check", file, "--awareness").out,
                        "T + N(diner) T diner + N(server) T server + N(diner) T diner server\n"
                        "  server is aware of diner: N(diner)\n"
                        "Second-order terms: N(diner)\n"
                        "No errors in 1 file, 1 program.\n");
    for (long long n = 5; n <= 500000; n *= 10) {
        ran_t ran = RUN_WITS("check", file, "--awareness", "--json", "--count", text_of("diner=%lld", n));
        assert_string_equal(json_string_value(awareness_in(ran, "polynomial")),
                            text_of("T + %lld T diner + T server + %lld T diner server", n, n));
        assert_int_equal(json_integer_value(awareness_in(ran, "second_order_count")), n);
        assert_int_equal(json_integer_value(awareness_in(ran, "count_among_peers")), n * n);
    }
    assert_contains(RUN_WITS("check", file, "--count", "dinner=5").err, "no character 'dinner'");
    assert_contains(RUN_WITS("check", file, "--count", "diner=five").err, "takes CHARACTER=N");
    assert_int_equal(RUN_WITS("check", file, "--count", "diner").status, 1);
}

// By hand: collisions 12 + 4 + 1, damage 12 + 4 + 1, streets 12 + 4 + 1, the gang 12 + 4, and the driver 1.
TEST(descendants_and_dispatchers_count_as_members) {
    ran_t ran =
        RUN_WITS("check", town, "--json", "--count", "civilian=12", "--count", "gangster=4", "--count", "truck=1");
    assert_int_equal(json_integer_value(awareness_in(ran, "second_order_count")), 68);
    const char *count =
        json_string_value(awareness_in(RUN_WITS("check", town, "--json", "--awareness"), "second_order_count"));
    assert_contains(count, "4 N(gangster)");
    assert_contains(count, "2 N(truck)");
}

RUN_TESTS(CASE(the_truck_hurts_only_those_that_it_hits_and_the_gang_fills_up),
          CASE(with_no_harm_done_nobody_is_recruited), CASE(a_dispatcher_has_n_terms_where_peers_have_n_squared),
          CASE(descendants_and_dispatchers_count_as_members))
