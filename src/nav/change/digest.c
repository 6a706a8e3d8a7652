// Digests the tiles that a path crosses, so that it can tell when a change may have touched it.
#include "nav/change/digest.h"

#include "base/float_mode.h"
#include "base/hash.h"
#include "nav/point.h"

// With how much of it is hidden, which a change in another tile can alter.
static uint64_t digest_slot(const wits_navmesh *mesh, uint32_t index, uint64_t hash) {
    const slot_t *slot = &mesh->slots[index];
    return hash_word(hash, (slot->tile ? slot->tile->digest : 0) + slot->link_digest + slot->shown_count);
}

// A leg may run along a border, so it is widened by a cell.
static uint64_t digest_leg(const wits_navmesh *mesh, flat_t a, flat_t b, uint64_t hash) {
    uint32_t across = mesh->tiles_across;
    double size = mesh->layout.tile_size, south = MIN(a.z, b.z), north = MAX(a.z, b.z);
    double slope = north > south ? (b.x - a.x) / (b.z - a.z) : 0;
    uint32_t last_row = slot_under(mesh, (flat_t){0, north + 1}) / across;
    for (uint32_t row = slot_under(mesh, (flat_t){0, south - 1}) / across; row <= last_row; row++) {
        double from = a.x + slope * (CLAMP(row * size - 1, south, north) - a.z);
        double to = north > south ? a.x + slope * (CLAMP((row + 1) * size + 1, south, north) - a.z) : b.x;
        uint32_t last = slot_under(mesh, (flat_t){MAX(from, to) + 1, 0});
        for (uint32_t x = slot_under(mesh, (flat_t){MIN(from, to) - 1, 0}); x <= last; x++)
            hash = digest_slot(mesh, row * across + x, hash);
    }
    return hash;
}

wits_status wits_nav_digest_path(const wits_navmesh *navmesh, const wits_nav_point *waypoints, uint32_t count,
                                 uint64_t *digest) {
    STRICT_FLOATS(wits_status, wits_nav_digest_path(navmesh, waypoints, count, digest));
    if (!navmesh || !digest || (count && !waypoints)) return WITS_ERROR_ARGUMENT;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!vec3_is_finite(waypoints[i].position)) return WITS_ERROR_ARGUMENT;
        flat_t from = level_to_flat(navmesh, waypoints[i ? i - 1 : 0].position);
        hash = digest_leg(navmesh, from, level_to_flat(navmesh, waypoints[i].position), hash);
    }
    *digest = hash;
    return WITS_OK;
}

uint64_t wits_nav_digest_ground(const wits_navmesh *navmesh) {
    uint64_t hash = navmesh->digest;
    for (uint32_t i = 0; i < navmesh->tile_count; i++) hash = digest_slot(navmesh, i, hash);
    return hash;
}
