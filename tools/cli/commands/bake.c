// `wits bake`: builds a navmesh from a mesh file.
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/parallel.h"
#include "cli/files.h"
#include "cli/options.h"
#include "cli/pictures/nav.h"
#include "cli/readers/level.h"

#define NOT_GIVEN (-1.0f)

typedef struct bake_t {
    const char *mesh, *marks, *output, *obj, *svg;
    float scale;
    uint64_t threads;
    bool json;
    wits_nav_settings settings;
    double ms; // these two are results
    uint32_t stray_count;
} bake_t;

// On the command line zero means zero, and in the library it means the default.
static float as_setting(float option) {
    return option == NOT_GIVEN ? 0 : option == 0 ? WITS_NAV_ZERO : option;
}

static bool save_navmesh(const wits_navmesh *navmesh, const char *path) {
    uint64_t size;
    wits_nav_save(navmesh, NULL, 0, &size);
    void *bytes = must_allocate((size_t)size, 1);
    wits_nav_save(navmesh, bytes, size, &size);
    bool written = write_file(path, bytes, (size_t)size);
    free(bytes);
    return written;
}

static int report(const wits_navmesh *navmesh, const bake_t *bake) {
    wits_nav_info info = {.size = sizeof info};
    wits_nav_get_info(navmesh, &info);
    if (bake->json)
        return print_json(json_pack("{sI sf sf sI sI sI sI}", "polygons", (json_int_t)info.polygon_count, "area",
                                    info.area, "bake_ms", bake->ms, "islands", (json_int_t)info.island_count,
                                    "triangles", (json_int_t)info.triangle_count, "tiles", (json_int_t)info.tile_count,
                                    "strays", (json_int_t)bake->stray_count));
    printf("%s: %.1f square meters of ground, in %u polygon%s on %u island%s, from %u triangles in %.1f ms\n",
           bake->output, info.area, info.polygon_count, info.polygon_count == 1 ? "" : "s", info.island_count,
           info.island_count == 1 ? "" : "s", info.triangle_count, bake->ms);
    return EXIT_OK;
}

static wits_navmesh *bake_on_threads(bake_t *bake, const wits_nav_geometry *geometry) {
    wits_pool *pool;
    wits_status failure = wits_pool_create((uint32_t)bake->threads, NULL, &pool);
    if (failure) {
        complain("cannot start %u threads: %s", (uint32_t)bake->threads, wits_status_text(failure));
        return NULL;
    }
    bake->settings.jobs = wits_pool_jobs(pool);
    double began = now_ms();
    wits_navmesh *navmesh = bake_geometry(bake->mesh, geometry, &bake->settings, &bake->stray_count);
    bake->ms = now_ms() - began;
    wits_pool_destroy(pool);
    return navmesh;
}

static int run_bake(bake_t *bake) {
    marks_t marks = {0};
    wits_nav_geometry geometry = {0};
    bool is_read = (!bake->marks || read_marks(bake->marks, &marks)) &&
                   import_marked_geometry(bake->mesh, bake->scale, &marks, &geometry);
    wits_navmesh *navmesh = is_read ? bake_on_threads(bake, &geometry) : NULL;
    free_geometry(&geometry);
    free_marks(&marks);
    bool is_written = navmesh && save_navmesh(navmesh, bake->output) &&
                      (!bake->obj || write_nav_obj(bake->obj, navmesh)) &&
                      (!bake->svg || write_nav_svg(bake->svg, navmesh, bake->mesh));
    int status = is_written ? report(navmesh, bake) : EXIT_BAD_INPUT;
    wits_nav_destroy(navmesh);
    return status;
}

int bake_command(int count, char **words) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    bake_t bake = {.scale = 1, .threads = (uint64_t)CLAMP(cores, 1, MAX_THREADS)};
    const char *up = "y";
    uint64_t tile = 0;
    bool keeps_enclosed = false;
    wits_nav_settings settings = {.size = sizeof settings, .radius = NOT_GIVEN, .climb = NOT_GIVEN};
    const option_t options[] = {
        {"output", 'o', "FILE", "where to write the navmesh", .required = true, .text = &bake.output},
        {"scale", 0, "X", "meters per unit of the mesh: 0.01 for centimeters (default 1)", .number = &bake.scale,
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
        {"tile", 0, "CELLS", "a tile's width (default 128)", .whole = &tile, .least = 16, .most = 1024},
        {"keep-enclosed", 0, NULL, "keep the ground inside sealed solids", .flag = &keeps_enclosed},
        {"marks", 0, "FILE", "a JSON file of volumes, links and the surfaces of materials", .text = &bake.marks},
        {"threads", 0, "N", "bake on N threads, to the same bytes (default: one for each core)", .whole = &bake.threads,
         .least = 1, .most = MAX_THREADS},
        {"obj", 0, "FILE", "also write the ground as a mesh, with its islands colored", .text = &bake.obj},
        {"svg", 0, "FILE", "also draw it from above", .text = &bake.svg},
        {"json", 0, NULL, "print polygons, area, bake_ms, islands, triangles, tiles and strays", .flag = &bake.json},
        {0},
    };
    const usage_t usage = {
        "bake", "MESH",
        "Finds the ground on which an agent can walk, and writes it as a navmesh, with the level's\n"
        "triangles for lines of sight. MESH is an OBJ, glTF, GLB or FBX file. Lengths are in meters,\n"
        "after scaling, and so are the navmesh's coordinates.\n",
        "  wits bake castle.glb -o castle.nav\n"
        "  wits bake castle.fbx -o castle.nav --scale 0.01 --up z --radius 0.4 --cell 0.2\n",
        options};
    word_list_t operands;
    int status;
    if (!parse_options(&usage, count, words, &operands, &status)) return status;
    if (strcasecmp(up, "y") != 0 && strcasecmp(up, "z") != 0) return misused("bake", "--up takes y or z, not '%s'", up);
    bake.mesh = operands.items[0];
    if (is_mesh_file(bake.output))
        return misused("bake", "%s is the name of a mesh; call the navmesh NAME.nav", bake.output);
    if (is_same_file(bake.obj, bake.mesh) || is_same_file(bake.svg, bake.mesh))
        return misused("bake", "the picture would replace %s; give it another name", bake.mesh);
    settings.up = strcasecmp(up, "z") == 0 ? WITS_NAV_UP_Z : WITS_NAV_UP_Y;
    settings.radius = as_setting(settings.radius);
    settings.climb = as_setting(settings.climb);
    settings.tile = (uint32_t)tile;
    settings.keeps_enclosed = keeps_enclosed;
    bake.settings = settings;
    return run_bake(&bake);
}
