// Measuring a budget, and choosing how much to do before measuring it again.
#include "base/float_mode.h"
#include "world/slices/slices.h"

// A few cheap items say little about the rest, so a batch is at most this many times the last.
enum { GROWTH = 4 };

uint64_t wits_measure(const slicing_t *slicing) {
    uint64_t measure = slicing->spent.work;
    if (slicing->budget.microseconds) IN_HOST_MODE(measure = slicing->budget.clock(slicing->budget.context));
    return measure;
}

uint64_t wits_end_of_budget(const slicing_t *slicing) {
    uint64_t length = (uint64_t)slicing->budget.microseconds * 1000;
    if (length) return slicing->began + length - MIN(slicing->aftermath, length);
    return slicing->budget.work ? slicing->budget.work : UINT64_MAX;
}

meter_t wits_start_meter(const slicing_t *slicing, uint64_t end) {
    return (meter_t){slicing, end, wits_measure(slicing), 1, 1};
}

// Each batch takes half of what is left, so its items can cost twice the guess and still fit.
void wits_read_meter(meter_t *meter, uint32_t items) {
    uint64_t before = meter->reading, now = wits_measure(meter->slicing);
    meter->reading = MAX(now, before);
    if (items) meter->cost = MAX((meter->reading - before) / items, 1);
    uint64_t fitting = left_on(meter) / meter->cost, most = MIN((uint64_t)meter->batch * GROWTH, MAX_AGENTS);
    meter->batch = (uint32_t)MIN(fitting - fitting / 2, most);
}
