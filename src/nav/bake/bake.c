// Runs a bake: checks the input, calls each stage, and explains a level that has no ground.
#include "nav/bake/bake.h"

#include "base/status.h"

#define HALF_TURN 3.14159265f

typedef struct input_t {
    wits_nav_geometry geometry;
    wits_nav_settings settings;
} input_t;

static void fill_default(float *setting, float usual) {
    if (*setting == 0) *setting = usual;
}

static void fill_defaults(wits_nav_settings *settings) {
    fill_default(&settings->radius, 0.6f);
    fill_default(&settings->height, 2);
    fill_default(&settings->climb, 0.9f);
    fill_default(&settings->slope_degrees, 45);
    fill_default(&settings->cell, 0.3f);
    fill_default(&settings->cell_height, 0.2f);
    if (settings->radius == WITS_NAV_ZERO) settings->radius = 0;
    if (settings->climb == WITS_NAV_ZERO) settings->climb = 0;
}

static wits_status check_geometry(const wits_nav_geometry *geometry, wits_error *error) {
    if (!geometry->triangle_count)
        return FAIL(error, WITS_ERROR_DATA, "the mesh has no triangles; was it exported with its faces?");
    if (!geometry->vertices || !geometry->indices)
        return FAIL(error, WITS_ERROR_ARGUMENT, "the geometry's vertices or indices are null");
    if (geometry->triangle_count > MAX_TRIANGLES || geometry->vertex_count > MAX_VERTICES)
        return FAIL(error, WITS_ERROR_LIMIT, "the mesh has more than %d triangles or %d vertices", MAX_TRIANGLES,
                    MAX_VERTICES);
    for (uint32_t i = 0; i < geometry->vertex_count; i++) {
        wits_vec3 v = geometry->vertices[i];
        if (!is_in_range(v, FARTHEST))
            return FAIL(error, WITS_ERROR_DATA, "vertex %u is at (%g, %g, %g), which is %s", i, v.x, v.y, v.z,
                        vec3_is_finite(v) ? "over a million km away; check the scale"
                                          : "not a finite position; look for a broken transform or a scale of zero");
    }
    for (uint32_t i = 0; i < 3 * geometry->triangle_count; i++) {
        if (geometry->indices[i] >= geometry->vertex_count)
            return FAIL(error, WITS_ERROR_DATA,
                        "triangle %u uses vertex %u, but there are only %u vertices; indices count from 0", i / 3,
                        geometry->indices[i], geometry->vertex_count);
    }
    return WITS_OK;
}

// Copies the triangles into the local frame. Returns the size of the box around them.
static wits_vec3 adopt_geometry(wits_navmesh *mesh, const wits_nav_geometry *geometry) {
    mesh->vertex_count = geometry->vertex_count;
    mesh->triangle_count = geometry->triangle_count;
    mesh->indices = wits_bump_copy(&mesh->memory, geometry->indices, mesh->triangle_count, 3 * sizeof(uint32_t));
    mesh->vertices = BUMP_NEW(&mesh->memory, wits_vec3, mesh->vertex_count);

    uint32_t up = mesh->settings.up;
    box_t all = box_at(to_upright(up, geometry->vertices[0]));
    for (uint32_t i = 1; i < mesh->vertex_count; i++) {
        box_t one = box_at(to_upright(up, geometry->vertices[i]));
        box_include(&all, &one);
    }
    mesh->origin = (wits_vec3){all.low[0], all.low[1], all.low[2]};
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        mesh->vertices[i] = vec3_subtract(to_upright(up, geometry->vertices[i]), mesh->origin);
    return vec3_subtract((wits_vec3){all.high[0], all.high[1], all.high[2]}, mesh->origin);
}

// Rounds against the agent: it grows wider and taller, and climbs less.
static wits_status plan_grid(const wits_nav_settings *settings, wits_vec3 size, grid_t *grid, wits_error *error) {
    float width = MAX(floorf(size.x / settings->cell + 0.5f), 1),
          depth = MAX(floorf(size.z / settings->cell + 0.5f), 1);
    const char *advice = "If its unit is not the metre, scale it (by 0.01 for centimetres); otherwise look for a stray "
                         "triangle far away, or use larger cells";
    if (width > MAX_SIDE || depth > MAX_SIDE || (double)width * depth > MAX_COLUMNS)
        return FAIL(error, WITS_ERROR_LIMIT,
                    "the level is too large: %g x %g m makes %.0f x %.0f cells of %g m, and the limit is %d a side and "
                    "%d in all. %s",
                    size.x, size.z, width, depth, settings->cell, MAX_SIDE, MAX_COLUMNS, advice);
    if (size.y / settings->cell_height > MAX_LAYERS)
        return FAIL(error, WITS_ERROR_LIMIT, "the level is too tall: %g m is more than %d cells of %g m. %s", size.y,
                    MAX_LAYERS, settings->cell_height, advice);
    float radius = ceilf(settings->radius / settings->cell), height = ceilf(settings->height / settings->cell_height);
    if (height > MAX_LAYERS)
        return FAIL(error, WITS_ERROR_LIMIT, "the agent is more than %d cells tall; raise the cell height", MAX_LAYERS);
    *grid = (grid_t){
        .width = (uint32_t)width,
        .depth = (uint32_t)depth,
        .radius = (int32_t)MIN(radius, MAX_SIDE),
        .height = (int32_t)height,
        .climb = (int32_t)MIN(floorf(settings->climb / settings->cell_height), height - 1),
        .flatness = wits_cos(settings->slope_degrees / 180 * HALF_TURN),
    };
    return WITS_OK;
}

