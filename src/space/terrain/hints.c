// Generates hints. Each kind has a rule that scores positions; the best in each neighbourhood gets the hint.
#include "base/sort.h"
#include "space/terrain/building.h"

// In heights of the navmesh's agent, so that they suit a soldier and a mech alike.
#define LONG_SHOT 10.0f
#define NEAREST_GUARD 1.5f
#define BEST_GUARD 4.0f
#define FARTHEST_GUARD 8.0f
#define GUARD_GAP 3.0f
// The cosine of the angle off a choke point's axis that parts those who defend it from those who flank it.
#define FLANK_COSINE 0.64f
// Any farther round, a position is in line with the wall, and on neither side.
#define WALL_COSINE 0.25f

// A glimpse of fewer far positions than this is no field of fire.
#define FEWEST_LONG_SHOTS 10.0f

// Fewer positions than this make the top of a crate or a shed, and no place to fight.
enum { SMALLEST_ISLAND = 12 };
// A straight wall covers this many directions. Fewer mean that it ends close by, and more make a nook.
enum { WALL_DIRECTIONS = 7 };

// What one who stands at a position sees of the others, by the visibility table.
typedef struct outlook_t {
    float exposure;     // the share of the ground in range that sees it
    float long_shots;   // each counts 1, and up to 2 more for being below
    float height;       // above those, on average
    float covered_fire; // nearer ones that it can shoot at from behind its cover
    wits_vec3 far_way, near_way;
} outlook_t;

typedef struct island_t {
    uint32_t spot_count;
    float exposure; // on average
    float best;     // score, by the rule at hand
} island_t;

typedef struct bid_t {
    float score;
    uint32_t spot;
    wits_vec3 facing;
} bid_t;

typedef struct hinter_t {
    wits_terrain *terrain;
    outlook_t *outlooks; // by spot
    island_t *islands;
    bid_t *bids, *spare;
} hinter_t;

static uint32_t count_bits(uint32_t bits) {
    uint32_t count = 0;
    for (; bits; bits &= bits - 1) count++;
    return count;
}

// Level and of unit length; or zero.
static wits_vec3 level_way(const wits_terrain *terrain, wits_vec3 way) {
    *(terrain->lattice.up == WITS_NAV_UP_Z ? &way.z : &way.y) = 0;
    float length = vec3_length(way);
    return length > 1e-3f ? vec3_scale(way, 1 / length) : (wits_vec3){0};
}

static island_t *island_of(const hinter_t *hinter, uint32_t spot) {
    return &hinter->islands[hinter->terrain->lattice.cells[hinter->terrain->spots[spot].cell].island];
}

// The spots of one row of some squares.
typedef struct stretch_t {
    uint32_t first, end;
} stretch_t;

static stretch_t stretch_of(const wits_terrain *terrain, squares_t squares, uint32_t row) {
    const uint32_t *first = terrain->first_spots + (size_t)row * terrain->lattice.width;
    return (stretch_t){first[squares.west], first[squares.east]};
}

// ---- What each position sees

// How well the cover lets one shoot that way and duck back: over a low wall, or less well round the end of a high one.
static float shelter(cover_t cover, uint32_t bit) {
    uint32_t beside = bit << 1 | bit >> 1 | bit << (WITS_COVER_DIRECTIONS - 1) | bit >> (WITS_COVER_DIRECTIONS - 1);
    if (cover.low & bit) return cover.high & bit ? 0 : 1;
    return cover.low & beside && count_bits(cover.low) < WALL_DIRECTIONS ? 0.25f : 0;
}

static void add_target(const wits_terrain *terrain, const terrain_spot_t *spot, wits_vec3 target, outlook_t *outlook,
                       float *long_count) {
    wits_vec3 offset = vec3_subtract(target, spot->position);
    float distance = vec3_length(offset), below = -to_upright(terrain->lattice.up, offset).y / terrain->height;
    if (distance >= LONG_SHOT * terrain->height) {
        float weight = 1 + CLAMP(below, 0.0f, 2.0f);
        ++*long_count;
        outlook->long_shots += weight;
        outlook->height += below;
        outlook->far_way = vec3_add(outlook->far_way, vec3_scale(offset, weight / distance));
    } else if (spot->cover.low && distance > terrain->height) {
        float weight = shelter(spot->cover, wits_cover_bit(terrain->lattice.up, spot->position, target));
        outlook->covered_fire += weight;
        outlook->near_way = vec3_add(outlook->near_way, vec3_scale(offset, weight / distance));
    }
}

