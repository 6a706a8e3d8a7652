// A navmesh: its files, and what it holds. Include wits/nav.h.
#ifndef WITS_PUBLIC_NAV_MESH_H
#define WITS_PUBLIC_NAV_MESH_H

#include "wits/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct wits_navmesh wits_navmesh;

enum { WITS_NAV_UP_Y = 0, WITS_NAV_UP_Z = 1 };

// Ground is of a surface, such as road or mud, to which a query gives a cost; 0 is plain ground. Ground also has 16
// flags, by which a query can rule it out.
enum { WITS_NAV_SURFACES = 64, WITS_NAV_BLOCKED = 255 };

enum { WITS_NAV_BOX = 0, WITS_NAV_CYLINDER = 1 };

// An upright solid that blocks the ground in it, or gives it another surface. Of several, a blocking one wins, and then
// the highest id.
typedef struct wits_nav_volume {
    uint32_t size;
    uint32_t shape;
    uint64_t id;                 // the game's own, and not zero
    wits_vec3 center, half_size; // a cylinder's radius is half_size.x
    float angle;                 // about the up axis
    uint32_t surface;            // or WITS_NAV_BLOCKED, and then agents keep their radius from it
    uint32_t flags;
    uint32_t reserved;
} wits_nav_volume;

// A way between two places that is not walked: a jump, a ladder, a door.
typedef struct wits_nav_link {
    uint32_t size;
    uint32_t kind; // the game's own
    uint64_t id;   // likewise, and not zero
    wits_vec3 from, to;
    uint32_t is_one_way;
    uint32_t surface, flags;
    float extra_cost; // in meters, on top of its length
} wits_nav_link;

// Its queries must be destroyed first. Accepts null.
WITS_API void wits_nav_destroy(wits_navmesh *navmesh);

// ---- Files

// Sets `size` to the length of the file, and writes it if `bytes` is not null. WITS_ERROR_LIMIT: it does not fit.
// A navmesh that has changed is saved as a new base; if its volumes have, it needs all its tiles loaded.
WITS_API wits_status wits_nav_save(const wits_navmesh *navmesh, void *bytes, uint64_t capacity, uint64_t *size);

// Checks everything and keeps no pointer to the bytes. The result answers exactly as the saved navmesh did.
WITS_API wits_status wits_nav_load(const void *bytes, uint64_t size, const wits_allocator *allocator,
                                   wits_navmesh **navmesh, wits_error *error);

enum { WITS_NAV_OMIT_TILES = 1, WITS_NAV_OMIT_TRIANGLES = 2 };

// The parts of a navmesh that a save leaves out, or a load passes over. Tiles can be streamed in later. Without
// triangles, rays hit nothing and volumes cannot change.
typedef struct wits_nav_parts {
    uint32_t size;
    uint32_t omitted;
    const wits_navmesh *triangles_from; // for a load: shares the triangles of another agent's navmesh of the same level
} wits_nav_parts;

// As wits_nav_save and wits_nav_load. Null `parts` leave nothing out.
WITS_API wits_status wits_nav_save_parts(const wits_navmesh *navmesh, const wits_nav_parts *parts, void *bytes,
                                         uint64_t capacity, uint64_t *size);
WITS_API wits_status wits_nav_load_parts(const void *bytes, uint64_t size, const wits_nav_parts *parts,
                                         const wits_allocator *allocator, wits_navmesh **navmesh, wits_error *error);

// ---- What a navmesh holds

// A place on the ground. Get one from a call below, and hand it back unchanged to the same navmesh, or to one loaded
// from the same bytes. One that does not lie on its polygon is refused with WITS_ERROR_ARGUMENT. One from before a
// change is found again by its position, or refused with WITS_ERROR_STALE if its ground has gone.
typedef struct wits_nav_point {
    wits_vec3 position;
    uint32_t island;  // ground that is connected, ignoring links and filters; islands count from 0, largest first
    uint64_t polygon; // opaque; zero is nowhere
} wits_nav_point;

typedef struct wits_nav_info {
    uint32_t size;
    uint32_t up;
    uint32_t polygon_count, island_count, triangle_count;
    float area;                  // in the plane, in square meters
    wits_vec3 low, high;         // the box around the walkable ground
    float radius, height, climb; // of the agent that it was baked for
    uint32_t tile_count, volume_count, link_count;
    uint64_t digest; // names the base: it is the same after a save and a load, and in every copy, whatever has changed
} wits_nav_info;

// As it is now, with the changes that are in effect.
WITS_API wits_status wits_nav_get_info(const wits_navmesh *navmesh, wits_nav_info *info);

typedef struct wits_nav_polygon {
    uint32_t size;
    uint32_t corner_count;
    wits_nav_point center;
    float area;              // in the plane, in square meters
    uint32_t surface, flags; // that its ground was given
    uint32_t tile;
} wits_nav_polygon;

// `index` is below polygon_count. Every polygon is strictly convex in the plane. Between its corners the ground follows
// the floor, so it need not be flat.
WITS_API wits_status wits_nav_get_polygon(const wits_navmesh *navmesh, uint32_t index, wits_nav_polygon *polygon);
// Corners run counter-clockwise, seen from above.
WITS_API wits_status wits_nav_get_corner(const wits_navmesh *navmesh, uint32_t index, uint32_t corner,
                                         wits_nav_point *point);

// Those that are in effect, in the order of their ids.
WITS_API wits_status wits_nav_get_volume(const wits_navmesh *navmesh, uint32_t index, wits_nav_volume *volume);
WITS_API wits_status wits_nav_get_link(const wits_navmesh *navmesh, uint32_t index, wits_nav_link *link);

// ---- Points

// The nearest ground within `reach` of `position`; the reach may be infinite. Ground straight above or below, within
// the agent's climb, wins over ground to the side. WITS_ERROR_NOT_FOUND: there is none.
WITS_API wits_status wits_nav_nearest(const wits_navmesh *navmesh, const wits_vec3 *position, float reach,
                                      wits_nav_point *point);

// Brings a point from before a change up to date, with its island. WITS_ERROR_STALE: its ground has gone.
WITS_API wits_status wits_nav_refresh_point(const wits_navmesh *navmesh, wits_nav_point *point);

#ifdef __cplusplus
}
#endif
#endif
