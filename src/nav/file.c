// The navmesh file, whose layout is given in docs/navigation.md.
//
// The checksum catches accidents. The loader does not lean on it: it checks every count, index and invariant that a
// query relies on, and derives the rest.
#include "base/format.h"
#include "base/status.h"
#include "nav/mesh.h"

enum { POLYGON_SIZE = 20, EDGE_SIZE = 8, ROW_SIZE = 4, SAMPLE_SIZE = 2, VERTEX_SIZE = 12, TRIANGLE_SIZE = 12 };

static void write_vec3(writer_t *writer, wits_vec3 v) {
    write_float(writer, v.x);
    write_float(writer, v.y);
    write_float(writer, v.z);
}

static void write_contents(writer_t *writer, const wits_navmesh *mesh) {
    const wits_nav_settings *settings = &mesh->settings;
    const float numbers[] = {settings->radius,        settings->height, settings->climb,
                             settings->slope_degrees, settings->cell,   settings->cell_height};
    const uint32_t counts[] = {mesh->polygon_count, mesh->edge_count,   mesh->row_count,
                               mesh->sample_count,  mesh->vertex_count, mesh->triangle_count};
    write_u32(writer, settings->up);
    for (uint32_t i = 0; i < COUNT_OF(numbers); i++) write_float(writer, numbers[i]);
    write_vec3(writer, mesh->origin);
    for (uint32_t i = 0; i < COUNT_OF(counts); i++) write_u32(writer, counts[i]);

    for (uint32_t i = 0; i < mesh->polygon_count; i++) {
        write_u32(writer, mesh->polygons[i].edge_count);
        write_u32(writer, mesh->polygons[i].row_count);
        write_u32(writer, mesh->polygons[i].z);
        write_float(writer, mesh->polygons[i].low);
        write_float(writer, mesh->polygons[i].high);
    }
    for (uint32_t i = 0; i < mesh->edge_count; i++) {
        write_little(writer, mesh->edges[i].x, 2);
        write_little(writer, mesh->edges[i].z, 2);
        write_u32(writer, mesh->edges[i].twin);
    }
    for (uint32_t i = 0; i < mesh->row_count; i++) {
        write_little(writer, mesh->rows[i].x, 2);
        write_little(writer, mesh->rows[i].count, 2);
    }
    for (uint32_t i = 0; i < mesh->sample_count; i++) write_little(writer, mesh->samples[i], 2);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) write_vec3(writer, mesh->vertices[i]);
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) write_u32(writer, mesh->indices[i]);
}

wits_status wits_nav_save(const wits_navmesh *navmesh, void *bytes, size_t capacity, size_t *size) {
    if (!navmesh || !size) return WITS_ERROR_ARGUMENT;
    writer_t writer = {0};
    write_contents(&writer, navmesh);
    *size = PREAMBLE_SIZE + writer.size + CHECKSUM_SIZE;
    if (!bytes) return WITS_OK;
    if (capacity < *size) return WITS_ERROR_LIMIT;

    writer = (writer_t){bytes, capacity, PREAMBLE_SIZE};
    write_contents(&writer, navmesh);
    wits_seal(bytes, *size, FORMAT_NAVMESH);
    return WITS_OK;
}

static wits_vec3 read_vec3(reader_t *reader) {
    wits_vec3 v;
    v.x = read_float(reader);
    v.y = read_float(reader);
    v.z = read_float(reader);
    return v;
}

// Nothing is allocated until the counts are known to add up to the bytes that are there.
static bool read_header(reader_t *reader, wits_navmesh *mesh) {
    wits_nav_settings *settings = &mesh->settings;
    float *numbers[] = {&settings->radius,        &settings->height, &settings->climb,
                        &settings->slope_degrees, &settings->cell,   &settings->cell_height};
    const struct {
        uint32_t *count, least, most, item_size;
    } arrays[] = {
        {&mesh->polygon_count, 1, MAX_EDGES, POLYGON_SIZE},  {&mesh->edge_count, 3, MAX_EDGES, EDGE_SIZE},
        {&mesh->row_count, 0, UINT32_MAX, ROW_SIZE},         {&mesh->sample_count, 0, UINT32_MAX, SAMPLE_SIZE},
        {&mesh->vertex_count, 1, MAX_VERTICES, VERTEX_SIZE}, {&mesh->triangle_count, 1, MAX_TRIANGLES, TRIANGLE_SIZE},
    };
    settings->up = read_u32(reader);
    for (uint32_t i = 0; i < COUNT_OF(numbers); i++) *numbers[i] = read_float(reader);
    mesh->origin = read_vec3(reader);
    uint64_t total = 0;
    for (uint32_t i = 0; i < COUNT_OF(arrays); i++) {
        uint32_t count = *arrays[i].count = read_u32(reader);
        if (count < arrays[i].least || count > arrays[i].most) return false;
        total += (uint64_t)count * arrays[i].item_size;
    }
    return !reader->failed && total == reader->size - reader->at && !wits_nav_check_settings(settings, NULL) &&
           is_in_range(mesh->origin, FARTHEST);
}

