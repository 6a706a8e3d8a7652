// The row of influence in the table of systems, and the view that a recorder has of its maps.
#include "space/influence/sheets.h"
#include "space/witnesses/witnesses.h"

// Before anyone thinks, so that all read the same values.
static void update(wits_world *world) {
    const maps_t *maps = maps_of(world->state.program);
    if (!maps) return;
    world->damaged |= !wits_ready_sheets(world);
    if (world->damaged) return;
    sheets_of(world)->is_in_step = true;
    for (uint32_t i = 0; i < maps->all.count && !world->damaged; i++) {
        if (!maps->all.items[i]->code) world->damaged |= !wits_update_map(world, maps->all.items[i]);
    }
    wits_wake_readers(world);
}

static void settle(wits_world *world) {
    const state_t *state = &world->state;
    const maps_t *maps = maps_of(state->program);
    if (!maps || !sheets_of(world) || !sheets_of(world)->is_in_step) return;
    sheets_of(world)->is_in_step = false;
    for (uint32_t i = 0; maps->deposits != NONE && i < state->count.blocks && !world->damaged; i++) {
        block_t *block = state->blocks.items[i];
        for (uint64_t lanes = block->alive; lanes; lanes &= lanes - 1)
            wits_collect_deposits(world, block, lowest_bit(lanes));
    }
    wits_wake_readers(world);
}

static void despawn(wits_world *world, uint32_t index) {
    const maps_t *maps = maps_of(world->state.program);
    if (!maps) return;
    world->damaged |= !wits_ready_sheets(world);
    if (world->damaged) return;
    wits_collect_deposits(world, block_at(&world->state, index), index % LANES);
    for (uint32_t i = 0; i < maps->all.count; i++) wits_mourn(world, maps->all.items[i], index);
    wits_wake_readers(world);
}

static const declaration_kind_t *const declarations[] = {&wits_influence_kind, NULL};
static const node_kind_t *const nodes[] = {&wits_deposit_kind, NULL};

const system_t wits_influence_system = {
    .witnesses = wits_influence_witnesses,
    .declarations = declarations,
    .nodes = nodes,
    .survey = wits_survey_maps,
    .phases = {[PHASE_SENSE] = update, [PHASE_SETTLE] = settle},
    .zone = "influence",
    .despawn = despawn,
    .release = wits_free_sheets,
    .flush = wits_flush_sheets,
};

// ---- Views

uint32_t wits_count_maps(const wits_program *program) {
    return maps_of(program) ? maps_of(program)->all.count : 0;
}

bool wits_view_map(wits_world *world, uint32_t index, influence_view_t *view) {
    if (!wits_ready_sheets(world)) return false;
    const wits_program *program = world->state.program;
    const influence_map_t *map = maps_of(program)->all.items[index];
    const board_t *board = sheets_of(world)->by_map[map->base->index].board;
    *view = (influence_view_t){map->declared.name,
                               map->code != NULL,
                               map->layer_count,
                               is_per_faction(map) ? perception_of(program)->faction_type->members : NULL,
                               board->is_of_regions ? NULL : &board->lattice,
                               board->count,
                               board->layout,
                               sheets_of(world)->revision};
    return true;
}

void wits_read_map_layer(wits_world *world, uint32_t index, uint32_t layer, float *values, uint32_t capacity) {
    const influence_map_t *map = maps_of(world->state.program)->all.items[index];
    const board_t *board = sheets_of(world)->by_map[map->base->index].board;
    for (uint32_t i = 0; i < MIN(board->count, capacity); i++)
        values[i] = wits_probe_map(world, map, (vantage_t){wits_middle_on_board(world, board, i), layer}, i);
}
