// Takes in the caller's triangles: checks them, sets aside strays, and moves the rest to the local frame.
#include "base/sort.h"
#include "base/status.h"
#include "nav/assemble.h"
#include "nav/bake/bake.h"

// The middle of a level is judged from this many triangles. Strays are at most a dozen, or else one in a hundred.
enum { SAMPLES = 101, FEW_STRAYS = 12, TRIANGLES_PER_STRAY = 100 };

wits_status wits_nav_check_geometry(const wits_nav_geometry *geometry, wits_error *error) {
    if (!geometry->triangle_count)
        return FAIL(error, WITS_ERROR_DATA, "the mesh has no triangles; was it exported with its faces?");
    if (!geometry->vertices || !geometry->indices)
        return FAIL(error, WITS_ERROR_ARGUMENT, "the geometry's vertices or indices are null");
    if (geometry->triangle_count > MAX_TRIANGLES || geometry->vertex_count > MAX_VERTICES)
        return FAIL(error, WITS_ERROR_LIMIT, "the mesh has more than %d triangles or %d vertices", MAX_TRIANGLES,
                    MAX_VERTICES);
    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        wits_vec3 v = geometry->vertices[i];
        if (!is_in_range(v, FARTHEST))
            return FAIL(error, WITS_ERROR_DATA, "vertex %u is at (%g, %g, %g), which is %s", i, v.x, v.y, v.z,
                        vec3_is_finite(v) ? "over a million km away; check the scale"
                                          : "not a finite position; look for a broken transform or a scale of zero");
    }
    for (uint32_t i = 0; i < 3 * geometry->triangle_count; i++) {
        if (geometry->indices[i] >= geometry->vertex_count)
            return FAIL(error, WITS_ERROR_DATA,
                        "triangle %u uses vertex %u, but there are only %u vertices; indices count from 0", i / 3,
                        geometry->indices[i], geometry->vertex_count);
    }
    for (uint32_t t = 0; geometry->areas && t < geometry->triangle_count; t++) {
        if (geometry->areas[t] >= WITS_NAV_AREAS && geometry->areas[t] != WITS_NAV_BLOCKED)
            return FAIL(error, WITS_ERROR_DATA, "triangle %u has area %u, but areas are below %d, or WITS_NAV_BLOCKED",
                        t, geometry->areas[t], WITS_NAV_AREAS);
    }
    return WITS_OK;
}

static inline box_t box_at_vertex(const wits_nav_geometry *geometry, uint32_t up, uint32_t vertex) {
    return box_at(to_upright(up, geometry->vertices[vertex]));
}

static bool box_holds(const box_t *box, const box_t *other) {
    bool holds = true;
    for (int axis = 0; axis < 3; axis++)
        holds = holds && other->low[axis] >= box->low[axis] && other->high[axis] <= box->high[axis];
    return holds;
}

static bool boxes_meet(const box_t *box, const box_t *other) {
    bool meet = true;
    for (int axis = 0; axis < 3; axis++)
        meet = meet && other->high[axis] >= box->low[axis] && other->low[axis] <= box->high[axis];
    return meet;
}

static bool is_less(const void *a, const void *b, void *context) {
    (void)context;
    return *(const float *)a < *(const float *)b;
}

// All that could share a grid with the median triangle.
static box_t find_reach(const wits_nav_geometry *geometry, uint32_t up, const float limits[3]) {
    box_t reach;
    uint32_t count = MIN(3 * geometry->triangle_count, SAMPLES);
    for (int axis = 0; axis < 3; axis++) {
        float places[SAMPLES] = {0}, spare[SAMPLES];
        for (uint64_t i = 0; i < count; i++)
            places[i] =
                box_at_vertex(geometry, up, geometry->indices[i * 3 * geometry->triangle_count / count]).low[axis];
        wits_sort(places, spare, count, sizeof *places, is_less, NULL);
        reach.low[axis] = places[count / 2] - limits[axis];
        reach.high[axis] = places[count / 2] + limits[axis];
    }
    return reach;
}