// Upright, and twice as long as the triangle's area. From the caller's own vertices, which no change of origin has
// rounded.
static wits_vec3 triangle_normal(const input_t *input, uint32_t triangle) {
    const uint32_t *corners = &input->geometry.indices[3 * triangle];
    wits_vec3 sides[2];
    for (int i = 0; i < 2; i++)
        sides[i] = vec3_subtract(input->geometry.vertices[corners[i + 1]], input->geometry.vertices[corners[0]]);
    return to_upright(input->settings.up, vec3_cross(sides[0], sides[1]));
}

// Takes a normal's upward part and its length. Levels are full of ramps at exactly 45 degrees, where the last bit
// decides. Scaling to a unit normal first decides them as Recast does.
static bool is_flat_enough(const grid_t *grid, float upward, float length) {
    return length > 0 && upward * (1 / length) > grid->flatness;
}

static const bool *mark_walkable(bump_t *scratch, const input_t *input, const grid_t *grid) {
    bool *walkable = BUMP_NEW(scratch, bool, input->geometry.triangle_count);
    for (uint32_t t = 0; t < input->geometry.triangle_count; t++) {
        wits_vec3 normal = triangle_normal(input, t);
        walkable[t] = is_flat_enough(grid, normal.y, vec3_length(normal));
    }
    return walkable;
}

static wits_status explain_no_ground(const input_t *input, const grid_t *grid, wits_vec3 size, wits_error *error) {
    const wits_nav_settings *settings = &input->settings;
    // The area that would be flat enough as it is, upside down, and with the other axis up.
    double upward = 0, downward = 0, other_way = 0;
    for (uint32_t t = 0; t < input->geometry.triangle_count; t++) {
        wits_vec3 normal = triangle_normal(input, t);
        float area = vec3_length(normal);
        if (is_flat_enough(grid, normal.y, area)) upward += area;
        if (is_flat_enough(grid, -normal.y, area)) downward += area;
        if (is_flat_enough(grid, settings->up == WITS_NAV_UP_Y ? normal.z : -normal.z, area)) other_way += area;
    }
    float widest = MAX(MAX(size.x, size.z), size.y);
    if (widest < (float)(2 * grid->radius + 10) * settings->cell)
        return FAIL(error, WITS_ERROR_DATA,
                    "no walkable ground: the level is only %g m across, for an agent of radius %g m and cells of %g m. "
                    "If its unit is not the metre, scale it up",
                    widest, settings->radius, settings->cell);
    if (other_way > 2 * upward && other_way > downward)
        return FAIL(error, WITS_ERROR_DATA,
                    "no walkable ground with %c up, but the floors seem to face %c: check the up axis",
                    "yz"[settings->up], "zy"[settings->up]);
    if (downward > 2 * upward)
        return FAIL(error, WITS_ERROR_DATA,
                    "no walkable ground: the floors face down. Reverse the winding of the triangles, which a mirrored "
                    "or left-handed export turns over");
    if (upward == 0)
        return FAIL(error, WITS_ERROR_DATA,
                    "no walkable ground: no triangle is flatter than %g degrees. Check the up axis and the slope",
                    settings->slope_degrees);
    return FAIL(
        error, WITS_ERROR_DATA,
        "no walkable ground: in %g x %g m, every floor is too narrow or too low for an agent of radius %g m and "
        "height %g m. Check the scale, the up axis and the agent's size",
        size.x, size.z, settings->radius, settings->height);
}

static wits_status run_stages(wits_navmesh *mesh, bump_t *scratch, void *context, wits_error *error) {
    const input_t *input = context;
    mesh->settings = input->settings;
    wits_vec3 size = adopt_geometry(mesh, &input->geometry);
    grid_t grid;
    wits_status status = plan_grid(&mesh->settings, size, &grid, error);
    if (status) return status;

    const voxel_row_t *voxels = wits_nav_voxelize(scratch, mesh, &grid, mark_walkable(scratch, input, &grid));
    ground_t ground = wits_nav_find_ground(scratch, &grid, voxels);
    if (!ground.kept_count) return explain_no_ground(input, &grid, size, error);
    surface_t surface = wits_nav_triangulate(scratch, &grid, &ground);
    wits_nav_simplify_outline(scratch, &surface);
    const uint32_t *corner_cells = wits_nav_make_polygons(scratch, &surface, mesh);
    wits_nav_sample_heights(scratch, &grid, &ground, corner_cells, mesh);
    return WITS_OK;
}

wits_status wits_nav_bake(const wits_nav_geometry *geometry, const wits_nav_settings *settings,
                          const wits_allocator *allocator, wits_navmesh **navmesh, wits_error *error) {
    if (navmesh) *navmesh = NULL;
    if (!navmesh || !geometry) return FAIL(error, WITS_ERROR_ARGUMENT, "the geometry or the result is null");
    input_t input;
    wits_status status = wits_read_descriptor(&input.geometry, sizeof *geometry, geometry, "wits_nav_geometry", error);
    if (!status) status = wits_read_descriptor(&input.settings, sizeof *settings, settings, "wits_nav_settings", error);
    if (status) return status;
    fill_defaults(&input.settings);
    status = wits_nav_check_settings(&input.settings, error);
    if (!status) status = check_geometry(&input.geometry, error);
    return status ? status : wits_nav_create(allocator, run_stages, &input, navmesh, error);
}
