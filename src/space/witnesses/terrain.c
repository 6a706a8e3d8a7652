// Recording a terrain, its graph and the areas: what was built as scenes, and what is placed whenever it changes.
#include "space/annotations/keeping.h"
#include "space/witnesses/witnesses.h"
#include "trace/recorder.h"

static void put_spots(buffer_t *buffer, const terrain_spot_t *spots, uint32_t count) {
    int32_t last[3] = {0}, point[3];
    put_number(buffer, count);
    for (uint32_t i = 0; i < count; i++) {
        wits_round_point(spots[i].position, point);
        for (uint32_t axis = 0; axis < 3; axis++) put_signed(buffer, (int64_t)point[axis] - last[axis]);
        memcpy(last, point, sizeof last);
        wits_put_place(buffer, spots[i].facing);
        put_number(buffer, spots[i].hints);
        put_number(buffer, spots[i].cover.low);
        put_number(buffer, spots[i].cover.high);
        put_number(buffer, spots[i].area);
    }
}

static bool is_needed(const wits_program *program) {
    return annotations_of(program)->needs_terrain;
}

static void describe(buffer_t *buffer, const state_t *state) {
    const type_t *areas = wits_area_type(state->program);
    put_number(buffer, areas->count);
    for (uint32_t i = 0; i < areas->count; i++) put_text(buffer, areas->members[i]);
}

static void compare(wits_world *world, memo_t *memo, buffer_t *news) {
    const atlas_t *atlas = wits_atlas_of(world);
    if (memo->count ? memo->items[0] == atlas->digest : !atlas->digest) return;
    memo->count = 0;
    news->failed |= !ARRAY_PUSH(&world->state.allocator, *memo, atlas->digest);
    put_number(news, atlas->generated_hints);
    put_spots(news, atlas->placed, atlas->placed_count);
    put_number(news, atlas->zone_count);
    for (uint32_t i = 0; i < atlas->zone_count; i++) {
        wits_put_place(news, atlas->zones[i].center);
        wits_put_length(news, atlas->zones[i].radius);
        put_number(news, atlas->zones[i].area);
    }
}

static uint64_t stamp(wits_world *world) {
    const wits_terrain *terrain = wits_terrain_of(world);
    return terrain ? terrain->digest : 0;
}

static void describe_scene(buffer_t *buffer, wits_world *world) {
    const wits_terrain *terrain = wits_terrain_of(world);
    put_number(buffer, WITS_COVER_DIRECTIONS);
    for (uint32_t i = 0; i < WITS_COVER_DIRECTIONS; i++)
        wits_put_place(buffer, wits_cover_direction(terrain->lattice.up, i));
    put_spots(buffer, terrain->spots, terrain->spot_count);
}

static const witness_t witness = {
    .event = EVENT_TERRAIN,
    .is_needed = is_needed,
    .describe = describe,
    .compare_world = compare,
    .scene_stamp = stamp,
    .describe_scene = describe_scene,
};

// ---- The strategic graph

static void put_region(buffer_t *buffer, const graph_t *graph, const region_t *region) {
    wits_put_place(buffer, region->center);
    put_number(buffer, region[1].first_gate - region->first_gate);
    for (uint32_t i = region->first_gate; i < region[1].first_gate; i++) {
        put_number(buffer, graph->gates[i].to);
        wits_put_place(buffer, graph->gates[i].position);
    }
}

static void describe_graph(buffer_t *buffer, wits_world *world) {
    const wits_terrain *terrain = wits_terrain_of(world);
    const graph_t *graph = &terrain->graph;
    runs_t runs = {0};
    wits_put_lattice(buffer, &terrain->lattice);
    for (uint32_t i = 0; i < terrain->lattice.cell_count; i++)
        put_in_run(buffer, &runs, (int32_t)graph->cell_regions[i]);
    wits_end_run(buffer, &runs);
    put_number(buffer, graph->region_count);
    for (uint32_t i = 0; i < graph->region_count; i++) put_region(buffer, graph, &graph->regions[i]);
    put_number(buffer, graph->choke_count);
    for (uint32_t i = 0; i < graph->choke_count; i++) {
        wits_put_place(buffer, graph->chokes[i].ends[0]);
        wits_put_place(buffer, graph->chokes[i].ends[1]);
        wits_put_length(buffer, graph->chokes[i].width);
        put_number(buffer, (uint32_t)(CLAMP(graph->chokes[i].importance, 0.0f, 1.0f) * 1000));
    }
}

static const witness_t graph_witness = {EVENT_REGIONS, is_needed, .scene_stamp = stamp,
                                        .describe_scene = describe_graph};

const witness_t *const wits_terrain_witnesses[] = {&witness, &graph_witness, NULL};
