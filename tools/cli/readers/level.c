// Gets a navmesh from a path, by baking or by loading.
#include "cli/readers/level.h"

#include <stdlib.h>

#include "base/vec3.h"
#include "cli/files.h"
#include "cli/progress.h"

// In meters. A level of 24 m square that is in centimeters is this large.
#define SUSPICIOUS_SIDE 2400.0

// By the area of the floors and not by the box, which one stray would widen.
static void warn_if_vast(const char *path, const wits_nav_geometry *geometry, uint32_t up) {
    double area = 0;
    for (uint32_t t = 0; t < geometry->triangle_count; t++) {
        const uint32_t *corners = &geometry->indices[3 * t];
        wits_vec3 a = geometry->vertices[corners[0]], b = geometry->vertices[corners[1]],
                  c = geometry->vertices[corners[2]];
        wits_vec3 normal = vec3_cross(vec3_subtract(b, a), vec3_subtract(c, a));
        area += MAX(up == WITS_NAV_UP_Z ? normal.z : normal.y, 0) / 2;
    }
    if (isfinite(area) && area > SUSPICIOUS_SIDE * SUSPICIOUS_SIDE)
        complain("%s: warning: the level has %.1f square km of floor. If its unit is not the meter, give --scale (0.01 "
                 "for centimeters)",
                 path, area / 1e6);
}

static wits_status show_progress(void *context, uint32_t done, uint32_t total) {
    progress_t *progress = context;
    if (!progress->total) *progress = begin_progress(total);
    while (progress->done < done) advance_progress(progress);
    return WITS_OK;
}

wits_navmesh *bake_geometry(const char *path, const wits_nav_geometry *geometry, const wits_nav_settings *settings,
                            uint32_t *stray_count) {
    progress_t progress = {0};
    wits_nav_omissions omissions = {.size = sizeof omissions};
    wits_nav_settings ours = settings ? *settings : (wits_nav_settings){.size = sizeof ours};
    ours.progress = show_progress;
    ours.context = &progress;
    ours.omissions = &omissions;
    warn_if_vast(path, geometry, ours.up);
    wits_navmesh *navmesh;
    wits_error error;
    wits_status status = wits_nav_bake(geometry, &ours, NULL, &navmesh, &error);
    end_progress(&progress);
    if (status) complain("%s: %s", path, error.message);
    *stray_count = omissions.stray_count;
    if (*stray_count) {
        const uint32_t *corners = &geometry->indices[3 * omissions.first_stray];
        wits_vec3 a = geometry->vertices[corners[0]], b = geometry->vertices[corners[1]],
                  c = geometry->vertices[corners[2]];
        complain("%s: warning: left out %u stray triangle%s, far from the rest. The first has corners at (%g, %g, %g), "
                 "(%g, %g, %g) and (%g, %g, %g)",
                 path, *stray_count, *stray_count == 1 ? "" : "s", a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z);
    }
    return navmesh;
}

static wits_navmesh *bake_file(const char *path, float scale, const wits_nav_settings *settings) {
    wits_nav_geometry geometry;
    if (!import_geometry(path, scale, &geometry)) return NULL;
    uint32_t stray_count;
    wits_navmesh *navmesh = bake_geometry(path, &geometry, settings, &stray_count);
    free_geometry(&geometry);
    return navmesh;
}

wits_navmesh *open_level(const char *path, float scale, const wits_nav_settings *settings) {
    if (is_mesh_file(path)) return bake_file(path, scale, settings);
    size_t size;
    char *bytes = read_file(path, &size);
    if (!bytes) return NULL;
    wits_navmesh *navmesh;
    wits_error error;
    wits_status status = wits_nav_load(bytes, size, NULL, &navmesh, &error);
    free(bytes);
    if (status) {
        complain("%s: %s (a level is a file from 'wits bake', or an OBJ, glTF, GLB or FBX mesh)", path, error.message);
    } else if (scale != 1) {
        complain("%s is already baked, so it cannot be scaled; give --scale to 'wits bake'", path);
        wits_nav_destroy(navmesh);
        navmesh = NULL;
    }
    return navmesh;
}
