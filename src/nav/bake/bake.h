// The parts of the bake of a whole level.
#ifndef WITS_NAV_BAKE_H
#define WITS_NAV_BAKE_H

#include "nav/bake/stages.h"

// The box around all of a level but its strays, in upright coordinates.
typedef struct frame_t {
    box_t box;
    wits_vec3 origin;                  // of the grid: at the low corner of the box, or up to a tile beyond
    uint32_t stray_count, first_stray; // of the triangles that are not wholly inside it
    bool is_cropped;                   // some vertices are outside it
} frame_t;

// bake.c: afterwards, zero means zero.
void wits_nav_fill_defaults(wits_nav_settings *settings);

// frame.c: the indices are valid and the vertices finite.
frame_t wits_nav_find_frame(const wits_nav_geometry *geometry, const wits_nav_settings *settings);

// geometry.c
wits_status wits_nav_check_geometry(const wits_nav_geometry *geometry, wits_error *error);
// Checks the caller's triangles, and finds the box around all but the strays.
wits_status wits_nav_frame_geometry(const wits_nav_geometry *geometry, const wits_nav_settings *settings,
                                    frame_t *frame, wits_error *error);
// Copies the triangles into the navmesh's local frame. A stray keeps its index, but shrinks to a point.
bool wits_nav_adopt_geometry(wits_navmesh *mesh, const wits_nav_geometry *geometry, const frame_t *frame);

// all_tiles.c: bakes each tile and puts it in the navmesh. `settings` are the caller's, with their jobs and progress.
wits_status wits_nav_bake_tiles(wits_navmesh *mesh, const wits_nav_settings *settings, bool needs_tree,
                                bool *any_enclosed, wits_error *error);

// explain.c
wits_status wits_nav_explain_no_ground(const wits_navmesh *mesh, bool any_enclosed, wits_error *error);

static inline box_t box_at_vertex(const wits_nav_geometry *geometry, uint32_t up, uint32_t vertex) {
    return box_at(to_upright(up, geometry->vertices[vertex]));
}

static inline bool box_holds(const box_t *box, const box_t *other) {
    bool holds = true;
    for (int axis = 0; axis < 3; axis++)
        holds = holds && other->low[axis] >= box->low[axis] && other->high[axis] <= box->high[axis];
    return holds;
}

// The size of the box around a navmesh's vertices, whose low corner is the origin.
static inline wits_vec3 measure_level(const wits_navmesh *mesh) {
    box_t box = {{0}, {0}};
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        box_t one = box_at(mesh->vertices[i]);
        box_include(&box, &one);
    }
    return (wits_vec3){box.high[0], box.high[1], box.high[2]};
}

#endif