static outlook_t look_around(const wits_terrain *terrain, const terrain_spot_t *spot) {
    const visibility_t *table = &terrain->visibility;
    outlook_t outlook = {.exposure = wits_exposure_at(table, spot->position, POSTURE_STANDING)};
    view_t view = wits_view_from(table, spot->position, terrain->eye_height, terrain->eye_height);
    squares_t near = wits_squares_near(&terrain->lattice, spot->position, (float)table->reach * table->spacing);
    float long_count = 0;
    for (uint32_t row = near.north; row < near.south; row++) {
        for (stretch_t at = stretch_of(terrain, near, row); at.first < at.end; at.first++) {
            const terrain_spot_t *target = &terrain->spots[at.first];
            if (look_up(&view, target->patch) == SIGHT_CLEAR)
                add_target(terrain, spot, target->position, &outlook, &long_count);
        }
    }
    outlook.height /= MAX(long_count, 1);
    return outlook;
}

// ---- The rules. A score of zero rules a position out.

static bid_t score_snipe(const hinter_t *hinter, uint32_t index) {
    const outlook_t *outlook = &hinter->outlooks[index];
    bool is_safe = hinter->terrain->spots[index].cover.low || outlook->height > 0.5f;
    return (bid_t){is_safe && outlook->long_shots >= FEWEST_LONG_SHOTS ? outlook->long_shots : 0, index,
                   outlook->far_way};
}

static bid_t score_suppress(const hinter_t *hinter, uint32_t index) {
    return (bid_t){hinter->outlooks[index].covered_fire, index, hinter->outlooks[index].near_way};
}

// Against a high wall, better in a nook, and less seen than most. It faces the way out.
static bid_t score_hide(const hinter_t *hinter, uint32_t index) {
    const wits_terrain *terrain = hinter->terrain;
    uint32_t cover = terrain->spots[index].cover.high, count = count_bits(cover);
    float exposure = hinter->outlooks[index].exposure;
    bid_t bid = {0, .spot = index};
    if (count < WALL_DIRECTIONS || exposure > island_of(hinter, index)->exposure) return bid;
    for (uint32_t i = 0; i < WITS_COVER_DIRECTIONS; i++) {
        if (!(cover >> i & 1)) bid.facing = vec3_add(bid.facing, wits_cover_direction(terrain->lattice.up, i));
    }
    bid.score = (float)(count * count) / (exposure + 0.1f);
    return bid;
}

// Room for several, in the cell and those that adjoin it; and out of sight.
static bid_t score_regroup(const hinter_t *hinter, uint32_t index) {
    const lattice_t *lattice = &hinter->terrain->lattice;
    const cell_t *cell = &lattice->cells[hinter->terrain->spots[index].cell];
    float room = cell->area;
    for (uint32_t i = cell->first_opening; i < cell[1].first_opening; i++) {
        if (lattice->openings[i].side != SIDE_LINK) room += lattice->cells[lattice->openings[i].to].area;
    }
    room = MIN(room / (5 * lattice->spacing * lattice->spacing), 1);
    return (bid_t){room * room / (hinter->outlooks[index].exposure + 0.1f), .spot = index};
}

typedef struct rule_t {
    hint_t hint;
    bid_t (*score)(const hinter_t *hinter, uint32_t index);
    float least; // as a share of the best score on its island
    float gap;   // between two of this kind, in heights
} rule_t;

static const rule_t rules[] = {
    {HINT_SNIPE, score_snipe, 0.4f, 9},
    {HINT_SUPPRESS, score_suppress, 0.3f, 6},
    {HINT_HIDE, score_hide, 0.3f, 6},
    {HINT_REGROUP, score_regroup, 0.2f, 12},
};

// A position faces one way, so it takes one hint.
static bool is_free(const hinter_t *hinter, uint32_t index) {
    return !hinter->terrain->spots[index].hints && island_of(hinter, index)->spot_count >= SMALLEST_ISLAND;
}

static void give_hint(const hinter_t *hinter, bid_t bid, hint_t hint) {
    terrain_spot_t *spot = &hinter->terrain->spots[bid.spot];
    spot->hints = (uint8_t)(1u << hint);
    spot->facing = level_way(hinter->terrain, bid.facing);
}

static bool has_rival(const hinter_t *hinter, uint32_t index, hint_t hint, float heights) {
    const wits_terrain *terrain = hinter->terrain;
    wits_vec3 position = terrain->spots[index].position;
    float gap = MAX(terrain->height, terrain->lattice.spacing) * heights;
    squares_t near = wits_squares_near(&terrain->lattice, position, gap);
    for (uint32_t row = near.north; row < near.south; row++) {
        for (stretch_t at = stretch_of(terrain, near, row); at.first < at.end; at.first++) {
            const terrain_spot_t *other = &terrain->spots[at.first];
            if (other->hints >> hint & 1 && island_of(hinter, at.first) == island_of(hinter, index) &&
                vec3_length(vec3_subtract(other->position, position)) < gap)
                return true;
        }
    }
    return false;
}

static bool outbids(const void *a, const void *b, void *context) {
    (void)context;
    return ((const bid_t *)a)->score > ((const bid_t *)b)->score;
}

