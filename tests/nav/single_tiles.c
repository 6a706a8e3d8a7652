// A navmesh's tiles, baked again one at a time.
#include "single_tiles.h"

#include <stdlib.h>

tiles_t bake_tiles_singly(const wits_navmesh *mesh, const wits_nav_volume *volumes, uint32_t volume_count) {
    static jmp_buf escape;
    if (setjmp(escape)) abort();
    tiles_t tiles = {.count = mesh->tile_count, .memory = {.allocator = &mesh->allocator, .escape = &escape}};
    tiles.items = BUMP_NEW(&tiles.memory, tile_t, tiles.count);
    for (uint32_t i = 0; i < tiles.count; i++)
        tiles.items[i] = wits_nav_bake_tile(&tiles.memory, mesh, i % mesh->tiles_across, i / mesh->tiles_across,
                                            volumes, volume_count);
    // So that a test may point past the end of an empty array.
    for (tile_t *tile = tiles.items; tile < tiles.items + tiles.count; tile++) {
        if (!tile->polygons) tile->polygons = BUMP_NEW(&tiles.memory, tile_polygon_t, 0);
        if (!tile->edges) tile->edges = BUMP_NEW(&tiles.memory, tile_edge_t, 0);
    }
    return tiles;
}

void free_tiles(tiles_t *tiles) {
    wits_bump_free(&tiles->memory);
}
