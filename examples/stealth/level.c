// The ground: walls, rays and paths, on a grid of one-meter tiles.
#include "level.h"

// clang-format off
static const char tiles[LEVEL_HEIGHT][LEVEL_WIDTH + 1] = {
    "##############################",
    "#      #              #      #",
    "#      #              #      #",
    "#      #    ##  ##    #      #",
    "#           ##  ##           #",
    "#      #              #      #",
    "#      #              #      #",
    "### ########      ######## ###",
    "#                            #",
    "#                            #",
    "####### ##  ######  ##  ##   #",
    "#        #  #    #  ##  ##   #",
    "#        #  #    #           #",
    "#        #  ## ###           #",
    "#   ##              ##  ##   #",
    "#   ##   #                   #",
    "##############################",
};
// clang-format on

const point_t level_door = {1.5f, 15.5f}, level_jewel = {26.5f, 2.5f};
const point_t level_posts[GUARDS][POSTS] = {
    {{2.5f, 9.5f}, {27.5f, 8.5f}},
    {{25.5f, 4.5f}, {9.5f, 2.5f}},
    {{27.5f, 12.5f}, {14.5f, 15.5f}},
};

static const float body_radius = 0.3f, stride = 0.1f;

bool level_is_wall(point_t at) {
    bool is_inside = at.x >= 0 && at.x < LEVEL_WIDTH && at.y >= 0 && at.y < LEVEL_HEIGHT;
    return !is_inside || tiles[(int)at.y][(int)at.x] == '#';
}

bool level_has_room(point_t at) {
    for (int corner = 0; corner < 4; corner++) {
        point_t offset = {corner & 1 ? body_radius : -body_radius, corner & 2 ? body_radius : -body_radius};
        if (level_is_wall((point_t){at.x + offset.x, at.y + offset.y})) return false;
    }
    return true;
}

float level_cast(point_t from, float angle, float length) {
    for (int i = 0; (float)i * stride < length; i++)
        if (level_is_wall(ahead(from, angle, (float)i * stride))) return (float)i * stride;
    return length;
}

static bool can_walk_straight(point_t from, point_t to) {
    float angle = bearing(from, to), length = distance(from, to);
    for (int i = 1; (float)i * stride < length; i++)
        if (!level_has_room(ahead(from, angle, (float)i * stride))) return false;
    return true;
}

static int tile_at(point_t at) {
    return (int)at.y * LEVEL_WIDTH + (int)at.x;
}

static point_t middle_of(int tile) {
    int column = tile % LEVEL_WIDTH, row = tile / LEVEL_WIDTH;
    return (point_t){(float)column + 0.5f, (float)row + 0.5f};
}

bool level_find_way(point_t from, point_t goal, point_t *next) {
    if (level_is_wall(from) || level_is_wall(goal)) return false;
    *next = goal;
    if (can_walk_straight(from, goal)) return true;

    // Flood out from the goal, so that each tile points to one that is nearer. Tile 0 is a wall, and so means "none".
    int nearer[LEVEL_WIDTH * LEVEL_HEIGHT] = {0}, queue[LEVEL_WIDTH * LEVEL_HEIGHT], count = 0;
    int first = tile_at(from), last = tile_at(goal);
    nearer[last] = queue[count++] = last;
    for (int i = 0; i < count && !nearer[first]; i++) {
        int sides[] = {queue[i] - 1, queue[i] + 1, queue[i] - LEVEL_WIDTH, queue[i] + LEVEL_WIDTH};
        for (int side = 0; side < 4; side++) {
            if (level_is_wall(middle_of(sides[side])) || nearer[sides[side]]) continue;
            nearer[sides[side]] = queue[i];
            queue[count++] = sides[side];
        }
    }
    if (!nearer[first]) return false;

    // Cut the corners that can be cut.
    int tile = first;
    while (tile != last && can_walk_straight(from, middle_of(nearer[tile]))) tile = nearer[tile];
    *next = middle_of(tile);
    return true;
}
