// The game's deposits in influence maps, and its reads of them.
#include "wits/influence.h"

#include "base/float_mode.h"
#include "engine/engine.h"
#include "space/influence/sheets.h"

// Makes the maps ready, and turns the faction into a layer.
static wits_status open_map(wits_world *world, wits_id id, uint32_t *faction, const influence_map_t **out) {
    wits_status status = check_usable(world);
    if (status) return status;
    const influence_map_t *map = *out =
        (const influence_map_t *)wits_expect_id(world, id, KIND_BIT(WITS_KIND_INFLUENCE), "an influence map");
    if (!map) return WITS_ERROR_ARGUMENT;
    if (!is_per_faction(map)) *faction = 0;
    if (*faction >= map->layer_count)
        return REFUSE(world, WITS_ERROR_ARGUMENT, "the factions are numbered 0 to %u, not %u", map->layer_count - 1,
                      *faction);
    return wits_ready_sheets(world) ? WITS_OK : REFUSE(world, WITS_ERROR_MEMORY, "out of memory");
}

static wits_status check_positions(wits_world *world, const wits_vec3 *positions, const float *numbers,
                                   uint32_t count) {
    if (count && (!positions || !numbers)) return REFUSE(world, WITS_ERROR_ARGUMENT, "an array is null");
    for (uint32_t i = 0; i < count; i++) {
        if (!vec3_is_finite(positions[i])) return REFUSE(world, WITS_ERROR_ARGUMENT, "position %u is not finite", i);
    }
    return WITS_OK;
}

wits_status wits_deposit_influence(wits_world *world, wits_id id, uint32_t faction, const wits_vec3 *positions,
                                   const float *amounts, uint32_t count) {
    STRICT_FLOATS(wits_status, wits_deposit_influence(world, id, faction, positions, amounts, count));
    const influence_map_t *map;
    wits_status status = open_map(world, id, &faction, &map);
    if (!status) status = check_positions(world, positions, amounts, count);
    if (status) return status;
    if (map->code)
        return REFUSE(world, WITS_ERROR_ARGUMENT,
                      "'%s' is a combination of other maps, so nothing can be deposited in it", map->declared.name);
    for (uint32_t i = 0; i < count; i++) {
        if (!isfinite(amounts[i]) || amounts[i] < 0)
            return REFUSE(world, WITS_ERROR_ARGUMENT, "amount %u is negative or not finite", i);
    }
    for (uint32_t i = 0; i < count; i++) wits_add_influence(world, map, faction, positions[i], amounts[i]);
    wits_wake_readers(world);
    return WITS_OK;
}

wits_status wits_sample_influence(wits_world *world, wits_id id, uint32_t faction, const wits_vec3 *positions,
                                  float *values, uint32_t count) {
    STRICT_FLOATS(wits_status, wits_sample_influence(world, id, faction, positions, values, count));
    const influence_map_t *map;
    wits_status status = open_map(world, id, &faction, &map);
    if (!status) status = check_positions(world, positions, values, count);
    if (status) return status;
    for (uint32_t i = 0; i < count; i++)
        values[i] = wits_probe_map(world, map, (vantage_t){positions[i], faction}, NONE);
    return WITS_OK;
}

wits_status wits_get_influence_cells(wits_world *world, wits_id id, uint32_t faction, wits_vec3 *positions,
                                     float *values, uint32_t capacity, uint32_t *count) {
    STRICT_FLOATS(wits_status, wits_get_influence_cells(world, id, faction, positions, values, capacity, count));
    const influence_map_t *map;
    wits_status status = open_map(world, id, &faction, &map);
    if (status) return status;
    if (!count) return REFUSE(world, WITS_ERROR_ARGUMENT, "there is nowhere to put the count");
    const board_t *board = sheets_of(world)->by_map[map->base->index].board;
    *count = board->count;
    uint32_t fitting = MIN(capacity, board->count);
    for (uint32_t i = 0; positions && i < fitting; i++) positions[i] = wits_middle_on_board(world, board, i);
    if (values) wits_read_map_layer(world, map->index, faction, values, fitting);
    return WITS_OK;
}
