// Cuts the ground into tiles, and sorts them into storeys.
#include "cli/report/floor.h"

#include <stdlib.h>

#include "base/vec3.h"

// Squares are a meter wide, and twice that as often as it takes to keep within these.
enum { MOST_SQUARES = 30000, LONGEST_SIDE = 2000 };
enum { CUTS_TRIED = 256 };

// Ground in one square is of one storey if it is nearer in height than this share of the agent's.
#define ONE_STOREY 0.9f
// A further storey must uncover at least this share of the tiles.
#define WORTH_A_STOREY 0.004f
#define LEAST_AREA 1e-6f // of a square's

typedef struct outline_t {
    wits_vec3 corners[255 + 4]; // a polygon's, and one for each side of a square
    uint32_t count;
} outline_t;

wits_vec3 in_level_axes(const floor_t *floor, wits_vec3 upright) {
    return floor->up == WITS_NAV_UP_Y ? upright : (wits_vec3){upright.x, -upright.z, upright.y};
}

// False unless the polygon is on the map's island.
static bool get_outline(const arena_map_t *map, uint32_t index, wits_nav_polygon *polygon, outline_t *outline) {
    *polygon = (wits_nav_polygon){.size = sizeof *polygon};
    wits_nav_get_polygon(arena_map_navmesh(map), index, polygon);
    if (polygon->center.island != arena_map_island(map)) return false;
    outline->count = MIN(polygon->corner_count, 255);
    for (uint32_t i = 0; i < outline->count; i++) {
        wits_nav_point corner;
        wits_nav_get_corner(arena_map_navmesh(map), index, i, &corner);
        outline->corners[i] = arena_upright(map, corner.position);
    }
    return true;
}

typedef struct extent_t {
    double left, right, top, bottom;
} extent_t;

static const extent_t no_extent = {INFINITY, -INFINITY, INFINITY, -INFINITY};

static extent_t widened(extent_t extent, const outline_t *outline) {
    for (const wits_vec3 *at = outline->corners; at < outline->corners + outline->count; at++)
        extent = (extent_t){fmin(extent.left, at->x), fmax(extent.right, at->x), fmin(extent.top, at->z),
                            fmax(extent.bottom, at->z)};
    return extent;
}

static void lay_grid(floor_t *floor, const wits_nav_info *info) {
    extent_t extent = no_extent;
    double area = 0;
    wits_nav_polygon polygon;
    outline_t outline;
    for (uint32_t i = 0; i < info->polygon_count; i++) {
        if (!get_outline(floor->map, i, &polygon, &outline)) continue;
        extent = widened(extent, &outline);
        area += polygon.area;
    }
    double side = 1, longest = fmax(extent.right - extent.left, extent.bottom - extent.top);
    while (area > MOST_SQUARES * side * side || longest > LONGEST_SIDE * side) side *= 2;
    floor->side = side;
    floor->left = extent.left - fmod(fmod(extent.left, side) + side, side);
    floor->top = extent.top - fmod(fmod(extent.top, side) + side, side);
    floor->columns = (uint32_t)((extent.right - floor->left) / side) + 1;
    floor->rows = (uint32_t)((extent.bottom - floor->top) / side) + 1;
}

static uint32_t column_at(const floor_t *floor, double x) {
    return (uint32_t)fmin(fmax((x - floor->left) / floor->side, 0), floor->columns - 1);
}

static uint32_t row_at(const floor_t *floor, double z) {
    return (uint32_t)fmin(fmax((z - floor->top) / floor->side, 0), floor->rows - 1);
}

// Keeps the part where x * along_x + z * along_z is at least `least`.
static void trim(const outline_t *outline, double along_x, double along_z, double least, outline_t *kept) {
    kept->count = 0;
    for (uint32_t i = 0; i < outline->count && kept->count + 2 <= COUNT_OF(kept->corners); i++) {
        wits_vec3 a = outline->corners[i], b = outline->corners[(i + 1) % outline->count];
        double from = a.x * along_x + a.z * along_z - least, to = b.x * along_x + b.z * along_z - least;
        if (from >= 0) kept->corners[kept->count++] = a;
        if (from * to < 0)
            kept->corners[kept->count++] = vec3_add(a, vec3_scale(vec3_subtract(b, a), (float)(from / (from - to))));
    }
}

static void keep_strip(const outline_t *outline, bool is_row, double start, double width, outline_t *strip) {
    outline_t half;
    trim(outline, !is_row, is_row, start, &half);
    trim(&half, -!is_row, -is_row, -start - width, strip);
}

