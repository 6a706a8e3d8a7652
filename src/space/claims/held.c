// The grid of held positions.
#include "space/claims/held.h"

#include "base/hash.h"

// A cell's side, in the widest radius. A ball that is no wider then looks into one or two cells along each axis.
enum { RADII_PER_CELL = 8, FEWEST_BUCKETS = 64 };

typedef struct grid_cell_t {
    int64_t x, y, z;
} grid_cell_t;

// The origin is in the middle of a cell, as much ground lies at a height of zero.
static int64_t slab_of(const held_t *held, double coordinate) {
    return (int64_t)floor(CLAMP(coordinate / (RADII_PER_CELL * (double)held->widest) + 0.5, -1e15, 1e15));
}

static grid_cell_t cell_of(const held_t *held, wits_vec3 point, double shift) {
    return (grid_cell_t){slab_of(held, point.x + shift), slab_of(held, point.y + shift),
                         slab_of(held, point.z + shift)};
}

static uint32_t *bucket_of(const held_t *held, grid_cell_t cell) {
    uint64_t key = (uint64_t)cell.x + ((uint64_t)cell.y << 21) + ((uint64_t)cell.z << 42);
    return &held->buckets.items[scramble(key) & (held->buckets.count - 1)];
}

// ---- Changing

static void link_seat(held_t *held, uint32_t seat) {
    uint32_t *first = bucket_of(held, cell_of(held, held->entries.items[seat].claim.position, 0));
    held->entries.items[seat].next = *first;
    *first = seat;
    held->count++;
}

static void unlink_seat(held_t *held, uint32_t seat) {
    held_entry_t *entries = held->entries.items;
    uint32_t *link = bucket_of(held, cell_of(held, entries[seat].claim.position, 0));
    while (*link != seat) link = &entries[*link].next;
    *link = entries[seat].next;
    entries[seat].claim.radius = 0;
    held->count--;
}

// Makes room for one more claim, of this radius.
static bool regrid(held_t *held, const wits_allocator *allocator, float radius) {
    uint32_t buckets = MAX(held->buckets.count, FEWEST_BUCKETS);
    if (held->count >= buckets / 2) buckets *= 2;
    if (buckets == held->buckets.count && radius <= held->widest) return true;
    if (!ARRAY_RESERVE(allocator, held->buckets, buckets)) return false;
    held->buckets.count = buckets;
    held->widest = MAX(held->widest, radius);
    held->count = 0;
    memset(held->buckets.items, 0xff, buckets * sizeof(uint32_t));
    for (uint32_t seat = 0; seat < held->entries.count; seat++) {
        if (held->entries.items[seat].claim.radius > 0) link_seat(held, seat);
    }
    return true;
}

bool wits_hold(held_t *held, const wits_allocator *allocator, uint32_t seat, wits_claim claim) {
    if (seat < held->entries.count && held->entries.items[seat].claim.radius > 0) unlink_seat(held, seat);
    if (claim.radius <= 0) return true;
    if (!ARRAY_RESERVE(allocator, held->entries, (size_t)seat + 1) || !regrid(held, allocator, claim.radius))
        return false;
    while (held->entries.count <= seat) held->entries.items[held->entries.count++] = (held_entry_t){0};
    held->entries.items[seat].claim = claim;
    link_seat(held, seat);
    return true;
}

void wits_empty_held(held_t *held) {
    held->entries.count = held->buckets.count = held->count = 0;
    held->widest = 0;
}

void wits_free_held(held_t *held, const wits_allocator *allocator) {
    ARRAY_FREE(allocator, held->entries);
    ARRAY_FREE(allocator, held->buckets);
}

// ---- Asking

void wits_consider_claim(overlap_t *overlap, const wits_claim *claim, const wits_claim *ball) {
    wits_vec3 offset = vec3_subtract(claim->position, ball->position);
    float squared = vec3_dot(offset, offset), reach = claim->radius + ball->radius;
    if (!(squared < reach * reach)) return;
    if (!overlap->claim || squared < overlap->squared_distance ||
        (squared == overlap->squared_distance && claim->entity < overlap->claim->entity))
        *overlap = (overlap_t){claim, squared};
}

static void consider_bucket(overlap_t *overlap, const held_t *held, uint32_t first, const wits_claim *ball,
                            uint32_t seat) {
    for (uint32_t other = first; other != NONE; other = held->entries.items[other].next) {
        if (other != seat) wits_consider_claim(overlap, &held->entries.items[other].claim, ball);
    }
}

void wits_consider_held(overlap_t *overlap, const held_t *held, const wits_claim *ball, uint32_t seat) {
    if (!held->count) return;
    // Such a ball would span more cells than are worth visiting. Once one is held, the cells grow.
    if (ball->radius > RADII_PER_CELL * held->widest) {
        for (uint32_t i = 0; i < held->buckets.count; i++)
            consider_bucket(overlap, held, held->buckets.items[i], ball, seat);
        return;
    }
    double reach = 1.001 * (ball->radius + held->widest); // a little over, for the rounding of distances
    grid_cell_t low = cell_of(held, ball->position, -reach), high = cell_of(held, ball->position, reach), at;
    for (at.x = low.x; at.x <= high.x; at.x++) {
        for (at.y = low.y; at.y <= high.y; at.y++) {
            for (at.z = low.z; at.z <= high.z; at.z++) consider_bucket(overlap, held, *bucket_of(held, at), ball, seat);
        }
    }
}
