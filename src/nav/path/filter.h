// What ground is open to a traveler, and what it costs.
#ifndef WITS_NAV_PATH_FILTER_H
#define WITS_NAV_PATH_FILTER_H

#include "nav/mesh.h"

typedef struct filter_t {
    uint64_t closed_surfaces; // a bit for each
    uint32_t excluded_flags;
    bool has_costs;                 // some open surface costs other than 1
    float costs[WITS_NAV_SURFACES]; // never zero
} filter_t;

// Checks the caller's filter, which may be null, and fills in the defaults. A failure leaves `ours` alone.
wits_status wits_nav_read_filter(filter_t *ours, const wits_nav_filter *theirs, wits_error *error);

static inline bool filter_closes_any(const filter_t *filter) {
    return filter->closed_surfaces || filter->excluded_flags;
}

static inline bool filter_admits(const filter_t *filter, uint32_t surface, uint32_t flags) {
    return !(flags & filter->excluded_flags) && !(filter->closed_surfaces >> surface & 1);
}

static inline bool is_open_ground(const wits_navmesh *mesh, const filter_t *filter, uint32_t polygon) {
    return filter_admits(filter, mesh->polygons[polygon].surface, mesh->polygons[polygon].flags);
}

// The polygon that a body enters by crossing an edge, or NONE at a wall. Closed ground is walled only from outside.
static inline uint32_t ground_beyond(const wits_navmesh *mesh, const filter_t *filter, const edge_t *edge) {
    if (edge->twin == NONE) return NONE;
    uint32_t beyond = mesh->edges[edge->twin].polygon;
    bool is_barred = filter_closes_any(filter) && !is_open_ground(mesh, filter, beyond) &&
                     is_open_ground(mesh, filter, edge->polygon);
    return is_barred ? NONE : beyond;
}

#endif