static bool read_polygons(reader_t *reader, wits_navmesh *mesh) {
    mesh->polygons = BUMP_NEW(&mesh->memory, polygon_t, mesh->polygon_count);
    uint64_t edges = 0, rows = 0;
    for (uint32_t i = 0; i < mesh->polygon_count; i++) {
        polygon_t *polygon = &mesh->polygons[i];
        polygon->first_edge = (uint32_t)edges;
        polygon->first_row = (uint32_t)rows;
        edges += polygon->edge_count = read_u32(reader);
        rows += polygon->row_count = read_u32(reader);
        polygon->z = read_u32(reader);
        polygon->low = read_float(reader);
        polygon->high = read_float(reader);
        if (polygon->edge_count < 3 ||
            !(polygon->low >= 0 && polygon->low <= polygon->high && polygon->high <= FARTHEST))
            return false;
    }
    return edges == mesh->edge_count && rows == mesh->row_count;
}

// Every corner turns left, and the sides go round just once, which a star's do not.
static bool is_convex(const edge_t *edges, uint32_t count) {
    uint32_t laps = 0;
    for (uint32_t i = 0; i < count; i++) {
        flat_t a = edge_start(&edges[i]), b = edge_start(&edges[(i + 1) % count]);
        flat_t c = edge_start(&edges[(i + 2) % count]);
        if (flat_turn(a, b, c) <= 0) return false;
        laps += b.z <= a.z && c.z > b.z;
    }
    return laps == 1;
}

static bool read_edges(reader_t *reader, wits_navmesh *mesh) {
    edge_t *edges = mesh->edges = BUMP_NEW(&mesh->memory, edge_t, mesh->edge_count);
    for (uint32_t e = 0; e < mesh->edge_count; e++) {
        edges[e].x = (uint16_t)read_little(reader, 2);
        edges[e].z = (uint16_t)read_little(reader, 2);
        edges[e].twin = read_u32(reader);
        if (edges[e].x > MAX_SIDE || edges[e].z > MAX_SIDE) return false;
    }
    for (uint32_t p = 0; p < mesh->polygon_count; p++) {
        const edge_t *own = &edges[mesh->polygons[p].first_edge];
        uint32_t count = mesh->polygons[p].edge_count;
        if (!is_convex(own, count)) return false;
        for (uint32_t i = 0; i < count; i++) {
            if (own[i].twin == NONE) continue;
            if (own[i].twin >= mesh->edge_count) return false;
            const edge_t *twin = &edges[own[i].twin], *next = &own[(i + 1) % count];
            if (twin->twin != mesh->polygons[p].first_edge + i || twin->x != next->x || twin->z != next->z)
                return false;
        }
    }
    return true;
}

static bool read_heights(reader_t *reader, wits_navmesh *mesh) {
    mesh->rows = BUMP_NEW(&mesh->memory, height_row_t, mesh->row_count);
    mesh->samples = BUMP_NEW(&mesh->memory, uint16_t, mesh->sample_count);
    uint64_t samples = 0;
    for (uint32_t i = 0; i < mesh->row_count; i++) {
        height_row_t *row = &mesh->rows[i];
        row->first_sample = (uint32_t)samples;
        row->x = (uint16_t)read_little(reader, 2);
        samples += row->count = (uint16_t)read_little(reader, 2);
        if (!row->count) return false;
    }
    for (uint32_t i = 0; i < mesh->sample_count; i++) mesh->samples[i] = (uint16_t)read_little(reader, 2);
    return samples == mesh->sample_count;
}

static bool read_triangles(reader_t *reader, wits_navmesh *mesh) {
    mesh->vertices = BUMP_NEW(&mesh->memory, wits_vec3, mesh->vertex_count);
    mesh->indices = BUMP_NEW(&mesh->memory, uint32_t, 3 * mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        mesh->vertices[i] = read_vec3(reader);
        if (!is_in_range(mesh->vertices[i], FARTHEST)) return false;
    }
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
        mesh->indices[i] = read_u32(reader);
        if (mesh->indices[i] >= mesh->vertex_count) return false;
    }
    return true;
}

static wits_status read_contents(wits_navmesh *mesh, bump_t *scratch, void *context, wits_error *error) {
    (void)scratch;
    reader_t *reader = context;
    const char *part = !read_header(reader, mesh)      ? "settings or counts"
                       : !read_polygons(reader, mesh)  ? "polygons"
                       : !read_edges(reader, mesh)     ? "edges"
                       : !read_heights(reader, mesh)   ? "heights"
                       : !read_triangles(reader, mesh) ? "triangles"
                                                       : NULL;
    return part ? FAIL(error, WITS_ERROR_DATA, "the navmesh is damaged: its %s are not valid", part) : WITS_OK;
}

wits_status wits_nav_load(const void *bytes, size_t size, const wits_allocator *allocator, wits_navmesh **navmesh,
                          wits_error *error) {
    if (navmesh) *navmesh = NULL;
    if (!navmesh || (!bytes && size)) return FAIL(error, WITS_ERROR_ARGUMENT, "the bytes or the result is null");
    reader_t reader = {.bytes = bytes, .size = size};
    wits_status status = wits_unseal(&reader, FORMAT_NAVMESH, error);
    if (status) return status;
    return wits_nav_create(allocator, read_contents, &reader, navmesh, error);
}
