// The statement that gives a test its waypoints. Roads that share a position meet there, and each is a surface.
//
//   road [POSITION, POSITION ...] at [SPEED ...]
#include "move/travel.h"
#include "world/test_statement.h"

enum { MAX_ROAD_POINTS = 32 };

// In meters.
#define ROAD_REACH 2.0f

typedef struct road_t {
    uint32_t point_count;
    wits_vec3 points[MAX_ROAD_POINTS];
    uint32_t speed_count;
    float speeds[WITS_MAX_MOBILITIES];
} road_t;

// Copies the items, and returns how many there are.
static uint32_t read_list(checker_t *checker, const term_t *term, const type_t *item, uint32_t room, void *items) {
    const char *name = wits_bump_format(checker->keep, "list(%s, %u)", item->name, room);
    type_t type = {WITS_TYPE_LIST, 1 + room * item->words, name, item, .count = room};
    const uint32_t *words = wits_check_constant(checker, term, wits_bump_copy(checker->keep, &type, 1, sizeof type));
    memcpy(items, words + 1, sizeof *words * room * item->words);
    return words[0];
}

static const void *read_road(test_reader_t *reader, phrase_t *phrase) {
    checker_t *checker = reader->checker;
    const moving_t *moving = moving_of(reader->compiler->program);
    road_t *road = BUMP_NEW(checker->keep, road_t, 1);
    uint32_t errors = checker->reporter->count;
    wits_refuse_label(phrase);
    const term_t *points = wits_take_term(phrase, "a list of positions");
    road->point_count = read_list(checker, points, VEC3_TYPE, MAX_ROAD_POINTS, road->points);
    wits_expect(phrase, "at");
    const term_t *speeds = wits_take_term(phrase, "a list of speeds");
    road->speed_count = read_list(checker, speeds, FLOAT_TYPE, WITS_MAX_MOBILITIES, road->speeds);
    if (errors != checker->reporter->count) return road;
    if (road->point_count < 2)
        wits_report(checker->reporter, points->span, E_RANGE, "a road has two positions or more");
    else if (!moving || !moving->mobility || road->speed_count != moving->mobility->declared.type->count)
        wits_report(checker->reporter, speeds->span, E_RANGE,
                    "a road has a speed for each member of 'enum mobility', in a source that moves");
    return road;
}

// Room for as many roads as a graph has surfaces.
typedef struct roads_t {
    wits_vec3 positions[WITS_MAX_SURFACES * MAX_ROAD_POINTS];
    wits_waypoint_link links[WITS_MAX_SURFACES * MAX_ROAD_POINTS];
    float speeds[WITS_MAX_SURFACES * WITS_MAX_MOBILITIES];
} roads_t;

// `desc` describes the roads so far, and is left describing them all.
static void add_road(wits_waypoints_desc *desc, const road_t *road, roads_t *roads) {
    uint32_t surface = desc->surface_count++;
    copy_bytes(roads->positions, desc->positions, desc->waypoint_count * sizeof *desc->positions);
    copy_bytes(roads->links, desc->links, desc->link_count * sizeof *desc->links);
    for (uint32_t i = 0; i < road->speed_count; i++) {
        for (uint32_t each = 0; each <= surface; each++)
            roads->speeds[i * (surface + 1) + each] =
                each < surface ? desc->speeds[i * surface + each] : road->speeds[i];
    }
    for (uint32_t i = 0, before = 0; i < road->point_count; i++) {
        uint32_t at = 0;
        while (at < desc->waypoint_count && vec3_distance(roads->positions[at], road->points[i]) != 0) at++;
        if (at == desc->waypoint_count) roads->positions[desc->waypoint_count++] = road->points[i];
        if (i && at != before) roads->links[desc->link_count++] = (wits_waypoint_link){before, at, .surface = surface};
        before = at;
    }
    desc->mobility_count = road->speed_count;
    desc->positions = roads->positions;
    desc->links = roads->links;
    desc->speeds = roads->speeds;
}

static wits_status play_road(test_stage_t *stage, const void *data) {
    wits_world *world = stage->world;
    const wits_allocator *allocator = &world->state.allocator;
    wits_waypoints_desc desc = {sizeof desc, .reach = ROAD_REACH};
    if (waypoints_of(world)) desc = waypoints_of(world)->made;
    if (desc.surface_count == WITS_MAX_SURFACES) {
        wits_print(stage->failure, "a test has at most %d roads", WITS_MAX_SURFACES);
        return WITS_OK;
    }
    roads_t *roads = NEW(allocator, roads_t, 1);
    if (!roads) return WITS_ERROR_MEMORY;
    add_road(&desc, data, roads);
    wits_waypoints *graph;
    wits_status status = wits_waypoints_create(&desc, allocator, &graph, &world->error);
    if (!status) status = wits_lay_ground(world, &(wits_ground_desc){sizeof(wits_ground_desc), .waypoints = graph});
    wits_waypoints_destroy(graph);
    RELEASE(allocator, roads, 1);
    return status;
}

const test_statement_t wits_road_statement = {"road", read_road, play_road, .is_input = true};
