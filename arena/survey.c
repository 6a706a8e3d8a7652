// Makes a map of a level that has no markers: chooses the island, spreads places over it, and finds the bases.
#include <stdlib.h>

#include "map.h"

enum { SAMPLE_COUNT = 4 * PLACE_COUNT, BASE_CANDIDATES = 256 };

#define EYE_SHARE 0.8f // of the headroom
#define INDOOR_WEIGHT 3.0f
#define ON_BORDER 0.02f
#define SKY 1000.0f

typedef struct survey_t {
    arena_map_t *map;
    wits_nav_query *query;
    wits_nav_info info;
    wits_nav_tile tile; // any one
    wits_nav_point samples[SAMPLE_COUNT];
    float gaps[SAMPLE_COUNT]; // from each sample to the nearest place so far
    struct {
        float area, weighted_area, corners;
    } islands[];
} survey_t;

static wits_nav_polygon polygon_at(const survey_t *survey, uint32_t index) {
    wits_nav_polygon polygon = {.size = sizeof polygon};
    wits_nav_get_polygon(survey->map->navmesh, index, &polygon);
    return polygon;
}

static bool is_indoors(const arena_map_t *map, wits_vec3 position) {
    wits_vec3 eye = arena_shifted(map, position, (planar_t){0}, map->eye_height);
    wits_vec3 sky = arena_shifted(map, position, (planar_t){0}, SKY);
    return wits_nav_raycast(map->navmesh, &eye, &sky, NULL) == WITS_OK;
}

static bool is_on_border(float offset, float tile_width) {
    return fabsf(offset - tile_width * roundf(offset / tile_width)) < ON_BORDER;
}

// Those on the border of a tile say nothing about the level.
static uint32_t count_own_corners(const survey_t *survey, uint32_t index, uint32_t corner_count) {
    planar_t size = arena_offset(survey->map, survey->tile.low, survey->tile.high);
    uint32_t count = 0;
    for (uint32_t i = 0; i < corner_count; i++) {
        wits_nav_point corner;
        wits_nav_get_corner(survey->map->navmesh, index, i, &corner);
        planar_t offset = arena_offset(survey->map, survey->tile.low, corner.position);
        count += !is_on_border(offset.x, size.x) && !is_on_border(offset.z, size.z);
    }
    return count;
}

// The largest island is often the roof, or a plane under the level. Both are bare, and a roof is open to the sky, so
// an island scores for its corners as well as its area, and more for area that is indoors.
static void choose_island(survey_t *survey) {
    for (uint32_t i = 0; i < survey->info.polygon_count; i++) {
        wits_nav_polygon polygon = polygon_at(survey, i);
        float weight = is_indoors(survey->map, polygon.center.position) ? INDOOR_WEIGHT : 1;
        survey->islands[polygon.center.island].area += polygon.area;
        survey->islands[polygon.center.island].weighted_area += polygon.area * weight;
        survey->islands[polygon.center.island].corners += (float)count_own_corners(survey, i, polygon.corner_count);
    }
    float best = 0;
    for (uint32_t i = 0; i < survey->info.island_count; i++) {
        float score = survey->islands[i].weighted_area * (survey->islands[i].corners + 1);
        if (score > best) best = score, survey->map->island = i;
    }
}

// The polygon is a fan of triangles about its center. `area` into that fan picks the triangle.
static wits_nav_point point_in_polygon(const survey_t *survey, uint32_t index, float area, uint64_t *random) {
    const arena_map_t *map = survey->map;
    wits_nav_polygon polygon = polygon_at(survey, index);
    planar_t sides[2] = {0};
    for (uint32_t i = 0; i <= polygon.corner_count && area >= 0; i++) {
        wits_nav_point corner;
        wits_nav_get_corner(map->navmesh, index, i == polygon.corner_count ? 0 : i, &corner);
        sides[0] = sides[1];
        sides[1] = arena_offset(map, polygon.center.position, corner.position);
        area -= fabsf(planar_cross(sides[0], sides[1])) / 2;
    }
    float along = roll(random);
    planar_t edge = {sides[0].x + (sides[1].x - sides[0].x) * along, sides[0].z + (sides[1].z - sides[0].z) * along};
    wits_vec3 target = arena_shifted(map, polygon.center.position, planar_scale(edge, sqrtf(roll(random))), 0);
    wits_nav_move(survey->query, &polygon.center, &target);
    return polygon.center;
}

