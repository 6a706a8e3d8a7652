// Making a navmesh from tiles: begin it, give it triangles if it has any, put in each tile that has ground, and finish.
//
// After a failure at any stage, wits_nav_destroy frees what there is. Calls that take a scratch bump jump to its
// escape when memory runs out.
#ifndef WITS_NAV_ASSEMBLE_H
#define WITS_NAV_ASSEMBLE_H

#include "nav/mesh.h"

// `settings` have their defaults filled in, and `origin` is upright. WITS_ERROR_LIMIT: the layout is out of bounds.
wits_status wits_nav_begin(const wits_allocator *allocator, const wits_nav_settings *settings, wits_vec3 origin,
                           layout_t layout, wits_navmesh **navmesh, wits_error *error);

// Makes room for mesh->vertices, indices and kinds. The last start as zero. False when memory runs out.
bool wits_nav_new_triangles(wits_navmesh *mesh, uint32_t vertex_count, uint32_t triangle_count);
// Builds mesh->triangle_tree. It may run beside wits_nav_put_tile; if it has not run, finishing runs it.
void wits_nav_index_triangles(wits_navmesh *mesh, bump_t *scratch);
// In place of those two, for another size of agent with the same origin and up axis.
void wits_nav_share_triangles(wits_navmesh *mesh, const wits_navmesh *other);

// Copies a tile, and derives all that does not depend on its neighbors. Threads may put different tiles at once.
void wits_nav_put_tile(wits_navmesh *mesh, const tile_t *tile, bump_t *scratch);

// Checks the caller's volumes or links, and copies them in the order of their ids to mesh->volumes or mesh->links.
// Items are as far apart as the first one's `size` says. Call these before the tiles are baked.
wits_status wits_nav_adopt_volumes(wits_navmesh *mesh, const wits_nav_volume *volumes, uint32_t count,
                                   wits_error *error);
wits_status wits_nav_adopt_links(wits_navmesh *mesh, const wits_nav_link *links, uint32_t count, wits_error *error);

// Joins the tiles. A navmesh with no ground is allowed: its shown_count is zero.
wits_status wits_nav_finish(wits_navmesh *mesh, wits_error *error);

// Shared memory, or null if the tile has no ground.
const kept_tile_t *wits_nav_keep_tile(const wits_navmesh *mesh, const tile_t *tile, bump_t *scratch);
// Whether a tile from outside has all that queries rely on. If not, names the part that is wrong.
const char *wits_nav_fault_in_tile(const wits_navmesh *mesh, const tile_t *tile, bump_t *scratch);

#endif
