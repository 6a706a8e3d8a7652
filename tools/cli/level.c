// Gets a navmesh from a path, by baking or by loading.
#include "level.h"

#include <stdlib.h>

#include "files.h"

wits_navmesh *bake_level(const char *path, float scale, const wits_nav_settings *settings, double *bake_ms) {
    wits_nav_geometry geometry;
    if (!import_geometry(path, scale, &geometry)) return NULL;
    wits_navmesh *navmesh;
    wits_error error;
    double began = now_ms();
    if (wits_nav_bake(&geometry, settings, NULL, &navmesh, &error)) complain("%s: %s", path, error.message);
    if (bake_ms) *bake_ms = now_ms() - began;
    free_geometry(&geometry);
    return navmesh;
}

wits_navmesh *open_level(const char *path, float scale, const wits_nav_settings *settings) {
    if (is_mesh_file(path)) return bake_level(path, scale, settings, NULL);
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
