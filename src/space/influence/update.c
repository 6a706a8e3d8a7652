// Bringing a map up to the time.
//
// A pass carries influence one cell on, so passes fall due at the pace that its speed sets, on a clock of their own.
// What a cell takes from a neighbor has been weakened by distance only, and what it keeps by time only. So around a
// source that stays, the values settle to what the length of the walk alone gives.
//
// Where passes are rarer than updates, sources rise at each update, and the passes only hold them up.
#include "base/parallel.h"
#include "space/influence/sheets.h"

enum {
    MOST_PASSES = 1024,   // in one update; in the rest of a longer step, influence only fades
    PASSES_PER_LOOK = 16, // at whether the layer has settled
    SLOTS_PER_ITEM = 1 << 14,
    SLOTS_PER_THREAD = 1 << 16,
};

typedef struct update_t {
    const wits_world *world;
    sheet_t *sheet;
    spreader_t *spreader;
    pass_t pass;
    uint32_t pass_count;
    float rise;       // the share of the way to a source's amount that a pass goes
    float first_rise; // and that which is gone before the passes
    float fading;     // in the time for which there are no passes
} update_t;

static void spread_item(void *context, uint32_t item, uint32_t worker) {
    (void)worker;
    const update_t *update = context;
    size_t first = (size_t)item * SLOTS_PER_ITEM;
    update->spreader(&update->pass, first, MIN(first + SLOTS_PER_ITEM, update->sheet->board->slot_count));
}

static void cross_passages(const sheet_t *sheet, const float *from, float *to) {
    const board_passage_t *passages = sheet->board->passages.items;
    for (uint32_t i = 0; i < sheet->board->passages.count; i++) {
        float value = from[passages[i].from] * sheet->factors[i], own = to[passages[i].to];
        to[passages[i].to] = value >= LEAST_INFLUENCE ? MAX(value, own) : own;
    }
}

static void stamp(const sheet_layer_t *layer, float rise, const float *from, float *to) {
    for (uint32_t i = 0; i < layer->stamps.count; i++) {
        stamp_t source = layer->stamps.items[i];
        float risen = source.amount - MAX(source.amount - from[source.slot], 0) * (1 - rise);
        to[source.slot] = MAX(to[source.slot], MAX(risen, LEAST_INFLUENCE));
    }
}

// Returns whether a value rose.
static bool stamp_in_place(const sheet_t *sheet, sheet_layer_t *layer, float rise) {
    const stamp_t *stamps = layer->stamps.items;
    bool has_risen = false;
    for (uint32_t i = 0; i < layer->stamps.count; i++) sheet->spare[stamps[i].slot] = layer->values[stamps[i].slot];
    stamp(layer, rise, sheet->spare, layer->values);
    for (uint32_t i = 0; i < layer->stamps.count; i++)
        has_risen |= layer->values[stamps[i].slot] != sheet->spare[stamps[i].slot];
    return has_risen;
}

// Afterwards the sheet's spare holds the values as they were.
static void run_pass(update_t *update, sheet_layer_t *layer) {
    sheet_t *sheet = update->sheet;
    float *from = layer->values, *to = sheet->spare;
    uint32_t slots = sheet->board->slot_count;
    update->pass.from = from;
    update->pass.to = to;
    wits_parallel_for(&update->world->jobs, MAX(slots / SLOTS_PER_THREAD, 1),
                      (slots + SLOTS_PER_ITEM - 1) / SLOTS_PER_ITEM, spread_item, update);
    cross_passages(sheet, from, to);
    stamp(layer, update->rise, from, to);
    layer->values = to;
    sheet->spare = from;
}

// In groups, and with no branch, so that compilers make vector code of it.
static void fade(float *values, size_t count, float factor) {
    enum { GROUP = 8 };
    size_t at = 0;
    for (; at + GROUP <= count; at += GROUP) {
        for (size_t i = 0; i < GROUP; i++) {
            float value = values[at + i] * factor;
            values[at + i] = value >= LEAST_INFLUENCE ? value : 0;
        }
    }
    for (; at < count; at++) values[at] = bounded_influence(values[at] * factor);
}

// Returns whether it may have changed.
static bool update_layer(update_t *update, sheet_layer_t *layer) {
    size_t slots = update->sheet->board->slot_count;
    layer->is_used |= layer->stamps.count != 0;
    if (!layer->is_used) return false;
    bool fades = update->fading < 1;
    if (fades) fade(layer->values, slots, update->fading);
    bool has_risen = update->first_rise > 0 && stamp_in_place(update->sheet, layer, update->first_rise);
    for (uint32_t i = 0; i < update->pass_count; i++) {
        run_pass(update, layer);
        if (i % PASSES_PER_LOOK == 0 && !memcmp(layer->values, update->sheet->spare, slots * sizeof(float)))
            return fades || has_risen || i > 0;
    }
    return has_risen || update->pass_count;
}

static float half_lives(wits_duration time, wits_duration half_life) {
    return (float)((double)time / (double)half_life);
}

static float rise_in(const influence_map_t *map, wits_duration time) {
    return map->blend ? 1 - halved(half_lives(time, map->blend)) : 1;
}

bool wits_update_map(wits_world *world, const influence_map_t *map) {
    sheet_t *sheet = &sheets_of(world)->by_map[map->index];
    const lattice_t *grid = &sheet->board->lattice;
    wits_duration period = (wits_duration)CLAMP((double)grid->spacing / map->speed * 1e6 + 0.5, 1, 1e15);
    wits_duration now = world->state.time, before = now - world->elapsed;
    now -= now % map->every;
    before -= before % map->every;
    if (now == before) return true;
    int64_t due = now / period - before / period;
    bool are_passes_rare = period > map->every;
    if (!wits_gather_stamps(world, map)) return false;
    update_t update = {world,
                       sheet,
                       wits_spreader_for(world->simd),
                       {.masks = sheet->board->masks,
                        .width = grid->width,
                        .keep = halved(half_lives(period, map->decay)),
                        .straight = factor_over(map, grid->spacing),
                        .diagonal = factor_over(map, grid->spacing * sqrtf(2))},
                       .pass_count = (uint32_t)MIN(due, MOST_PASSES),
                       .rise = are_passes_rare ? 0 : rise_in(map, period),
                       .first_rise = are_passes_rare ? rise_in(map, now - before) : 0,
                       .fading = due > MOST_PASSES ? halved(half_lives((due - MOST_PASSES) * period, map->decay)) : 1};
    bool has_changed = false;
    for (uint32_t i = 0; i < sheet->layer_count; i++) has_changed |= update_layer(&update, &sheet->layers[i]);
    sheets_of(world)->changed |= (uint64_t)has_changed << map->index;
    return true;
}