// A stray lies far off, or has one corner that does. Any other triangle that is out of reach is a part of a level that
// is too large, and so are strays that are many. Then the frame stays as it is.
static void crop_strays(const wits_nav_geometry *geometry, uint32_t up, const float limits[3], frame_t *frame) {
    box_t reach = find_reach(geometry, up, limits);
    frame_t cropped = {{{FARTHEST, FARTHEST, FARTHEST}, {-FARTHEST, -FARTHEST, -FARTHEST}}, .is_cropped = true};
    for (uint32_t t = 0; t < geometry->triangle_count; t++) {
        box_t box = box_at_vertex(geometry, up, geometry->indices[3 * t]);
        uint32_t far_corners = 0;
        for (uint32_t i = 0; i < 3; i++) {
            box_t corner = box_at_vertex(geometry, up, geometry->indices[3 * t + i]);
            far_corners += !box_holds(&reach, &corner);
            box_include(&box, &corner);
        }
        if (far_corners > 1 && boxes_meet(&reach, &box)) return;
        if (!far_corners)
            box_include(&cropped.box, &box);
        else if (!cropped.stray_count++)
            cropped.first_stray = t;
    }
    uint32_t most = MAX(geometry->triangle_count / TRIANGLES_PER_STRAY, FEW_STRAYS);
    if (cropped.stray_count <= most && 2 * cropped.stray_count < geometry->triangle_count) *frame = cropped;
}

wits_status wits_nav_frame_geometry(const wits_nav_geometry *geometry, const wits_nav_settings *settings,
                                    frame_t *frame, wits_error *error) {
    wits_status status = wits_nav_check_geometry(geometry, error);
    if (status) return status;
    box_t all = box_at_vertex(geometry, settings->up, 0);
    for (uint32_t i = 1; i < geometry->vertex_count; i++) {
        box_t one = box_at_vertex(geometry, settings->up, i);
        box_include(&all, &one);
    }
    *frame = (frame_t){.box = all};
    const float limits[3] = {MAX_SIDE * settings->cell, MAX_LAYERS * settings->cell_height, MAX_SIDE * settings->cell};
    bool fits = true;
    for (int axis = 0; axis < 3; axis++) fits = fits && all.high[axis] - all.low[axis] <= limits[axis];
    if (!fits) crop_strays(geometry, settings->up, limits, frame);
    return WITS_OK;
}

static void shrink_strays(wits_navmesh *mesh, const wits_nav_geometry *geometry, const frame_t *frame) {
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        box_t corner = box_at_vertex(geometry, mesh->settings.up, geometry->indices[i]);
        if (!box_holds(&frame->box, &corner)) memset(&mesh->indices[i - i % 3], 0, 3 * sizeof *mesh->indices);
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        box_t vertex = box_at_vertex(geometry, mesh->settings.up, i);
        if (!box_holds(&frame->box, &vertex)) mesh->vertices[i] = (wits_vec3){0, 0, 0};
    }
}

bool wits_nav_adopt_geometry(wits_navmesh *mesh, const wits_nav_geometry *geometry, const frame_t *frame) {
    bool has_kinds = geometry->areas || geometry->flags;
    if (!wits_nav_new_triangles(mesh, geometry->vertex_count, geometry->triangle_count)) return false;
    memcpy(mesh->indices, geometry->indices, 3 * sizeof *mesh->indices * mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        mesh->vertices[i] = vec3_subtract(to_upright(mesh->settings.up, geometry->vertices[i]), mesh->origin);
    for (uint32_t t = 0; has_kinds && t < mesh->triangle_count; t++)
        mesh->kinds[t] = kind_of(geometry->areas ? geometry->areas[t] : 0, geometry->flags ? geometry->flags[t] : 0);
    if (frame->is_cropped) shrink_strays(mesh, geometry, frame);
    return true;
}