// Room doubles whenever the count passes a power of two.
static void *with_room_for_one_more(void *items, uint32_t count, size_t size) {
    return count & (count - 1) ? items : must_resize(items, count ? 2 * (size_t)count : 1, size);
}

static void add_shard(floor_t *floor, shard_t shard, const outline_t *outline) {
    const wits_vec3 *corners = outline->corners;
    wits_vec3 sum = {0};
    for (uint32_t i = 1; i < outline->count; i++) {
        wits_vec3 spoke = vec3_subtract(corners[i], corners[0]);
        shard.area += fabsf(vec3_cross(vec3_subtract(corners[i - 1], corners[0]), spoke).y) / 2;
        sum = vec3_add(sum, spoke);
    }
    if (shard.area < LEAST_AREA * floor->side * floor->side) return;
    wits_vec3 middle = in_level_axes(floor, vec3_add(corners[0], vec3_scale(sum, 1 / (float)outline->count)));
    wits_nav_move(floor->query, &shard.middle, &middle);
    shard.height = arena_upright(floor->map, shard.middle.position).y;
    shard.first = floor->corner_count;
    shard.count = outline->count;
    for (uint32_t i = 0; i < outline->count; i++) {
        floor->corners = with_room_for_one_more(floor->corners, floor->corner_count, sizeof *floor->corners);
        floor->corners[floor->corner_count++] = corners[i];
    }
    floor->shards = with_room_for_one_more(floor->shards, floor->shard_count, sizeof shard);
    floor->shards[floor->shard_count++] = shard;
}

static void cut_polygon(floor_t *floor, uint32_t index) {
    wits_nav_polygon polygon;
    outline_t whole, strip, square;
    if (!get_outline(floor->map, index, &polygon, &whole)) return;
    extent_t extent = widened(no_extent, &whole);
    for (uint32_t row = row_at(floor, extent.top); row <= row_at(floor, extent.bottom); row++) {
        keep_strip(&whole, true, floor->top + row * floor->side, floor->side, &strip);
        extent_t span = widened(no_extent, &strip);
        for (uint32_t column = column_at(floor, span.left); column <= column_at(floor, span.right); column++) {
            keep_strip(&strip, false, floor->left + column * floor->side, floor->side, &square);
            add_shard(floor, (shard_t){column, row, .middle = polygon.center}, &square);
        }
    }
}

static int compare_shards(const void *first, const void *second) {
    const shard_t *a = first, *b = second;
    if (a->row != b->row) return a->row < b->row ? -1 : 1;
    if (a->column != b->column) return a->column < b->column ? -1 : 1;
    if (a->height != b->height) return a->height < b->height ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

static void join_shards(floor_t *floor, float gap) {
    if (floor->shard_count) qsort(floor->shards, floor->shard_count, sizeof *floor->shards, compare_shards);
    floor->tiles = must_allocate(floor->shard_count, sizeof *floor->tiles);
    float largest = 0;
    for (uint32_t i = 0; i < floor->shard_count; i++) {
        const shard_t *shard = &floor->shards[i];
        if (!i || shard->row != shard[-1].row || shard->column != shard[-1].column ||
            shard->height - shard[-1].height > gap) {
            floor->tiles[floor->tile_count++] = (floor_tile_t){shard->column, shard->row, .first = i};
            largest = 0;
        }
        floor_tile_t *tile = &floor->tiles[floor->tile_count - 1];
        tile->count++;
        tile->area += shard->area;
        if (shard->area <= largest) continue;
        largest = shard->area;
        tile->middle = shard->middle;
        tile->height = shard->height;
    }
}

// What a cut at this height is worth: the tiles that it uncovers, less a little for each that it runs through.
static float worth_of_cut(const floor_t *floor, float height, float gap) {
    float worth = 0;
    for (uint32_t i = 0; i < floor->tile_count; i++) {
        const floor_tile_t *tile = &floor->tiles[i];
        worth -= 0.05f * fmaxf(1 - 2 * fabsf(tile->height - height) / gap, 0);
        if (!i || tile->row != tile[-1].row || tile->column != tile[-1].column) continue;
        if (tile->storey == tile[-1].storey && tile[-1].height < height && height <= tile->height) worth++;
    }
    return worth;
}

// Storeys are bands of height, chosen so that within one hardly any ground lies over other ground.
static void find_storeys(floor_t *floor, float gap) {
    float low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < floor->tile_count; i++) {
        low = fminf(low, floor->tiles[i].height);
        high = fmaxf(high, floor->tiles[i].height);
    }
    for (floor->storey_count = 1; floor->storey_count < MAX_STOREYS; floor->storey_count++) {
        float best = 0, most = 0;
        for (uint32_t i = 1; i < CUTS_TRIED; i++) {
            float height = low + (high - low) * (float)i / CUTS_TRIED, worth = worth_of_cut(floor, height, gap);
            if (worth > most) best = height;
            most = fmaxf(most, worth);
        }
        if (most <= WORTH_A_STOREY * (float)floor->tile_count) return;
        for (uint32_t i = 0; i < floor->tile_count; i++) floor->tiles[i].storey += floor->tiles[i].height >= best;
    }
}

