// Moving: the ground that a world stands on, and the velocities that `go` asks for. docs/moving.md is the manual.
// The game moves the bodies: it writes the fact `position`, steps, and reads wits_get_moves.
#ifndef WITS_MOVE_H
#define WITS_MOVE_H

#include "nav.h"
#include "wits.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Moves

enum {
    WITS_MOVE_STANDING = 0, // no `go` is running, or it has no path yet
    WITS_MOVE_WALKING = 1,
    WITS_MOVE_CROSSING = 2, // a link, by the game's own action
    WITS_MOVE_YIELDING = 3, // it is going nowhere, and steps aside for another
};

// Why a `go` failed.
enum {
    WITS_GO_NO_GROUND = 1,  // near the goal
    WITS_GO_OFF_GROUND = 2, // there is none near the agent
    WITS_GO_UNREACHABLE = 3,
    WITS_GO_BLOCKED = 4, // there was a way, and a change has closed it
    WITS_GO_STUCK = 5,
    WITS_GO_NOT_CROSSED = 6, // a link's action failed, or the source names none for its kind
};

// Unless the agent is walking or yielding, the velocity is zero and the position is the fact's.
typedef struct wits_move {
    wits_vec3 velocity; // that the agent wants, in the plane, in meters a second
    wits_vec3 position; // where on the ground that leads in a step like the last; for a game with no physics
    uint32_t state;
    uint32_t failure; // of its last `go`, until another finds a path; or zero
    wits_vec3 goal;   // while it is walking, where the path that it is on ends; otherwise zero
} wits_move;

// What the last step worked out for agents[i]. `stride` is sizeof(wits_move). A stale handle's move is zero and its
// status is returned, and the others are still written.
WITS_API wits_status wits_get_moves(wits_world *world, const wits_agent *agents, wits_move *moves, uint32_t stride,
                                    uint32_t count);

// ---- The ground

enum { WITS_PATHS_FROM_HOST = 1 };
enum { WITS_MAX_NAVMESHES = 8 };

// Give navmeshes, waypoints or WITS_PATHS_FROM_HOST. With none the ground is open: level, endless and without walls.
typedef struct wits_ground_desc {
    uint32_t size;
    uint32_t flags;
    uint32_t up;          // WITS_NAV_UP_Y or WITS_NAV_UP_Z
    uint32_t tile_budget; // the most tiles that a step rebuilds, in each navmesh; zero is no limit
    uint32_t navmesh_count;
    // One level, baked for each size of agent. An agent takes the one with the smallest radius that is no less than its
    // own, or else the largest. The world never changes them, and they may be destroyed after the call.
    const wits_navmesh *const *navmeshes;
    const wits_waypoints *waypoints; // docs/waypoints.md; it too may be destroyed after the call
} wits_ground_desc;

// Giving other navmeshes than before drops every change, and walking agents look for new paths. A save or a snapshot
// names the ground that it was made on, unless that is open, and a world with another refuses it with WITS_ERROR_DATA.
// WITS_ERROR_ARGUMENT: the world has a terrain that was built from none of them; take that away first.
WITS_API wits_status wits_set_ground(wits_world *world, const wits_ground_desc *desc);

// The navmesh that an agent of this radius walks on, with the changes so far, for the game's own queries between steps.
// It lasts until the next wits_set_ground. WITS_ERROR_NOT_FOUND: the world has no navmesh.
WITS_API wits_status wits_get_ground(wits_world *world, float radius, const wits_navmesh **navmesh);

// These are part of the state, and apply to every navmesh from the next step on, as the budget of tiles allows. Setting
// an id again moves or changes it. WITS_ERROR_NOT_FOUND: the world has no navmesh, or nothing of that id to remove.
WITS_API wits_status wits_set_volume(wits_world *world, const wits_nav_volume *volume);
WITS_API wits_status wits_remove_volume(wits_world *world, uint64_t id);
WITS_API wits_status wits_set_link(wits_world *world, const wits_nav_link *link);
WITS_API wits_status wits_remove_link(wits_world *world, uint64_t id);

// As wits_nav_load_tile and wits_nav_unload_tile, for the navmesh with this index in the descriptor. Which tiles are
// loaded is an input: it is hashed, but a restore or a load leaves it as it is, and paths are then checked against it.
WITS_API wits_status wits_load_tile(wits_world *world, uint32_t navmesh, const void *bytes, uint64_t size);
WITS_API wits_status wits_unload_tile(wits_world *world, uint32_t navmesh, uint32_t tile);

// ---- The game's own navigation, with WITS_PATHS_FROM_HOST

enum { WITS_FIND_PATH = 1, WITS_FIND_NEAREST = 2 };

typedef struct wits_path_request {
    wits_agent agent;
    wits_entity entity;
    uint32_t ticket;
    uint32_t kind;      // WITS_FIND_NEAREST asks for the ground nearest to `to`
    wits_vec3 from, to; // `from` is where the agent stood
    float radius, height;
    uint32_t excluded_flags;
    float reach; // how far off the ground `from` and `to` may be
} wits_path_request;

// Takes up to `capacity` requests and returns how many; call it until it returns zero. `stride` is
// sizeof(wits_path_request). After a load or a reload, those that have no answer yet are given again.
WITS_API uint32_t wits_read_path_requests(wits_world *world, wits_path_request *requests, uint32_t stride,
                                          uint32_t capacity);

typedef struct wits_corner {
    wits_vec3 position;
    uint32_t is_link; // the way from here to the next corner is a link
    uint32_t link_kind;
} wits_corner;

enum { WITS_PATH_FOUND = 0, WITS_PATH_NO_GROUND = 1, WITS_PATH_UNREACHABLE = 2 };
enum { WITS_MAX_CORNERS = 65536 };

typedef struct wits_path_answer {
    const wits_corner *corners; // each turn and the end, with or without the start; or the one nearest point
    uint32_t corner_count;
    uint32_t corner_stride; // sizeof(wits_corner)
    wits_agent agent;
    uint32_t ticket;
    uint32_t result;
} wits_path_answer;

// Now or some steps later. One that no longer matters is ignored. A bad one is skipped and its status returned, and the
// others are still taken.
WITS_API wits_status wits_answer_paths(wits_world *world, const wits_path_answer *answers, uint32_t stride,
                                       uint32_t count);

#ifdef __cplusplus
}
#endif
#endif
