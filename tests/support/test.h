// What every test includes: cmocka, and an allocator that counts and can fail.
#ifndef WITS_TESTS_TEST_H
#define WITS_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/common.h"
#include "base/hash.h"

#define TEST(name) static void name(void **unused __attribute__((unused)))
#define RUN_TESTS(...)                                         \
    int main(void) {                                           \
        const struct CMUnitTest tests[] = {__VA_ARGS__};       \
        return cmocka_run_group_tests(tests, NULL, NULL) != 0; \
    }
#define CASE(name) cmocka_unit_test(name)

// The size of a property test. The sanitizers are several times slower, and get the first quarter of the cases.
#ifdef SANITIZED
#define ROUNDS(count) (((count) + 3) / 4)
#else
#define ROUNDS(count) (count)
#endif

// Fails the test. Unlike cmocka's own assertions, the analyzer knows that it does not return.
_Noreturn void stop_test(const char *file, int line, const char *format, ...) PRINTF_LIKE(3, 4);

#define require(condition, ...) ((condition) ? (void)0 : stop_test(__FILE__, __LINE__, __VA_ARGS__))
#define assert_ok(call) assert_int_equal(call, WITS_OK)
#define assert_contains(text, part) require(strstr(text, part), "\"%s\" is not in:\n%s", part, text)

// Checks that each release gives back the size that was allocated. Safe on several threads.
typedef struct counted_t {
    wits_allocator allocator;
    _Atomic size_t allocations, live_bytes;
    size_t fail_at; // the allocation with this number, counting from 1, returns null
} counted_t;

void counted_init(counted_t *counted);

// From a seeded stream: a number below `bound`, and a float between two others.
uint32_t pick(uint64_t *random, uint32_t bound);
float between(uint64_t *random, float low, float high);

#endif
