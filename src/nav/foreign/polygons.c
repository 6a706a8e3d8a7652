// Makes a navmesh from a host's polygons, its links, and its triangles for sight.
#include "base/float_mode.h"
#include "base/status.h"
#include "nav/assemble.h"
#include "nav/bake/bake.h"
#include "nav/foreign/foreign.h"

static wits_status adopt_sight(wits_navmesh *mesh, const wits_nav_geometry *given, wits_error *error) {
    wits_nav_geometry sight;
    wits_status status = wits_read_descriptor(&sight, sizeof sight, given, "wits_nav_geometry", error);
    if (status || !sight.triangle_count) return status;
    status = wits_nav_check_geometry(&sight, error);
    if (status) return status;
    if (!wits_nav_new_triangles(mesh, sight.vertex_count, sight.triangle_count))
        return FAIL(error, WITS_ERROR_MEMORY, "out of memory");
    for (uint32_t i = 0; i < sight.vertex_count; i++)
        mesh->vertices[i] = vec3_subtract(to_upright(mesh->settings.up, sight.vertices[i]), mesh->origin);
    memcpy(mesh->indices, sight.indices, sizeof *sight.indices * 3 * sight.triangle_count);
    return WITS_OK;
}

static wits_status fill_mesh(foreign_t *foreign, wits_navmesh *mesh, wits_error *error) {
    wits_status status = wits_nav_adopt_links(mesh, foreign->input.links, foreign->input.link_count, error);
    if (!status) status = adopt_sight(mesh, foreign->input.sight, error);
    if (!status) status = wits_nav_cut_polygons(foreign, error);
    if (!status) status = wits_nav_sew_triangles(foreign, error);
    if (status) return status;
    tile_t tile = wits_nav_merge_triangles(foreign);
    wits_bump_free(foreign->brief);
    wits_nav_put_tile(mesh, &tile, foreign->brief);
    return wits_nav_finish(mesh, error);
}

// Apart from its caller, because locals that change after a setjmp cannot be read after the jump.
static NEVER_INLINE wits_status fill_or_escape(foreign_t *foreign, wits_navmesh *mesh, wits_error *error) {
    if (setjmp(*foreign->scratch->escape)) return FAIL(error, WITS_ERROR_MEMORY, "out of memory");
    return fill_mesh(foreign, mesh, error);
}

wits_status wits_nav_from_polygons(const wits_nav_polygons *polygons, const wits_allocator *allocator,
                                   wits_navmesh **navmesh, wits_error *error) {
    STRICT_FLOATS(wits_status, wits_nav_from_polygons(polygons, allocator, navmesh, error));
    if (navmesh) *navmesh = NULL;
    if (!polygons || !navmesh) return FAIL(error, WITS_ERROR_ARGUMENT, "the polygons or the result is null");
    foreign_t foreign = {0};
    wits_navmesh *mesh = NULL;
    wits_status status =
        wits_read_descriptor(&foreign.input, sizeof foreign.input, polygons, "wits_nav_polygons", error);
    if (!status) status = wits_nav_survey_polygons(&foreign, error);
    if (!status) status = wits_nav_begin(allocator, &foreign.settings, foreign.origin, foreign.layout, &mesh, error);
    if (status) return status;

    jmp_buf escape;
    bump_t scratch = {.allocator = &mesh->allocator, .escape = &escape}, brief = scratch;
    foreign.scratch = &scratch;
    foreign.brief = &brief;
    status = fill_or_escape(&foreign, mesh, error);
    wits_bump_free(&scratch);
    wits_bump_free(&brief);
    if (status)
        wits_nav_destroy(mesh);
    else
        *navmesh = mesh;
    return status;
}
