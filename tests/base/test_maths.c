// Strict maths against the C library's double-precision functions.
#include <math.h>

#include "base/bytes.h"
#include "support/test.h"

static void assert_within_one_ulp(float got, double truth, const char *name, float x) {
    float nearest = (float)truth;
    require(got == nearest || got == nextafterf(nearest, got), "%s(%a) is %a, not %a", name, x, got, truth);
}

TEST(results_are_within_one_ulp) {
    uint64_t random = 1;
    for (int i = 0; i < 100000; i++) {
        float scale = ldexpf(1, (int)pick(&random, 40) - 20);
        float x = between(&random, -scale, scale), y = between(&random, -10, 10);
        assert_within_one_ulp(wits_sin(x), sin((double)x), "sin", x);
        assert_within_one_ulp(wits_cos(x), cos((double)x), "cos", x);
        assert_within_one_ulp(wits_atan2(y, x), atan2((double)y, (double)x), "atan2", x);
        assert_within_one_ulp(wits_exp(x), exp((double)x), "exp", x);
        assert_within_one_ulp(wits_log(fabsf(x)), log(fabs((double)x)), "log", x);
    }
}

TEST(special_values_follow_ieee) {
    assert_true(isnan(wits_sin(INFINITY)) && isnan(wits_log(-1)) && isnan(wits_exp(NAN)) && isnan(wits_atan2(NAN, 1)));
    assert_true(wits_log(0) == -INFINITY && wits_exp(100) == INFINITY && wits_exp(-200) == 0);
    assert_true(wits_atan2(0, 0) == 0 && wits_atan2(0, -1) == atan2f(0, -1) && wits_log(1) == 0);
    assert_true(fabsf(wits_sin(3e38f)) <= 1);
}

TEST(bits_are_the_same_on_every_platform) {
    uint64_t random = 2, hash = 0;
    for (int i = 0; i < 10000; i++) {
        float x = between(&random, -50, 50), y = between(&random, 0, 1000);
        float results[] = {wits_sin(x), wits_cos(y), wits_atan2(x, y), wits_exp(x), wits_log(y)};
        for (uint32_t j = 0; j < COUNT_OF(results); j++) hash = hash_word(hash, float_bits(results[j]));
    }
    assert_int_equal(hash, 0x682153daf94334cc);
}

RUN_TESTS(CASE(results_are_within_one_ulp), CASE(special_values_follow_ieee), CASE(bits_are_the_same_on_every_platform))