static void apply_rule(const hinter_t *hinter, const rule_t *rule) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < hinter->terrain->spot_count; i++) {
        island_of(hinter, i)->best = 0;
        if (!is_free(hinter, i)) continue;
        hinter->bids[count] = rule->score(hinter, i);
        count += hinter->bids[count].score > 0;
    }
    wits_sort(hinter->bids, hinter->spare, count, sizeof(bid_t), outbids, NULL);
    for (const bid_t *bid = hinter->bids; bid < hinter->bids + count; bid++) {
        island_t *island = island_of(hinter, bid->spot);
        island->best = MAX(island->best, bid->score);
        if (bid->score >= rule->least * island->best && !has_rival(hinter, bid->spot, rule->hint, rule->gap))
            give_hint(hinter, *bid, rule->hint);
    }
}

// ---- Choke points: on each side, one position faces the way through, and one fires across it

static float score_guard(const wits_terrain *terrain, const terrain_spot_t *spot, wits_vec3 target) {
    float distance = vec3_length(vec3_subtract(target, spot->position)) / terrain->height;
    if (distance < NEAREST_GUARD || distance > FARTHEST_GUARD) return 0;
    float cover = shelter(spot->cover, wits_cover_bit(terrain->lattice.up, spot->position, target));
    return 1 + cover + (spot->cover.low ? 0.5f : 0) - fabsf(distance - BEST_GUARD) / FARTHEST_GUARD;
}

static bool can_shoot(const wits_terrain *terrain, wits_vec3 from, wits_vec3 to) {
    wits_vec3 lift = from_upright(terrain->lattice.up, (wits_vec3){0, terrain->eye_height, 0});
    from = vec3_add(from, lift);
    to = vec3_add(to, lift);
    return wits_nav_raycast(terrain->navmesh, &from, &to, NULL) != WITS_OK;
}

static void guard_choke(const hinter_t *hinter, const choke_t *choke) {
    const wits_terrain *terrain = hinter->terrain;
    const lattice_t *lattice = &terrain->lattice;
    uint32_t cell = wits_cell_at(lattice, terrain->navmesh, choke->position, lattice->spacing);
    if (cell == NONE) return;
    wits_vec3 up = from_upright(lattice->up, (wits_vec3){0, 1, 0});
    wits_vec3 axis = level_way(terrain, vec3_cross(up, vec3_subtract(choke->ends[1], choke->ends[0])));
    squares_t near = wits_squares_near(lattice, choke->position, FARTHEST_GUARD * terrain->height);
    bid_t best[4] = {0}; // two for each side, of which the second flanks
    for (uint32_t row = near.north; row < near.south; row++) {
        for (stretch_t at = stretch_of(terrain, near, row); at.first < at.end; at.first++) {
            const terrain_spot_t *spot = &terrain->spots[at.first];
            if (!is_free(hinter, at.first) || lattice->cells[spot->cell].island != lattice->cells[cell].island)
                continue;
            wits_vec3 way = level_way(terrain, vec3_subtract(choke->position, spot->position));
            float along = vec3_dot(way, axis), score = score_guard(terrain, spot, choke->position);
            bid_t *bid = &best[2 * (along > 0) + (fabsf(along) < FLANK_COSINE)];
            if (score > bid->score && fabsf(along) > WALL_COSINE && can_shoot(terrain, spot->position, choke->position))
                *bid = (bid_t){score, at.first, way};
        }
    }
    // All are judged before any is given, as those on the two sides of one choke point are no rivals.
    static const hint_t hints[] = {HINT_DEFEND, HINT_FLANK};
    for (uint32_t i = 0; i < COUNT_OF(best); i++) {
        if (best[i].score > 0 && has_rival(hinter, best[i].spot, hints[i % 2], GUARD_GAP)) best[i].score = 0;
    }
    for (uint32_t i = 0; i < COUNT_OF(best); i++) {
        if (best[i].score > 0) give_hint(hinter, best[i], hints[i % 2]);
    }
}

void wits_generate_hints(wits_terrain *terrain, bump_t *scratch) {
    uint32_t count = terrain->spot_count, island_count = terrain->navmesh->island_count;
    hinter_t hinter = {terrain, BUMP_NEW(scratch, outlook_t, count), BUMP_NEW(scratch, island_t, island_count),
                       BUMP_NEW(scratch, bid_t, count), BUMP_NEW(scratch, bid_t, count)};
    for (uint32_t i = 0; i < count; i++) {
        hinter.outlooks[i] = look_around(terrain, &terrain->spots[i]);
        island_of(&hinter, i)->spot_count++;
        island_of(&hinter, i)->exposure += hinter.outlooks[i].exposure;
    }
    for (uint32_t i = 0; i < island_count; i++)
        hinter.islands[i].exposure /= (float)MAX(hinter.islands[i].spot_count, 1);
    for (uint32_t i = 0; i < terrain->graph.choke_count; i++) guard_choke(&hinter, &terrain->graph.chokes[i]);
    for (uint32_t i = 0; i < COUNT_OF(rules); i++) apply_rule(&hinter, &rules[i]);
}
