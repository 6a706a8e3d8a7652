// Recast and Detour, for C: the peer that the benchmark times and that one test takes polygons from.
#ifndef WITS_BENCH_PEER_H
#define WITS_BENCH_PEER_H

#include "wits/nav.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dtNavMesh dtNavMesh;
typedef struct dtNavMeshQuery dtNavMeshQuery;

// By watershed, with Wits's default settings and y up. `tile_cells` of 0 is one tile. Null if there is no ground.
dtNavMesh *peer_bake(const wits_nav_geometry *geometry, int tile_cells);
void peer_free(dtNavMesh *navmesh);

typedef struct peer_polygons_t {
    wits_vec3 *corners; // of each polygon in turn, not welded
    uint32_t *corner_counts;
    uint32_t corner_count, polygon_count;
} peer_polygons_t;

// With null arrays it only counts.
void peer_get_polygons(const dtNavMesh *navmesh, peer_polygons_t *polygons);

dtNavMeshQuery *peer_query_create(const dtNavMesh *navmesh, int nodes);
void peer_query_free(dtNavMeshQuery *query);
// Snaps both ends, finds a corridor and pulls it straight. Returns its length in the plane, or -1 if it falls short.
float peer_path_length(const dtNavMeshQuery *query, const wits_vec3 *start, const wits_vec3 *end, float reach);

#ifdef __cplusplus
}
#endif
#endif
