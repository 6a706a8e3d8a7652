// The values on which processors and C libraries disagree, which no example is sure to meet.
#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "base/float_mode.h"
#include "base/hash.h"
#include "base/simd.h"
#include "runner.h"

enum { ROUNDS = 2000 };

static const float extremes[] = {0,       -0.0f,    1,    -1,    0.5f,     1e-45f,    -1e-45f,    FLT_MIN,
                                 88.8f,   -104.0f,  1e6f, -3e9f, 0x1p31f,  -0x1p31f,  1e19f,      -1e30f,
                                 FLT_MAX, -FLT_MAX, NAN,  -NAN,  INFINITY, -INFINITY, 3.14159265f};

#if defined(__x86_64__) || defined(__aarch64__)
#ifdef __x86_64__
enum { FLUSH_TO_ZERO = 0x8040 };
#else
enum { FLUSH_TO_ZERO = 1 << 24 };
#endif

// Arithmetic is asked, and not the register, which the library might read wrongly in the same way.
static void expect_odd_mode(void) {
    volatile float one = 1, least = FLT_MIN, sum = one + least, half = least / 2;
    if (sum == 1 || float_bits(half)) give_up(&(example_t){.name = "runner"}, "the thread is not in the host's mode");
}

void enter_odd_mode(void) {
    fesetround(FE_UPWARD);
    write_float_mode(read_float_mode() | FLUSH_TO_ZERO);
    expect_odd_mode();
}

void leave_odd_mode(void) {
    expect_odd_mode();
    write_float_mode(read_float_mode() & ~(uint32_t)FLUSH_TO_ZERO);
    fesetround(FE_TONEAREST);
}
#else
void enter_odd_mode(void) {}
void leave_odd_mode(void) {}
#endif

wits_status step_in_odd_mode(wits_world *world, wits_duration elapsed) {
    enter_odd_mode();
    wits_status status = wits_step(world, elapsed);
    leave_odd_mode();
    return status;
}

// An extreme, an everyday value or any bits at all.
static float pick(uint64_t *state) {
    uint64_t bits = scramble(*state += GOLDEN_GAMMA);
    if (bits % 3 == 0) return extremes[random_below(bits, COUNT_OF(extremes))];
    return bits % 3 == 1 ? 20 * random_fraction(bits) - 10 : float_from_bits((uint32_t)(bits >> 32));
}

const char *check_simd(const example_t *example) {
    uint64_t state = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint32_t a[LANES], b[LANES];
        bool is_one_value = round % 2;
        for (uint32_t i = 0; i < LANES; i++) {
            a[i] = float_bits(pick(&state));
            b[i] = is_one_value && i ? b[0] : float_bits(pick(&state));
        }
        lanes_t left = {a, SIMD_GROUP}, right = {b, is_one_value ? 0 : SIMD_GROUP};
        const simd_t *simd;
        for (uint32_t variant = 0; (simd = wits_simd_variant(variant)) != NULL; variant++) {
            for (uint32_t c = 0; c < COMPARISON_COUNT; c++) {
                if (simd->compare[c](left, right) != wits_simd_scalar.compare[c](left, right))
                    give_up(example, "a vector comparison differs from the plain one");
            }
        }
    }
    return wits_simd_variant(0)->name;
}

// The bits of a NaN are the processor's own, and are never stored.
static void print_bits(buffer_t *list, float value) {
    wits_print(list, " %08" PRIx32, isnan(value) ? UINT32_MAX : float_bits(value));
}

void probe_numbers(example_t *example, const char *folder) {
    buffer_t list = {.allocator = example->bump.allocator};
    uint64_t state = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        float x = pick(&state), y = pick(&state);
        enter_odd_mode();
        const float values[] = {x, y, wits_sin(x), wits_cos(x), wits_exp(x), wits_log(x), wits_atan2(y, x)};
        leave_odd_mode();
        wits_print_number(&list, x);
        for (uint32_t i = 0; i < COUNT_OF(values); i++) print_bits(&list, values[i]);
        wits_print(&list, "\n");
    }
    write_result(example, folder, "numbers", list.bytes.items, list.bytes.count);
    free_buffer(&list);
}