// One sample for each equal share of the island's area.
static void take_samples(survey_t *survey) {
    double share = (double)survey->islands[survey->map->island].area / SAMPLE_COUNT, passed = 0;
    uint64_t random = 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < survey->info.polygon_count; i++) {
        wits_nav_polygon polygon = polygon_at(survey, i);
        if (polygon.center.island != survey->map->island) continue;
        for (; count < SAMPLE_COUNT && count * share < passed + polygon.area; count++)
            survey->samples[count] = point_in_polygon(survey, i, (float)(count * share - passed), &random);
        passed += polygon.area;
    }
    for (; count < SAMPLE_COUNT; count++) survey->samples[count] = survey->samples[0]; // the area was rounded up
}

static void spread_places(survey_t *survey) {
    uint32_t farthest = 0;
    for (uint32_t place = 0; place < PLACE_COUNT; place++) {
        wits_nav_point chosen = survey->map->places[place] = survey->samples[farthest];
        float widest = -1;
        for (uint32_t i = 0; i < SAMPLE_COUNT; i++) {
            float gap = distance_between(survey->samples[i].position, chosen.position);
            if (!place || gap < survey->gaps[i]) survey->gaps[i] = gap;
            if (survey->gaps[i] > widest) widest = survey->gaps[i], farthest = i;
        }
    }
}

// Far both on foot and as the crow flies, or the two ends of a staircase could be within a shot of each other.
static wits_status find_farthest(const survey_t *survey, wits_nav_point from, wits_nav_point *farthest) {
    float best = -1;
    for (uint32_t i = 0; i < BASE_CANDIDATES; i++) {
        const wits_nav_point *place = &survey->map->places[i];
        wits_nav_path path = {.size = sizeof path};
        wits_status status = wits_nav_find_path(survey->query, &from, place, &path);
        if (status) return status;
        float score = path.length * distance_between(from.position, place->position);
        if (score > best) best = score, *farthest = *place;
    }
    return WITS_OK;
}

// The farthest place from anywhere is at one end of the island, and the farthest from that is at the other.
static wits_status find_bases(const survey_t *survey) {
    arena_map_t *map = survey->map;
    wits_status status = WITS_OK;
    map->bases[1] = map->places[0];
    for (uint32_t round = 0; !status && round < 4; round++)
        status = find_farthest(survey, map->bases[1 - round % 2], &map->bases[round % 2]);
    wits_nav_path path = {.size = sizeof path};
    if (!status) status = wits_nav_find_path(survey->query, &map->bases[0], &map->bases[1], &path);
    if (status) return status;
    uint32_t next = 0;
    map->front = map->bases[0];
    return wits_nav_follow(survey->query, &map->front, path.waypoints, path.count, &next, path.length / 2);
}

static wits_status survey_level(arena_map_t *map, const wits_navmesh *navmesh) {
    wits_nav_info info = {.size = sizeof info};
    wits_status status = wits_nav_get_info(navmesh, &info);
    if (status) return status;
    survey_t *survey = calloc(1, sizeof *survey + info.island_count * sizeof *survey->islands);
    if (!survey) return WITS_ERROR_MEMORY;
    map->navmesh = navmesh;
    map->up = info.up;
    map->eye_height = info.height * EYE_SHARE;
    survey->map = map;
    survey->info = info;
    survey->tile.size = sizeof survey->tile;
    wits_nav_get_tile(navmesh, 0, &survey->tile);
    status = wits_nav_query_create(navmesh, NULL, &survey->query);
    if (!status) {
        choose_island(survey);
        take_samples(survey);
        spread_places(survey);
        status = find_bases(survey);
    }
    wits_nav_query_destroy(survey->query);
    free(survey);
    return status;
}

wits_status arena_map_create(const wits_navmesh *navmesh, arena_map_t **map, wits_error *error) {
    *map = calloc(1, sizeof **map);
    wits_status status = *map ? survey_level(*map, navmesh) : WITS_ERROR_MEMORY;
    if (!status) return WITS_OK;
    arena_map_destroy(*map);
    *map = NULL;
    return FAILURE(error, status, "cannot survey the level: %s", wits_status_text(status));
}

void arena_map_destroy(arena_map_t *map) {
    if (map) wits_terrain_destroy(map->terrain);
    free(map);
}
