// Recording influence maps. Each is told whole, so nothing hangs on an earlier event; but coarsely, and seldom.
#include "space/influence/influence.h"

#include <float.h>

#include "base/hash.h"
#include "space/witnesses/witnesses.h"

// Levels go with the root of a value, so that a map's faint edges show.
enum { LEVELS = 31 };

// A map waits for one of the two: time for a game that runs, and steps for one that takes turns. A large map waits
// for as many times longer as it has this many values.
enum { WAIT_MICROSECONDS = 500000, WAIT_STEPS = 30, VALUES_PER_WAIT = 8192 };

// The memo has one for each map, and then room for a layer.
typedef struct told_map_t {
    uint64_t revision, time, step;
    uint64_t ago; // in events, as of the next; or zero if it has not been told
} told_map_t;

enum { TOLD_WORDS = sizeof(told_map_t) / sizeof(uint64_t) };

static bool is_needed(const wits_program *program) {
    return wits_count_maps(program) != 0;
}

// ---- The lattices

// The first map with the same cells.
static uint32_t first_alike(wits_world *world, uint32_t map, const influence_view_t *view) {
    influence_view_t other;
    for (uint32_t i = 0; i < map; i++) {
        if (wits_view_map(world, i, &other) && other.lattice && other.layout == view->layout) return i;
    }
    return map;
}

static uint64_t stamp(wits_world *world) {
    uint64_t hash = 0;
    influence_view_t view;
    for (uint32_t i = 0; i < wits_count_maps(world->state.program); i++) {
        if (wits_view_map(world, i, &view) && view.lattice) hash = scramble(hash + view.layout + i + 1);
    }
    return hash;
}

static void describe_scene(buffer_t *buffer, wits_world *world) {
    uint32_t count = wits_count_maps(world->state.program);
    influence_view_t view;
    put_number(buffer, count);
    for (uint32_t i = 0; i < count && !buffer->failed; i++) {
        buffer->failed = !wits_view_map(world, i, &view);
        bool is_told = !buffer->failed && view.lattice && first_alike(world, i, &view) == i;
        wits_put_lattice(buffer, is_told ? view.lattice : &(lattice_t){0});
    }
}

// ---- The values

static void put_levels(buffer_t *news, const float *values, uint32_t count) {
    float top = 0;
    for (uint32_t i = 0; i < count; i++) top = MAX(top, fabsf(values[i]) <= FLT_MAX ? fabsf(values[i]) : 0);
    put_little(news, float_bits(top), 4);
    uint32_t start = wits_begin_sized(news);
    float scale = top > 1e-30f ? LEVELS * LEVELS / top : 0;
    runs_t runs = {0};
    for (uint32_t i = 0; i < count; i++) {
        float square = fabsf(values[i]) * scale;
        int32_t level = square >= 0.25f ? (int32_t)(MIN(sqrtf(square), (float)LEVELS) + 0.5f) : 0;
        put_in_run(news, &runs, values[i] < 0 ? -level : level);
    }
    wits_end_run(news, &runs);
    wits_end_sized(news, start);
}

static void put_map(buffer_t *news, wits_world *world, uint32_t map, const influence_view_t *view, float *values) {
    put_text(news, view->name);
    put_number(news, view->is_combination);
    put_number(news, view->lattice ? first_alike(world, map, view) + 1 : 0);
    put_number(news, view->count);
    put_number(news, view->layer_count);
    for (uint32_t i = 0; i < view->layer_count; i++) {
        put_text(news, view->layer_names ? view->layer_names[i] : "");
        wits_read_map_layer(world, map, i, values, UINT32_MAX);
        put_levels(news, values, view->count);
    }
}

static bool is_time_to_tell(const told_map_t *told, const state_t *state, const influence_view_t *view) {
    if (!told->ago) return true;
    uint64_t waits = 1 + (uint64_t)view->count * view->layer_count / VALUES_PER_WAIT;
    return told->revision != view->revision && ((uint64_t)state->time - told->time >= waits * WAIT_MICROSECONDS ||
                                                state->steps - told->step >= waits * WAIT_STEPS);
}

// Whether it was due. The memo may move.
static bool tell_map(wits_world *world, uint32_t map, memo_t *memo, buffer_t *news) {
    const state_t *state = &world->state;
    influence_view_t view;
    if (!wits_view_map(world, map, &view) ||
        !ARRAY_RESERVE(&state->allocator, *memo, (size_t)memo->count + view.count / 2 + 1)) {
        news->failed = true;
        return false;
    }
    told_map_t *told = (told_map_t *)memo->items + map;
    bool is_told = is_time_to_tell(told, state, &view);
    if (is_told) *told = (told_map_t){view.revision, (uint64_t)state->time, state->steps, 0};
    put_number(news, told->ago);
    uint32_t start = wits_begin_sized(news);
    if (is_told) put_map(news, world, map, &view, (float *)(memo->items + memo->count));
    wits_end_sized(news, start);
    return is_told;
}

static void compare(wits_world *world, memo_t *memo, buffer_t *news) {
    uint32_t count = wits_count_maps(world->state.program);
    while (memo->count < count * TOLD_WORDS && !news->failed)
        news->failed = !ARRAY_PUSH(&world->state.allocator, *memo, 0);
    bool has_news = false;
    put_number(news, count);
    for (uint32_t i = 0; i < count && !news->failed; i++) has_news |= tell_map(world, i, memo, news);
    for (uint32_t i = 0; has_news && i < count; i++) ((told_map_t *)memo->items)[i].ago++;
    if (!has_news) news->bytes.count = 0;
}

static const witness_t witness = {EVENT_INFLUENCE, is_needed, .compare_world = compare, .scene_stamp = stamp,
                                  .describe_scene = describe_scene};

const witness_t *const wits_influence_witnesses[] = {&witness, NULL};
