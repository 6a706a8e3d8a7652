// Drives Recast and Detour through the stages, and with the values, that their manual recommends.
#include "peer.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

namespace {

constexpr float RADIUS = 0.6f, HEIGHT = 2, CLIMB = 0.9f, SLOPE = 45, CELL = 0.3f, CELL_HEIGHT = 0.2f;
constexpr float EDGE_ERROR = 1.3f, SAMPLE_DISTANCE = 6 * CELL, SAMPLE_ERROR = CELL_HEIGHT;
constexpr int RADIUS_CELLS = 2, HEIGHT_CELLS = 10, CLIMB_CELLS = 4, LONGEST_EDGE_CELLS = 40;
constexpr int SMALLEST_REGION = 8 * 8, MERGED_REGION = 20 * 20, LONGEST_PATH = 2048;

template <typename T> std::unique_ptr<T, void (*)(T *)> own(T *object, void (*release)(T *)) {
    return {object, release};
}

struct square_t {
    int x, z;
    int width, depth, border; // in cells; the first two count the border
    float low[3], high[3];
};

bool find_ground(rcContext *context, const wits_nav_geometry &geometry, const square_t &square,
                 rcCompactHeightfield &ground) {
    const float *vertices = &geometry.vertices->x;
    const int *indices = reinterpret_cast<const int *>(geometry.indices);
    int vertex_count = int(geometry.vertex_count), count = int(geometry.triangle_count);
    std::vector<unsigned char> areas(geometry.triangle_count);
    rcMarkWalkableTriangles(context, SLOPE, vertices, vertex_count, indices, count, areas.data());

    auto solid = own(rcAllocHeightfield(), rcFreeHeightField);
    if (!rcCreateHeightfield(context, *solid, square.width, square.depth, square.low, square.high, CELL, CELL_HEIGHT) ||
        !rcRasterizeTriangles(context, vertices, vertex_count, indices, areas.data(), count, *solid, CLIMB_CELLS))
        return false;
    rcFilterLowHangingWalkableObstacles(context, CLIMB_CELLS, *solid);
    rcFilterLedgeSpans(context, HEIGHT_CELLS, CLIMB_CELLS, *solid);
    rcFilterWalkableLowHeightSpans(context, HEIGHT_CELLS, *solid);
    return rcBuildCompactHeightfield(context, HEIGHT_CELLS, CLIMB_CELLS, *solid, ground) &&
           rcErodeWalkableArea(context, RADIUS_CELLS, ground);
}

// Returns the tile's bytes, or null if it has no ground.
unsigned char *pack_tile(const square_t &square, rcPolyMesh &mesh, const rcPolyMeshDetail &detail, int *size) {
    std::fill_n(mesh.flags, mesh.npolys, 1);
    dtNavMeshCreateParams tile = {};
    tile.verts = mesh.verts, tile.vertCount = mesh.nverts;
    tile.polys = mesh.polys, tile.polyCount = mesh.npolys, tile.nvp = mesh.nvp;
    tile.polyFlags = mesh.flags, tile.polyAreas = mesh.areas;
    tile.detailMeshes = detail.meshes;
    tile.detailVerts = detail.verts, tile.detailVertsCount = detail.nverts;
    tile.detailTris = detail.tris, tile.detailTriCount = detail.ntris;
    tile.tileX = square.x, tile.tileY = square.z;
    rcVcopy(tile.bmin, mesh.bmin);
    rcVcopy(tile.bmax, mesh.bmax);
    tile.walkableRadius = RADIUS, tile.walkableHeight = HEIGHT, tile.walkableClimb = CLIMB;
    tile.cs = CELL, tile.ch = CELL_HEIGHT;
    tile.buildBvTree = true;
    unsigned char *bytes = nullptr;
    return dtCreateNavMeshData(&tile, &bytes, size) ? bytes : nullptr;
}

unsigned char *bake_tile(const wits_nav_geometry &geometry, const square_t &square, int *size) {
    rcContext context(false);
    auto ground = own(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    auto outlines = own(rcAllocContourSet(), rcFreeContourSet);
    auto mesh = own(rcAllocPolyMesh(), rcFreePolyMesh);
    auto detail = own(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    bool is_built = find_ground(&context, geometry, square, *ground) && rcBuildDistanceField(&context, *ground) &&
                    rcBuildRegions(&context, *ground, square.border, SMALLEST_REGION, MERGED_REGION) &&
                    rcBuildContours(&context, *ground, EDGE_ERROR, LONGEST_EDGE_CELLS, *outlines) && outlines->nconts &&
                    rcBuildPolyMesh(&context, *outlines, DT_VERTS_PER_POLYGON, *mesh) &&
                    rcBuildPolyMeshDetail(&context, *mesh, *ground, SAMPLE_DISTANCE, SAMPLE_ERROR, *detail);
    return is_built ? pack_tile(square, *mesh, *detail, size) : nullptr;
}

bool bake_whole(const wits_nav_geometry &geometry, const square_t &level, dtNavMesh *navmesh) {
    int size;
    unsigned char *bytes = bake_tile(geometry, level, &size);
    return bytes && dtStatusSucceed(navmesh->init(bytes, size, DT_TILE_FREE_DATA));
}

bool bake_tiles(const wits_nav_geometry &geometry, const square_t &level, int cells, dtNavMesh *navmesh) {
    int across = (level.width + cells - 1) / cells, down = (level.depth + cells - 1) / cells;
    float side = float(cells) * CELL;
    dtNavMeshParams grid = {{level.low[0], level.low[1], level.low[2]}, side, side, across * down, 1 << 10};
    if (dtStatusFailed(navmesh->init(&grid))) return false;
    bool has_ground = false;
    for (int i = 0; i < across * down; i++) {
        square_t square = level;
        square.x = i % across, square.z = i / across, square.border = RADIUS_CELLS + 3;
        square.width = square.depth = cells + 2 * square.border;
        for (int axis : {0, 2}) {
            float start = level.low[axis] + float(axis ? square.z : square.x) * side;
            square.low[axis] = start - float(square.border) * CELL;
            square.high[axis] = start + side + float(square.border) * CELL;
        }
        int size;
        unsigned char *bytes = bake_tile(geometry, square, &size);
        if (bytes && dtStatusFailed(navmesh->addTile(bytes, size, DT_TILE_FREE_DATA, 0, nullptr))) {
            dtFree(bytes);
            return false;
        }
        has_ground |= bytes != nullptr;
    }
    return has_ground;
}

} // namespace

dtNavMesh *peer_bake(const wits_nav_geometry *geometry, int tile_cells) {
    square_t level = {};
    rcCalcBounds(&geometry->vertices->x, int(geometry->vertex_count), level.low, level.high);
    rcCalcGridSize(level.low, level.high, CELL, &level.width, &level.depth);
    auto navmesh = own(dtAllocNavMesh(), dtFreeNavMesh);
    bool is_baked = tile_cells ? bake_tiles(*geometry, level, tile_cells, navmesh.get())
                               : bake_whole(*geometry, level, navmesh.get());
    return is_baked ? navmesh.release() : nullptr;
}

void peer_free(dtNavMesh *navmesh) {
    dtFreeNavMesh(navmesh);
}

void peer_get_polygons(const dtNavMesh *navmesh, peer_polygons_t *polygons) {
    polygons->corner_count = polygons->polygon_count = 0;
    for (int t = 0; t < navmesh->getMaxTiles(); t++) {
        const dtMeshTile *tile = navmesh->getTile(t);
        for (int p = 0; tile->header && p < tile->header->polyCount; p++, polygons->polygon_count++) {
            const dtPoly &polygon = tile->polys[p];
            if (polygons->corner_counts) polygons->corner_counts[polygons->polygon_count] = polygon.vertCount;
            for (int c = 0; c < polygon.vertCount; c++, polygons->corner_count++) {
                const float *corner = &tile->verts[3 * polygon.verts[c]];
                if (polygons->corners) polygons->corners[polygons->corner_count] = {corner[0], corner[1], corner[2]};
            }
        }
    }
}

dtNavMeshQuery *peer_query_create(const dtNavMesh *navmesh, int nodes) {
    auto query = own(dtAllocNavMeshQuery(), dtFreeNavMeshQuery);
    return dtStatusSucceed(query->init(navmesh, nodes)) ? query.release() : nullptr;
}

void peer_query_free(dtNavMeshQuery *query) {
    dtFreeNavMeshQuery(query);
}

float peer_path_length(const dtNavMeshQuery *query, const wits_vec3 *start, const wits_vec3 *end, float reach) {
    static const dtQueryFilter filter;
    const float box[3] = {reach, reach, reach};
    float from[3], to[3], turns[LONGEST_PATH][3];
    dtPolyRef first = 0, last = 0, corridor[LONGEST_PATH];
    query->findNearestPoly(&start->x, box, &filter, &first, from);
    query->findNearestPoly(&end->x, box, &filter, &last, to);
    if (!first || !last) return -1;
    int count = 0, turn_count = 0;
    query->findPath(first, last, from, to, &filter, corridor, &count, LONGEST_PATH);
    if (!count || corridor[count - 1] != last) return -1;
    query->findStraightPath(from, to, corridor, count, turns[0], nullptr, nullptr, &turn_count, LONGEST_PATH);
    float length = 0;
    for (int i = 1; i < turn_count; i++) {
        float x = turns[i][0] - turns[i - 1][0], z = turns[i][2] - turns[i - 1][2];
        length += std::sqrt(x * x + z * z);
    }
    return length;
}
