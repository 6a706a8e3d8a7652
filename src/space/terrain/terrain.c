// A terrain's life, and what the host can ask of it.
#include "base/float_mode.h"
#include "base/status.h"
#include "nav/mesh.h"
#include "space/terrain/building.h"

static wits_status try_work(wits_terrain *terrain, terrain_work_t *work, const void *context, bump_t *scratch,
                            wits_error *error) {
    jmp_buf escape;
    terrain->bump = *scratch = (bump_t){.allocator = &terrain->allocator, .escape = &escape};
    if (setjmp(escape)) return FAIL(error, WITS_ERROR_MEMORY, "out of memory");
    return work(terrain, context, scratch, error);
}

static wits_status take_navmesh(wits_terrain *terrain, const wits_navmesh *navmesh, wits_error *error) {
    wits_status status = wits_nav_copy(navmesh, &terrain->allocator, &terrain->navmesh, error);
    if (status) return status;
    for (uint32_t i = 0; i < terrain->navmesh->tile_count; i++) {
        if (is_unloaded(&terrain->navmesh->slots[i]))
            return FAIL(error, WITS_ERROR_ARGUMENT, "a terrain needs the whole navmesh, and tile %u is not loaded", i);
    }
    terrain->radius = terrain->navmesh->settings.radius;
    terrain->height = terrain->navmesh->settings.height;
    return WITS_OK;
}

wits_status wits_make_terrain(const wits_navmesh *navmesh, const wits_allocator *allocator, terrain_work_t *work,
                              const void *context, wits_terrain **out, wits_error *error) {
    if (!navmesh) return FAIL(error, WITS_ERROR_ARGUMENT, "the navmesh is null");
    wits_allocator ours;
    wits_status status = wits_adopt_allocator(&ours, allocator, error);
    if (status) return status;
    wits_terrain *terrain = NEW(&ours, wits_terrain, 1);
    if (!terrain) return FAIL(error, WITS_ERROR_MEMORY, "out of memory");
    *terrain = (wits_terrain){ours, .holders = {1}};
    bump_t scratch = {0};
    status = take_navmesh(terrain, navmesh, error);
    if (!status) status = try_work(terrain, work, context, &scratch, error);
    wits_bump_free(&scratch);
    terrain->bump.escape = NULL;
    if (status) wits_terrain_destroy(terrain);
    *out = status ? NULL : terrain;
    return status;
}

wits_terrain *wits_hold_terrain(const wits_terrain *terrain) {
    wits_terrain *held = (wits_terrain *)terrain;
    if (held) shared_add(&held->holders, 1);
    return held;
}

void wits_terrain_destroy(wits_terrain *terrain) {
    STRICT_FLOATS_VOID(wits_terrain_destroy(terrain));
    if (!terrain || shared_add(&terrain->holders, UINT32_MAX) != 1) return;
    wits_allocator allocator = terrain->allocator;
    wits_nav_destroy(terrain->navmesh);
    wits_bump_free(&terrain->bump);
    RELEASE(&allocator, terrain, 1);
}

wits_status wits_terrain_get_info(const wits_terrain *terrain, wits_terrain_info *info) {
    STRICT_FLOATS(wits_status, wits_terrain_get_info(terrain, info));
    if (!terrain) return WITS_ERROR_ARGUMENT;
    wits_terrain_info ours = {.position_count = terrain->placed_count + terrain->spot_count,
                              .placed_count = terrain->placed_count,
                              .cell_count = terrain->lattice.cell_count,
                              .region_count = terrain->graph.region_count,
                              .choke_count = terrain->graph.choke_count,
                              .spacing = terrain->lattice.spacing,
                              .crouch_height = terrain->crouch_height,
                              .eye_height = terrain->eye_height,
                              .sight_bytes = (uint32_t)wits_visibility_bytes(&terrain->visibility),
                              .digest = terrain->digest};
    return wits_write_descriptor(info, &ours, sizeof ours);
}

wits_status wits_terrain_get_position(const wits_terrain *terrain, uint32_t index, wits_position *position) {
    STRICT_FLOATS(wits_status, wits_terrain_get_position(terrain, index, position));
    if (!terrain) return WITS_ERROR_ARGUMENT;
    if (index >= terrain->placed_count + terrain->spot_count) return WITS_ERROR_NOT_FOUND;
    const terrain_mark_t *mark = index < terrain->placed_count ? &terrain->marks[index] : NULL;
    const terrain_spot_t *spot = mark ? &mark->spot : &terrain->spots[index - terrain->placed_count];
    wits_position ours = {.hints = spot->hints,
                          .position = spot->position,
                          .facing = spot->facing,
                          .low_cover = spot->cover.low,
                          .high_cover = spot->cover.high,
                          .area = mark && *mark->area ? mark->area : NULL};
    return wits_write_descriptor(position, &ours, sizeof ours);
}

wits_status wits_terrain_get_sight(const wits_terrain *terrain, const wits_vec3 *from, const wits_vec3 *to,
                                   uint32_t is_crouched, uint32_t *sight) {
    STRICT_FLOATS(wits_status, wits_terrain_get_sight(terrain, from, to, is_crouched, sight));
    static const uint32_t answers[4] = {[SIGHT_CLEAR] = WITS_SIGHT_CLEAR, [SIGHT_BLOCKED] = WITS_SIGHT_BLOCKED};
    if (!terrain || !from || !to || !sight || !vec3_is_finite(*from) || !vec3_is_finite(*to))
        return WITS_ERROR_ARGUMENT;
    const visibility_t *table = &terrain->visibility;
    view_t view =
        wits_view_from(table, *from, terrain->eye_height, is_crouched ? terrain->crouch_height : terrain->eye_height);
    *sight = answers[look_up(&view, wits_patch_at(table, *to))];
    return WITS_OK;
}
