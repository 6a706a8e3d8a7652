// Runs a bake: checks the settings, lays out the tiles, and assembles the navmesh.
#include "nav/bake/bake.h"

#include "base/float_mode.h"
#include "base/number_text.h"
#include "base/status.h"
#include "nav/assemble.h"

enum { USUAL_TILE = 128 };

static void fill_default(float *setting, float usual) {
    if (*setting == 0) *setting = usual;
}

void wits_nav_fill_defaults(wits_nav_settings *settings) {
    fill_default(&settings->radius, 0.6f);
    fill_default(&settings->height, 2);
    fill_default(&settings->climb, 0.9f);
    fill_default(&settings->slope_degrees, 45);
    fill_default(&settings->cell, 0.3f);
    fill_default(&settings->cell_height, 0.2f);
    if (!settings->tile) settings->tile = USUAL_TILE;
    if (settings->radius == WITS_NAV_ZERO) settings->radius = 0;
    if (settings->climb == WITS_NAV_ZERO) settings->climb = 0;
}

static wits_status read_settings(wits_nav_settings *ours, const wits_nav_settings *theirs, wits_error *error) {
    wits_status status = wits_read_descriptor(ours, sizeof *ours, theirs, "wits_nav_settings", error);
    if (status) return status;
    wits_nav_fill_defaults(ours);
    status = wits_nav_check_settings(ours, error);
    if (status) return status;
    if (ours->tile < SMALLEST_TILE || ours->tile > LARGEST_TILE)
        return FAIL(error, WITS_ERROR_ARGUMENT, "the tile is %u cells wide, but must be from %d to %d", ours->tile,
                    SMALLEST_TILE, LARGEST_TILE);
    if (ours->height / ours->cell_height > MAX_LAYERS)
        return FAIL(error, WITS_ERROR_LIMIT, "the agent is more than %d cells tall; raise the cell height", MAX_LAYERS);
    if (ours->radius / ours->cell > MAX_RADIUS)
        return FAIL(error, WITS_ERROR_LIMIT, "the agent's radius is more than %d cells; use larger cells", MAX_RADIUS);
    if (ours->omissions && ours->omissions->size < sizeof ours->omissions->size)
        return FAIL(error, WITS_ERROR_ARGUMENT, "wits_nav_omissions.size must be set to the size of the struct");
    return WITS_OK;
}

static wits_status begin(const wits_allocator *allocator, const wits_nav_settings *settings, wits_vec3 origin,
                         wits_vec3 size, wits_navmesh **mesh, wits_error *error) {
    float width = MAX(floorf(size.x / settings->cell + 0.5f), 1);
    float depth = MAX(floorf(size.z / settings->cell + 0.5f), 1);
    const char *advice = "If its unit is not the meter, scale it (by 0.01 for centimeters); otherwise look for stray "
                         "triangles far away, or use larger cells";
    if (width > MAX_SIDE || depth > MAX_SIDE)
        return FAIL(error, WITS_ERROR_LIMIT,
                    "the level is too large: %s x %s m makes %s x %s cells of %s m, and the limit is %d a side. %s",
                    NUMBER_TEXT(size.x), NUMBER_TEXT(size.z), NUMBER_TEXT(width), NUMBER_TEXT(depth),
                    NUMBER_TEXT(settings->cell), MAX_SIDE, advice);
    if (size.y / settings->cell_height > MAX_LAYERS)
        return FAIL(error, WITS_ERROR_LIMIT, "the level is too tall: %s m is more than %d cells of %s m. %s",
                    NUMBER_TEXT(size.y), MAX_LAYERS, NUMBER_TEXT(settings->cell_height), advice);
    layout_t layout = {(uint32_t)width, (uint32_t)depth, settings->tile};
    return wits_nav_begin(allocator, settings, origin, layout, mesh, error);
}

