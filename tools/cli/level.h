// Levels on disk: mesh files and baked navmeshes. Each function complains for itself when it fails.
#ifndef WITS_CLI_LEVEL_H
#define WITS_CLI_LEVEL_H

#include "cli.h"
#include "wits/nav.h"

// Whether the name ends in .obj, .gltf, .glb or .fbx.
bool is_mesh_file(const char *path);

// Reads every triangle of a mesh file, placed by its nodes and then scaled. Free the result with free_geometry.
bool import_geometry(const char *path, float scale, wits_nav_geometry *geometry);
void free_geometry(wits_nav_geometry *geometry);

// Imports and bakes a mesh file. `settings` may be null. So may `bake_ms`, which does not count the import.
wits_navmesh *bake_level(const char *path, float scale, const wits_nav_settings *settings, double *bake_ms);

// Bakes a mesh file, or loads any other file as a navmesh, for which `scale` must be 1 and `settings` is not used.
// Returns null on failure. Free the result with wits_nav_destroy.
wits_navmesh *open_level(const char *path, float scale, const wits_nav_settings *settings);

#endif
