// The limits on source, from both sides.
#include "support/game.h"

// The source is `first`, `each` for 1 to the count (with the number, and the one before, for its %u's), `middle`,
// `closing` as often, and `last` (with the count).
typedef struct pattern_t {
    uint32_t most;
    const char *error, *first, *each, *middle, *closing, *last;
} pattern_t;

static const pattern_t patterns[] = {
    {254, "at most 255 bytes", "fact a", "b", "", "", ": int"},
    {199, "more than 200 deep", "derived a = ", "(", "1", ")", ""},
    {200, "more than 200 deep", "fact x: int; derived a = x", " + x", "", "", ""},
    {198, "at most 200 deep", "behavior a {", "invert {", "wait", "}", "}"},
    {198, "at most 200 deep", "behavior b0 { wait }\n", "behavior b%u { b%u() }\n", "", "", "character c { runs b%u }"},
    {199, "at most 200 deep", "character c0\n", "character c%u : c%u\n", "", "", ""},
    {4096, "at most 4096 characters", "", "character c%u\n", "", "", ""},
    {65535, "at most 65535 actions", "", "action a%u()\n", "", "", ""},
    {16, "at most 16 parameters", "action a(", "p%u: int,", ")", "", ""},
    {256, "1 to 256 items", "", "", "", "", "fact a: list(int, %u)"},
    {1024, "1 to 1024 members", "enum e {", "m%u,", "}", "", ""},
    {16384, "at most 65536 bytes", "", "fact f%u: int\n", "", "", ""},
    {8192, "at most 65536 bytes", "params p {", "p%u: duration\n", "}", "", ""},
    {5460, "at most 65536 bytes", "behavior b { parallel {", "wait 1s\n", "} }", "", ""},
    {64, "at most 64 daemons", "", "daemon d%u {}\n", "", "", ""},
    {255, "at most 256 sources", "relation r(a: int)\nbehavior b { for first ", "r(%u), ", "", "", "x = %u { wait } }"},
    {15, "too large", "fact d0: int\n", "derived d%1$u = d%2$u + d%2$u\n", "", "", ""},
    {17, "at most 1000000 nodes", "behavior b0 { wait }\n", "behavior b%1$u { b%2$u(); b%2$u() }\n", "", "",
     "character c { runs b%u }"},
};

static const char *errors_with(const pattern_t *pattern, uint32_t count) {
    text_t source = {0};
    append(&source, "%s", pattern->first);
    for (uint32_t i = 1; i <= count; i++) append(&source, pattern->each, i, i - 1);
    append(&source, "%s", pattern->middle);
    for (uint32_t i = 0; i < count; i++) append(&source, "%s", pattern->closing);
    append(&source, pattern->last, count);
    const char *errors = errors_in(source.bytes, source.length);
    clear(&source);
    return errors;
}

TEST(source_at_a_limit_compiles_and_past_it_is_refused) {
    for (const pattern_t *pattern = patterns; pattern < patterns + COUNT_OF(patterns); pattern++) {
        const char *errors = errors_with(pattern, pattern->most);
        require(!*errors, "%s%s: %.300s", pattern->first, pattern->each, errors);
        errors = errors_with(pattern, pattern->most + 1);
        require(strstr(errors, "error[limit]") && strstr(errors, pattern->error), "%s%s: %.300s", pattern->first,
                pattern->each, errors);
        // Far past it, there must be no recursion that the limit fails to stop.
        if (pattern->most > 100 && pattern->most < 300) assert_contains(errors_with(pattern, 100000), "error[limit]");
    }
}

TEST(a_source_that_is_too_long_is_refused_unread) {
    size_t most = 16 << 20;
    char *spaces = memset(malloc(most + 1), ' ', most + 1);
    assert_string_equal(errors_in(spaces, most), "");
    assert_contains(errors_in(spaces, most + 1), "at most 16 MiB");
    free(spaces);
}

TEST(errors_stop_at_a_hundred) {
    assert_null(strstr(errors_with(&(pattern_t){0, "", "", "fact f%u: nothing\n", "", "", ""}, 100), "more errors"));
    assert_contains(errors_with(&(pattern_t){0, "", "", "fact f%u: nothing\n", "", "", ""}, 101), "more errors");
}

RUN_TESTS(CASE(source_at_a_limit_compiles_and_past_it_is_refused), CASE(a_source_that_is_too_long_is_refused_unread),
          CASE(errors_stop_at_a_hundred))
