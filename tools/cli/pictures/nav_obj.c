// Writes a navmesh as OBJ: an object for each island, with its color on its vertices, and a line for each link.
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cli/draft.h"
#include "cli/files.h"
#include "cli/pictures/nav_parts.h"

#define FIRST_LINE "# A Wits navmesh\n"
// In meters: how far a face may stray from the ground, and the length below which it is not cut all the same.
#define HEIGHT_ERROR 0.15f
#define SHORTEST_CUT 0.8f

enum { SAMPLES_ALONG = 6, DEEPEST_CUT = 16, LINK_COLOR = 0xffffff };

typedef struct model_t {
    FILE *file;
    const shapes_t *shapes;
    wits_nav_query *query;
    wits_nav_point center; // of the polygon that is being written
    size_t vertex_count;
} model_t;

// `kind` is 'f' for a face, or 'l' for a line.
static void put_element(model_t *model, char kind, const wits_vec3 *corners, uint32_t count, uint32_t color) {
    for (uint32_t i = 0; i < count; i++)
        fprintf(model->file, "v %.3f %.3f %.3f %.2f %.2f %.2f\n", corners[i].x, corners[i].y, corners[i].z,
                (color >> 16) / 255.0, (color >> 8 & 255) / 255.0, (color & 255) / 255.0);
    fputc(kind, model->file);
    for (uint32_t i = 0; i < count; i++) fprintf(model->file, " %zu", ++model->vertex_count);
    fputc('\n', model->file);
}

static wits_vec3 ground_at(const model_t *model, wits_vec3 position) {
    wits_nav_point ground = model->center;
    wits_nav_move(model->query, &ground, &position);
    return ground.position;
}

static bool follows_ground(const model_t *model, wits_vec3 a, wits_vec3 b, wits_vec3 c) {
    wits_vec3 to_b = vec3_scale(vec3_subtract(b, a), 1.0f / SAMPLES_ALONG);
    wits_vec3 to_c = vec3_scale(vec3_subtract(c, a), 1.0f / SAMPLES_ALONG);
    for (int i = 0; i <= SAMPLES_ALONG; i++)
        for (int j = 0; i + j <= SAMPLES_ALONG; j++) {
            wits_vec3 at = vec3_add(a, vec3_add(vec3_scale(to_b, (float)i), vec3_scale(to_c, (float)j)));
            if (fabsf(on_map(model->shapes, vec3_subtract(ground_at(model, at), at)).y) > HEIGHT_ERROR) return false;
        }
    return true;
}

static float length_on_map(const model_t *model, wits_vec3 from, wits_vec3 to) {
    wits_vec3 side = on_map(model->shapes, vec3_subtract(to, from));
    return hypotf(side.x, side.z);
}

// Halves it across its longest side until it follows the ground.
static void put_triangle(model_t *model, wits_vec3 a, wits_vec3 b, wits_vec3 c, uint32_t depth) {
    const wits_vec3 corners[] = {a, b, c, a, b};
    const wits_vec3 *longest = corners;
    for (const wits_vec3 *side = corners + 1; side < corners + 3; side++) {
        if (length_on_map(model, side[0], side[1]) > length_on_map(model, longest[0], longest[1])) longest = side;
    }
    if (depth == DEEPEST_CUT || length_on_map(model, longest[0], longest[1]) < SHORTEST_CUT ||
        follows_ground(model, a, b, c)) {
        put_element(model, 'f', corners, 3, island_color(model->center.island));
        return;
    }
    wits_vec3 middle = ground_at(model, vec3_scale(vec3_add(longest[0], longest[1]), 0.5f));
    put_triangle(model, longest[0], middle, longest[2], depth + 1);
    put_triangle(model, middle, longest[1], longest[2], depth + 1);
}

// One polygon can run from a floor up a stair and on, and its corners alone would cut through the level.
static void put_shape(model_t *model, const shape_t *shape) {
    const wits_vec3 *corners = shape->corners;
    uint32_t count = shape->polygon.corner_count, flat = 2;
    model->center = shape->polygon.center;
    while (flat < count && follows_ground(model, corners[0], corners[flat - 1], corners[flat])) flat++;
    if (flat == count)
        put_element(model, 'f', corners, count, island_color(model->center.island));
    else
        for (uint32_t i = 2; i < count; i++) put_triangle(model, corners[0], corners[i - 1], corners[i], 0);
}

static void put_model(FILE *file, const wits_navmesh *navmesh) {
    shapes_t shapes = read_shapes(navmesh);
    model_t model = {.file = file, .shapes = &shapes};
    if (wits_nav_query_create(navmesh, NULL, &model.query)) exit(complain("out of memory"));
    fputs(FIRST_LINE, file);
    for (uint32_t i = 0; i < shapes.info.polygon_count; i++) {
        uint32_t island = shapes.items[i].polygon.center.island;
        if (!i || island != model.center.island) fprintf(file, "o island_%u\n", island);
        put_shape(&model, &shapes.items[i]);
    }
    wits_nav_link link = {.size = sizeof link};
    for (uint32_t i = 0; !wits_nav_get_link(navmesh, i, &link); i++) {
        if (!i) fputs("o links\n", file);
        put_element(&model, 'l', (wits_vec3[]){link.from, link.to}, 2, LINK_COLOR);
    }
    wits_nav_query_destroy(model.query);
    free_shapes(&shapes);
}

static bool is_earlier_picture(const char *path) {
    char start[sizeof FIRST_LINE] = "";
    struct stat found;
    FILE *file = !stat(path, &found) && S_ISREG(found.st_mode) ? fopen(path, "rb") : NULL;
    if (!file) return false;
    bool is_ours = fgets(start, sizeof start, file) && !strcmp(start, FIRST_LINE);
    fclose(file);
    return is_ours;
}

bool write_nav_obj(const char *path, const wits_navmesh *navmesh) {
    draft_t draft;
    FILE *file = open_draft(&draft);
    put_model(file, navmesh);
    char *bytes = close_draft(&draft);
    // Any other OBJ file is taken for a level, and is not replaced.
    bool written =
        (is_earlier_picture(path) || may_replace(path, bytes, draft.size)) && rewrite_file(path, bytes, draft.size);
    free(bytes);
    return written;
}
