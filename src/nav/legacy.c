// Turns the result of a bake in one piece into a navmesh of one tile.
#include "base/status.h"
#include "nav/assemble.h"

typedef struct legacy_t {
    fill_navmesh_t *fill;
    void *context;
    wits_navmesh *mesh, old;
} legacy_t;

static wits_status run(void *context, bump_t *scratch, wits_error *error) {
    legacy_t *legacy = context;
    wits_navmesh *old = &legacy->old;
    old->memory = *scratch;
    wits_status status = legacy->fill(old, scratch, legacy->context, error);
    if (!status)
        status = wits_nav_begin(scratch->allocator, &old->settings, old->origin,
                                (layout_t){MAX_SIDE, MAX_SIDE, MAX_SIDE}, &legacy->mesh, error);
    if (status) return status;
    wits_navmesh *mesh = legacy->mesh;
    if (!wits_nav_new_triangles(mesh, old->vertex_count, old->triangle_count)) longjmp(*scratch->escape, 1);
    memcpy(mesh->vertices, old->vertices, old->vertex_count * sizeof(wits_vec3));
    memcpy(mesh->indices, old->indices, old->triangle_count * 12);
    tile_t tile = {0,
                   0,
                   BUMP_NEW(scratch, tile_polygon_t, old->polygon_count),
                   BUMP_NEW(scratch, tile_edge_t, old->edge_count),
                   BUMP_NEW(scratch, tile_piece_t, old->polygon_count),
                   old->rows,
                   old->samples,
                   old->polygon_count,
                   old->edge_count,
                   0,
                   old->row_count,
                   old->sample_count};
    for (uint32_t p = 0; p < old->polygon_count; p++) {
        polygon_t *o = &old->polygons[p];
        tile.polygons[p] = (tile_polygon_t){
            o->first_edge, o->edge_count, o->first_row, o->row_count, o->z, o->low, o->high, NONE, 0, 0, 0};
        for (uint32_t e = o->first_edge; e < o->first_edge + o->edge_count; e++) {
            tile.edges[e] = (tile_edge_t){old->edges[e].x, old->edges[e].z, old->edges[e].twin, 0, 0};
            old->edges[e].polygon = p;
        }
    }
    uint32_t *flood = BUMP_NEW(scratch, uint32_t, old->polygon_count);
    for (uint32_t p = 0; p < old->polygon_count; p++) {
        if (tile.polygons[p].piece != NONE) continue;
        tile.polygons[flood[0] = p].piece = tile.piece_count;
        for (uint32_t n = 1; n;) {
            polygon_t *o = &old->polygons[flood[--n]];
            for (uint32_t e = o->first_edge; e < o->first_edge + o->edge_count; e++) {
                if (old->edges[e].twin == NONE) continue;
                uint32_t q = old->edges[old->edges[e].twin].polygon;
                if (tile.polygons[q].piece == NONE) tile.polygons[flood[n++] = q].piece = tile.piece_count;
            }
        }
        tile.pieces[tile.piece_count++].cells = SMALLEST_REGION;
    }
    wits_nav_put_tile(mesh, &tile, scratch);
    return wits_nav_finish(mesh, error);
}

wits_status wits_nav_create(const wits_allocator *allocator, fill_navmesh_t *fill, void *context,
                            wits_navmesh **navmesh, wits_error *error) {
    wits_allocator adopted;
    wits_status status = wits_adopt_allocator(&adopted, allocator, error);
    if (status) return status;
    legacy_t legacy = {.fill = fill, .context = context};
    status = wits_nav_with_scratch(&adopted, run, &legacy, error);
    wits_bump_free(&legacy.old.memory);
    if (status)
        wits_nav_destroy(legacy.mesh);
    else
        *navmesh = legacy.mesh;
    return status;
}
