// `wits bake`: builds a navmesh from a mesh file.
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "files.h"
#include "level.h"
#include "options.h"

#define NOT_GIVEN (-1.0f)

// On the command line zero means zero, and in the library it means the default.
static float as_setting(float option) {
    return option == NOT_GIVEN ? 0 : option == 0 ? WITS_NAV_ZERO : option;
}

static bool save_navmesh(const wits_navmesh *navmesh, const char *path) {
    size_t size;
    wits_nav_save(navmesh, NULL, 0, &size);
    void *bytes = must_allocate(size, 1);
    wits_nav_save(navmesh, bytes, size, &size);
    bool written = write_file(path, bytes, size);
    free(bytes);
    return written;
}

static int report(const wits_navmesh *navmesh, const char *path, double bake_ms, bool json) {
    wits_nav_info info = {.size = sizeof info};
    wits_nav_get_info(navmesh, &info);
    if (json)
        return print_json(json_pack("{sI sf sf sI sI}", "polygons", (json_int_t)info.polygon_count, "area", info.area,
                                    "bake_ms", bake_ms, "islands", (json_int_t)info.island_count, "triangles",
                                    (json_int_t)info.triangle_count));
    printf("%s: %.1f square metres of ground, in %u polygon%s on %u island%s, from %u triangles in %.1f ms\n", path,
           info.area, info.polygon_count, info.polygon_count == 1 ? "" : "s", info.island_count,
           info.island_count == 1 ? "" : "s", info.triangle_count, bake_ms);
    return EXIT_OK;
}

int bake_command(int count, char **words) {
    const char *output = NULL, *up = "y";
    float scale = 1;
    bool json = false;
    wits_nav_settings settings = {.size = sizeof settings, .radius = NOT_GIVEN, .climb = NOT_GIVEN};
    const option_t options[] = {
        {"output", 'o', "FILE", "where to write the navmesh", .required = true, .text = &output},
        {"scale", 0, "X", "metres per unit of the mesh: 0.01 for centimetres (default 1)", .number = &scale,
         .least = 1e-9},
        {"up", 0, "y|z", "the axis that points up (default y)", .text = &up},
        {"radius", 0, "R", "how far agents keep from walls and drops (default 0.6)", .number = &settings.radius},
        {"height", 0, "H", "the headroom that agents need (default 2)", .number = &settings.height, .least = 0.001},
        {"climb", 0, "C", "the tallest step (default 0.9)", .number = &settings.climb},
        {"slope", 0, "DEG", "the steepest ground, in degrees (default 45)", .number = &settings.slope_degrees,
         .least = 0.1, .most = 89.9},
        {"cell", 0, "S", "a voxel's width; a half or a third of the radius (default 0.3)", .number = &settings.cell,
         .least = 0.001},
        {"cell-height", 0, "S", "a voxel's height (default 0.2)", .number = &settings.cell_height, .least = 0.001},
        {"json", 0, NULL, "print polygons, area, bake_ms, islands and triangles as JSON", .flag = &json},
        {0},
    };
    const usage_t usage = {
        "bake", "MESH",
        "Finds the ground on which an agent can walk, and writes it as a navmesh, with the level's\n"
        "triangles for lines of sight. MESH is an OBJ, glTF, GLB or FBX file. Lengths are in metres,\n"
        "after scaling, and so are the navmesh's coordinates.\n",
        "  wits bake castle.glb -o castle.nav\n"
        "  wits bake castle.fbx -o castle.nav --scale 0.01 --up z --radius 0.4 --cell 0.2\n",
        options};
    word_list_t operands;
    int status;
    if (!parse_options(&usage, count, words, &operands, &status)) return status;
    if (strcasecmp(up, "y") != 0 && strcasecmp(up, "z") != 0) return misused("bake", "--up takes y or z, not '%s'", up);
    if (is_mesh_file(output)) return misused("bake", "%s is the name of a mesh; call the navmesh NAME.nav", output);
    settings.up = strcasecmp(up, "z") == 0 ? WITS_NAV_UP_Z : WITS_NAV_UP_Y;
    settings.radius = as_setting(settings.radius);
    settings.climb = as_setting(settings.climb);

    double bake_ms;
    wits_navmesh *navmesh = bake_level(operands.items[0], scale, &settings, &bake_ms);
    status = navmesh && save_navmesh(navmesh, output) ? report(navmesh, output, bake_ms, json) : EXIT_BAD_INPUT;
    wits_nav_destroy(navmesh);
    return status;
}
