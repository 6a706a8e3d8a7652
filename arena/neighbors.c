// A hashed grid of discs.
#include "neighbors.h"

#include <stdlib.h>
#include <string.h>

bool arena_reserve_neighbors(neighbors_t *neighbors, uint32_t count) {
    uint32_t bucket_count = 16;
    while (bucket_count < 2 * (uint64_t)count) bucket_count *= 2;
    neighbor_t *items = realloc(neighbors->items, count * sizeof *items);
    if (items) neighbors->items = items;
    uint32_t *buckets = realloc(neighbors->buckets, bucket_count * sizeof *buckets);
    if (!buckets) return false;
    neighbors->buckets = buckets;
    neighbors->bucket_count = bucket_count;
    return items != NULL;
}

void arena_free_neighbors(neighbors_t *neighbors) {
    free(neighbors->items);
    free(neighbors->buckets);
}

void arena_clear_neighbors(neighbors_t *neighbors, float widest) {
    memset(neighbors->buckets, 0, neighbors->bucket_count * sizeof *neighbors->buckets);
    neighbors->count = 0;
    neighbors->widest = widest > 0.1f ? widest : 0.1f;
}

// A cell is twice as wide as the farthest touch, so a search looks in two each way.
static uint32_t cell_of(const neighbors_t *neighbors, float coordinate) {
    double cell = coordinate / (4.0 * neighbors->widest) + 0x1p31;
    return cell > 0 && cell < UINT32_MAX ? (uint32_t)cell : 0;
}

static uint32_t *bucket_of(const neighbors_t *neighbors, uint32_t column, uint32_t row) {
    return &neighbors->buckets[(column + row * UINT64_C(0x9E3779B1)) & (neighbors->bucket_count - 1)];
}

void arena_add_neighbor(neighbors_t *neighbors, wits_vec3 position, float radius) {
    wits_vec3 at = arena_upright(neighbors->map, position);
    uint32_t *bucket = bucket_of(neighbors, cell_of(neighbors, at.x), cell_of(neighbors, at.z));
    neighbors->items[neighbors->count++] = (neighbor_t){at, radius, *bucket};
    *bucket = neighbors->count;
}

static bool touches_another(const neighbors_t *neighbors, const neighbor_t *own) {
    wits_vec3 at = own->position;
    uint32_t column = cell_of(neighbors, at.x - 2 * neighbors->widest),
             row = cell_of(neighbors, at.z - 2 * neighbors->widest);
    for (uint32_t corner = 0; corner < 4; corner++) {
        for (uint32_t next = *bucket_of(neighbors, column + corner % 2, row + corner / 2); next;) {
            const neighbor_t *other = &neighbors->items[next - 1];
            planar_t offset = {other->position.x - at.x, other->position.z - at.z};
            float reach = own->radius + other->radius;
            if (planar_dot(offset, offset) < reach * reach && other != own &&
                fabsf(other->position.y - at.y) < neighbors->map->eye_height)
                return true;
            next = other->next;
        }
    }
    return false;
}

bool arena_would_touch(const neighbors_t *neighbors, wits_vec3 position, float radius) {
    return touches_another(neighbors, &(neighbor_t){arena_upright(neighbors->map, position), .radius = radius});
}

uint32_t arena_count_touching(const neighbors_t *neighbors) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < neighbors->count; i++) count += touches_another(neighbors, &neighbors->items[i]);
    return count;
}
