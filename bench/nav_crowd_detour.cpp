// Detour's crowd, with the settings that Recast's demo starts with.
#include <DetourCrowd.h>
#include <DetourNavMeshQuery.h>

#include "nav_crowd.h"

namespace {
constexpr int QUALITY = 3, MOST_POLYGONS = 256, MOST_NODES = 4096;

dtPolyRef snap(const dtNavMeshQuery &query, const wits_vec3 *position, float *nearest) {
    const float given[3] = {position->x, position->y, position->z}, reach[3] = {0.5f, 1, 0.5f};
    const dtQueryFilter filter;
    dtPolyRef polygon = 0;
    query.findNearestPoly(given, reach, &filter, &polygon, nearest);
    return polygon;
}

void must_succeed(bool succeeded) {
    must(succeeded ? WITS_OK : WITS_ERROR_MEMORY, nullptr);
}
} // namespace

bool detour_joins(void *navmesh, const wits_vec3 *start, const wits_vec3 *goal) {
    dtNavMeshQuery query;
    must_succeed(dtStatusSucceed(query.init(static_cast<dtNavMesh *>(navmesh), MOST_NODES)));
    float from[3], to[3];
    const dtPolyRef first = snap(query, start, from), last = snap(query, goal, to);
    if (!first || !last) return false;
    const dtQueryFilter filter;
    dtPolyRef path[MOST_POLYGONS];
    int count = 0;
    query.findPath(first, last, from, to, &filter, path, &count, MOST_POLYGONS);
    return count > 0 && path[count - 1] == last;
}

void *detour_crowd_create(void *navmesh, const wits_vec3 *starts, uint32_t count) {
    dtCrowd *crowd = new dtCrowd;
    must_succeed(crowd->init(static_cast<int>(count), CROWD_RADIUS, static_cast<dtNavMesh *>(navmesh)));
    dtObstacleAvoidanceParams avoidance = *crowd->getObstacleAvoidanceParams(0);
    avoidance.velBias = 0.5f;
    avoidance.adaptiveDivs = 7;
    avoidance.adaptiveRings = 3;
    avoidance.adaptiveDepth = 3;
    crowd->setObstacleAvoidanceParams(QUALITY, &avoidance);

    dtCrowdAgentParams agent = {};
    agent.radius = CROWD_RADIUS;
    agent.height = CROWD_HEIGHT;
    agent.maxSpeed = CROWD_SPEED;
    agent.maxAcceleration = CROWD_ACCELERATION;
    agent.collisionQueryRange = 12 * CROWD_RADIUS;
    agent.pathOptimizationRange = 30 * CROWD_RADIUS;
    agent.updateFlags =
        DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO | DT_CROWD_OBSTACLE_AVOIDANCE;
    agent.obstacleAvoidanceType = QUALITY;
    for (uint32_t i = 0; i < count; i++) {
        const float start[3] = {starts[i].x, starts[i].y, starts[i].z};
        must_succeed(crowd->addAgent(start, &agent) == static_cast<int>(i));
    }
    return crowd;
}

void detour_crowd_destroy(void *crowd) {
    delete static_cast<dtCrowd *>(crowd);
}

void detour_crowd_send(void *crowd, uint32_t agent, const wits_vec3 *goal) {
    dtCrowd *own = static_cast<dtCrowd *>(crowd);
    float target[3];
    const dtPolyRef polygon = snap(*own->getNavMeshQuery(), goal, target);
    own->requestMoveTarget(static_cast<int>(agent), polygon, target);
}

void detour_crowd_stop(void *crowd, uint32_t agent) {
    static_cast<dtCrowd *>(crowd)->resetMoveTarget(static_cast<int>(agent));
}

// The crowd is full, so the agent gets its own slot again.
void detour_crowd_place(void *crowd, uint32_t agent, const wits_vec3 *position) {
    dtCrowd *own = static_cast<dtCrowd *>(crowd);
    const dtCrowdAgentParams parameters = own->getAgent(static_cast<int>(agent))->params;
    const float start[3] = {position->x, position->y, position->z};
    own->removeAgent(static_cast<int>(agent));
    must_succeed(own->addAgent(start, &parameters) == static_cast<int>(agent));
}

void detour_crowd_update(void *crowd, float seconds, wits_vec3 *positions, uint32_t count) {
    dtCrowd *own = static_cast<dtCrowd *>(crowd);
    own->update(seconds, nullptr);
    for (uint32_t i = 0; i < count; i++) {
        const float *position = own->getAgent(static_cast<int>(i))->npos;
        positions[i] = {position[0], position[1], position[2]};
    }
}