floor_t *make_floor(const arena_map_t *map) {
    floor_t *floor = must_allocate(1, sizeof *floor);
    floor->map = map;
    wits_nav_info info = {.size = sizeof info};
    wits_nav_get_info(arena_map_navmesh(map), &info);
    if (wits_nav_query_create(arena_map_navmesh(map), NULL, &floor->query)) exit(complain("out of memory"));
    floor->up = info.up;
    lay_grid(floor, &info);
    for (uint32_t i = 0; i < info.polygon_count; i++) cut_polygon(floor, i);
    // A slope rises by up to a square's side within it.
    float gap = fmaxf(ONE_STOREY * info.height, (float)floor->side);
    join_shards(floor, gap);
    find_storeys(floor, gap);
    return floor;
}

void free_floor(floor_t *floor) {
    if (!floor) return;
    wits_nav_query_destroy(floor->query);
    free(floor->corners);
    free(floor->shards);
    free(floor->tiles);
    free(floor);
}

// The first tile in this square or a later one.
static uint32_t first_tile_from(const floor_t *floor, uint32_t column, uint32_t row) {
    uint32_t low = 0, high = floor->tile_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        const floor_tile_t *tile = &floor->tiles[middle];
        if (tile->row < row || (tile->row == row && tile->column < column))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Among the tiles within so many squares. NONE if there is none.
static uint32_t nearest_tile(const floor_t *floor, wits_vec3 position, uint32_t reach, float *least) {
    wits_vec3 at = arena_upright(floor->map, position);
    uint32_t column = column_at(floor, at.x), row = row_at(floor, at.z), nearest = NONE;
    *least = INFINITY;
    for (uint32_t r = row - MIN(row, reach); r <= row + reach && r < floor->rows; r++) {
        for (uint32_t i = first_tile_from(floor, column - MIN(column, reach), r);
             i < floor->tile_count && floor->tiles[i].row == r && floor->tiles[i].column <= column + reach; i++) {
            float distance = vec3_distance(floor->tiles[i].middle.position, position);
            if (nearest == NONE || distance < *least) nearest = i;
            *least = fminf(*least, distance);
        }
    }
    return nearest;
}

uint32_t tile_at(const floor_t *floor, wits_vec3 position) {
    float distance;
    uint32_t tile = nearest_tile(floor, position, 0, &distance);
    // On the very edge of a balcony, the square may hold only the ground below.
    if (tile != NONE && distance < 1.75 * floor->side) return tile;
    for (uint32_t reach = 1; (tile = nearest_tile(floor, position, reach, &distance)) == NONE;) reach *= 2;
    return tile;
}

uint32_t find_near_tiles(const floor_t *floor, uint32_t tile, float reach, uint32_t near[MAX_NEAR_TILES]) {
    const floor_tile_t *from = &floor->tiles[tile];
    uint32_t count = 0;
    near[count++] = tile;
    for (uint32_t row = from->row - MIN(from->row, FLOOR_REACH); row <= from->row + FLOOR_REACH; row++) {
        for (uint32_t i = first_tile_from(floor, from->column - MIN(from->column, FLOOR_REACH), row);
             i < floor->tile_count && floor->tiles[i].row == row && count < MAX_NEAR_TILES; i++) {
            const floor_tile_t *to = &floor->tiles[i];
            if (to->column > from->column + FLOOR_REACH) break;
            if (i == tile || hypot((double)to->column - from->column, (double)row - from->row) > reach) continue;
            wits_nav_point walker = from->middle;
            wits_nav_move(floor->query, &walker, &to->middle.position);
            if (vec3_distance(walker.position, to->middle.position) < floor->side / 4) near[count++] = i;
        }
    }
    return count;
}
