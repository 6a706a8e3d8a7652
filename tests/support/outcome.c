// What came of a run of the `wits` program.
#include "support/outcome.h"

const char *hash_from(ran_t ran) {
    require(ran.status == 0 && ran.json, "%s", ran.err);
    return json_string_value(json_object_get(ran.json, "hash"));
}

void expect_refused_run(ran_t ran, int status, const char *words) {
    assert_contains(ran.err, words);
    assert_int_equal(ran.status, status);
    assert_string_equal(ran.out, "");
}

size_t passes_in(const char *path) {
    ran_t ran = RUN_WITS("test", text_of("%s/tests/%s", SOURCE_DIR, path), "--json");
    require(ran.status == 0, "%s%s", ran.out, ran.err);
    return (size_t)json_integer_value(json_object_get(ran.json, "passed"));
}