// For a navmesh that has its triangles. Of the geometry, it reads the volumes and links.
static wits_status complete(wits_navmesh *mesh, const wits_nav_geometry *geometry, const wits_nav_settings *settings,
                            bool needs_tree, wits_error *error) {
    bool any_enclosed = false;
    wits_status status = wits_nav_adopt_volumes(mesh, geometry->volumes, geometry->volume_count, error);
    if (!status) status = wits_nav_adopt_links(mesh, geometry->links, geometry->link_count, error);
    if (!status) status = wits_nav_bake_tiles(mesh, settings, needs_tree, &any_enclosed, error);
    if (!status) status = wits_nav_finish(mesh, error);
    return status || mesh->shown_count ? status : wits_nav_explain_no_ground(mesh, any_enclosed, error);
}

static wits_status hand_over(wits_status status, wits_navmesh *mesh, const wits_nav_settings *settings,
                             wits_nav_omissions omissions, wits_navmesh **navmesh) {
    if (!status && settings->omissions)
        status = wits_write_descriptor(settings->omissions, &omissions, sizeof omissions);
    if (status)
        wits_nav_destroy(mesh);
    else
        *navmesh = mesh;
    return status;
}

wits_status wits_nav_bake(const wits_nav_geometry *geometry, const wits_nav_settings *settings,
                          const wits_allocator *allocator, wits_navmesh **navmesh, wits_error *error) {
    STRICT_FLOATS(wits_status, wits_nav_bake(geometry, settings, allocator, navmesh, error));
    if (navmesh) *navmesh = NULL;
    if (!navmesh || !geometry) return FAIL(error, WITS_ERROR_ARGUMENT, "the geometry or the result is null");
    wits_nav_geometry level;
    wits_nav_settings ours;
    frame_t frame;
    wits_status status = wits_read_descriptor(&level, sizeof level, geometry, "wits_nav_geometry", error);
    if (!status) status = read_settings(&ours, settings, error);
    if (!status) status = wits_nav_frame_geometry(&level, &ours, &frame, error);
    if (status) return status;

    wits_navmesh *mesh = NULL;
    wits_vec3 high = {frame.box.high[0], frame.box.high[1], frame.box.high[2]};
    status = begin(allocator, &ours, frame.origin, vec3_subtract(high, frame.origin), &mesh, error);
    if (!status && !wits_nav_adopt_geometry(mesh, &level, &frame))
        status = FAIL(error, WITS_ERROR_MEMORY, "out of memory");
    if (!status) status = complete(mesh, &level, &ours, true, error);
    wits_nav_omissions omissions = {.stray_count = frame.stray_count, .first_stray = frame.first_stray};
    return hand_over(status, mesh, &ours, omissions, navmesh);
}

wits_status wits_nav_bake_again(const wits_navmesh *other, const wits_nav_settings *settings,
                                const wits_allocator *allocator, wits_navmesh **navmesh, wits_error *error) {
    STRICT_FLOATS(wits_status, wits_nav_bake_again(other, settings, allocator, navmesh, error));
    if (navmesh) *navmesh = NULL;
    if (!navmesh || !other) return FAIL(error, WITS_ERROR_ARGUMENT, "the other navmesh or the result is null");
    if (!other->triangle_count) return FAIL(error, WITS_ERROR_DATA, "the other navmesh has no triangles to bake");
    wits_nav_settings ours;
    wits_status status = read_settings(&ours, settings, error);
    if (status) return status;
    ours.up = other->settings.up;

    wits_navmesh *mesh = NULL;
    status = begin(allocator, &ours, other->origin, measure_level(other), &mesh, error);
    if (status) return status;
    wits_nav_share_triangles(mesh, other);
    wits_nav_geometry level = {.volumes = other->volumes,
                               .volume_count = other->volume_count,
                               .links = other->links,
                               .link_count = other->link_count};
    status = complete(mesh, &level, &ours, false, error);
    return hand_over(status, mesh, &ours, (wits_nav_omissions){0}, navmesh);
}
