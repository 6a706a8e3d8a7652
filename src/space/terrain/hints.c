// Generates hints. Each kind has a rule that scores positions; the best in each neighborhood gets the hint.
#include "base/sort.h"
#include "space/terrain/building.h"
#include "space/terrain/outlook.h"

// In heights of the navmesh's agent, so that they suit a soldier and a mech alike.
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

// Ground with no cover hides one if it is seen less than this share of the usual.
#define DEAD_GROUND 0.8f

// Fewer positions than this make the top of a crate or a shed, and no place to fight.
enum { SMALLEST_ISLAND = 12 };
// An island with at least one position for this many on the largest is meant to have every kind of hint.
enum { MAIN_ISLAND_RATIO = 4 };

typedef struct island_t {
    uint32_t spot_count;
    float exposure;  // on average
    float best;      // score, by the rule at hand
    uint32_t wanted; // the kinds of hint that it may be given
    uint32_t given;
} island_t;

typedef struct bid_t {
    float score;
    uint32_t spot;
    wits_vec3 facing;
} bid_t;

typedef struct hinter_t {
    wits_terrain *terrain;
    spot_outlook_t *outlooks; // by spot
    island_t *islands;
    bid_t *bids, *spare;
} hinter_t;

// Level and of unit length; or zero.
static wits_vec3 level_way(const wits_terrain *terrain, wits_vec3 way) {
    *(terrain->lattice.up == WITS_NAV_UP_Z ? &way.z : &way.y) = 0;
    float length = vec3_length(way);
    return length > 1e-3f ? vec3_scale(way, 1 / length) : (wits_vec3){0};
}

static island_t *island_of(const hinter_t *hinter, uint32_t spot) {
    return &hinter->islands[hinter->terrain->lattice.cells[hinter->terrain->spots[spot].cell].island];
}

// ---- The rules. A score of zero rules a position out.

static bool has_vantage(const hinter_t *hinter, uint32_t index) {
    return hinter->terrain->spots[index].cover.low || hinter->outlooks[index].height > 0.5f;
}

static bid_t score_snipe(const hinter_t *hinter, uint32_t index) {
    const spot_outlook_t *outlook = &hinter->outlooks[index];
    bool is_safe = has_vantage(hinter, index);
    return (bid_t){is_safe && outlook->long_shots >= FEWEST_LONG_SHOTS ? outlook->long_shots : 0, index,
                   outlook->far_way};
}

static bid_t score_suppress(const hinter_t *hinter, uint32_t index) {
    return (bid_t){hinter->outlooks[index].covered_fire, index, hinter->outlooks[index].near_way};
}

// It faces the way out.
static bid_t bid_to_hide(const hinter_t *hinter, uint32_t index, uint32_t cover) {
    uint32_t count = count_bits(cover);
    bid_t bid = {(float)(count * count) / (hinter->outlooks[index].exposure + 0.1f), .spot = index};
    for (uint32_t i = 0; i < WITS_COVER_DIRECTIONS; i++) {
        if (!(cover >> i & 1)) bid.facing = vec3_add(bid.facing, wits_cover_direction(hinter->terrain->lattice.up, i));
    }
    return bid;
}

// Against a high wall, better in a nook, and less seen than most.
static bid_t score_hide(const hinter_t *hinter, uint32_t index) {
    uint32_t cover = hinter->terrain->spots[index].cover.high;
    bool is_hidden =
        count_bits(cover) >= WALL_DIRECTIONS && hinter->outlooks[index].exposure <= island_of(hinter, index)->exposure;
    return bid_to_hide(hinter, index, is_hidden ? cover : 0);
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

// ---- Lesser rules, for an island on which the above find nothing

static bid_t score_longest_view(const hinter_t *hinter, uint32_t index) {
    const spot_outlook_t *outlook = &hinter->outlooks[index];
    return (bid_t){has_vantage(hinter, index) ? outlook->depth : 0, index, outlook->deep_way};
}

static bid_t score_widest_view(const hinter_t *hinter, uint32_t index) {
    const spot_outlook_t *outlook = &hinter->outlooks[index];
    return (bid_t){has_vantage(hinter, index) ? outlook->exposure : 0, index, outlook->deep_way};
}

static bid_t score_any_cover(const hinter_t *hinter, uint32_t index) {
    return bid_to_hide(hinter, index, hinter->terrain->spots[index].cover.low);
}

static bid_t score_dead_ground(const hinter_t *hinter, uint32_t index) {
    const spot_outlook_t *outlook = &hinter->outlooks[index];
    return (bid_t){DEAD_GROUND * island_of(hinter, index)->exposure - outlook->exposure, index, outlook->deep_way};
}

typedef struct hint_rule_t {
    hint_t hint;
    bid_t (*score)(const hinter_t *hinter, uint32_t index);
    float least; // as a share of the best score on its island
    float gap;   // between two of this kind, in heights
} hint_rule_t;

static const hint_rule_t rules[] = {
    {HINT_SNIPE, score_snipe, 0.4f, 9},
    {HINT_SUPPRESS, score_suppress, 0.3f, 6},
    {HINT_HIDE, score_hide, 0.3f, 6},
    {HINT_REGROUP, score_regroup, 0.2f, 12},
};

static const hint_rule_t lesser_rules[] = {
    {HINT_SNIPE, score_longest_view, 0.6f, 9},
    {HINT_SUPPRESS, score_widest_view, 0.6f, 6},
    {HINT_HIDE, score_any_cover, 0.6f, 6},
    {HINT_HIDE, score_dead_ground, 0.5f, 6},
};

static bool is_wanted(const hinter_t *hinter, uint32_t index, hint_t hint) {
    return island_of(hinter, index)->wanted >> hint & 1;
}

// A position faces one way, so it takes one hint.
static bool is_free(const hinter_t *hinter, uint32_t index) {
    return !hinter->terrain->spots[index].hints && island_of(hinter, index)->spot_count >= SMALLEST_ISLAND;
}

static void give_hint(const hinter_t *hinter, bid_t bid, hint_t hint) {
    terrain_spot_t *spot = &hinter->terrain->spots[bid.spot];
    spot->hints = (uint8_t)(1u << hint);
    island_of(hinter, bid.spot)->given |= spot->hints;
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
                vec3_distance(other->position, position) < gap)
                return true;
        }
    }
    return false;
}

static bool outbids(const void *a, const void *b, void *context) {
    (void)context;
    return ((const bid_t *)a)->score > ((const bid_t *)b)->score;
}

static void apply_rule(const hinter_t *hinter, const hint_rule_t *rule) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < hinter->terrain->spot_count; i++) {
        island_of(hinter, i)->best = 0;
        if (!is_free(hinter, i) || !is_wanted(hinter, i, rule->hint)) continue;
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
    float distance = vec3_distance(target, spot->position) / terrain->height;
    if (distance < NEAREST_GUARD || distance > FARTHEST_GUARD) return 0;
    float cover = wits_shelter(terrain, spot, target);
    return 1 + cover + (spot->cover.low ? 0.5f : 0) - fabsf(distance - BEST_GUARD) / FARTHEST_GUARD;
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
            if (score > bid->score && fabsf(along) > WALL_COSINE &&
                wits_can_shoot(terrain, spot->position, choke->position))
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

// ---- Without choke points, the places to regroup are the ground to hold

// The best of those who fire across the line, which may be zero.
static bid_t find_guard(const hinter_t *hinter, uint32_t place, wits_vec3 line, bool needs_vantage) {
    const wits_terrain *terrain = hinter->terrain;
    wits_vec3 target = terrain->spots[place].position;
    squares_t near = wits_squares_near(&terrain->lattice, target, FARTHEST_GUARD * terrain->height);
    bid_t best = {0};
    for (uint32_t row = near.north; row < near.south; row++) {
        for (stretch_t at = stretch_of(terrain, near, row); at.first < at.end; at.first++) {
            const terrain_spot_t *spot = &terrain->spots[at.first];
            if (!is_free(hinter, at.first) || island_of(hinter, at.first) != island_of(hinter, place)) continue;
            wits_vec3 way = level_way(terrain, vec3_subtract(target, spot->position));
            bool suits = fabsf(vec3_dot(way, line)) < FLANK_COSINE && (!needs_vantage || has_vantage(hinter, at.first));
            float score = suits ? score_guard(terrain, spot, target) : 0;
            if (score > best.score && wits_can_shoot(terrain, spot->position, target))
                best = (bid_t){score, at.first, way};
        }
    }
    return best;
}

static void offer_guard(const hinter_t *hinter, bid_t bid, hint_t hint) {
    if (bid.score > 0 && is_wanted(hinter, bid.spot, hint) && !has_rival(hinter, bid.spot, hint, GUARD_GAP))
        give_hint(hinter, bid, hint);
}

static void guard_place(const hinter_t *hinter, uint32_t place) {
    // The other kinds are near cover or high ground themselves, and may have taken it all.
    bool needs_vantage = hinter->terrain->spots[place].hints == 1u << HINT_REGROUP;
    bid_t defender = find_guard(hinter, place, (wits_vec3){0}, needs_vantage);
    offer_guard(hinter, defender, HINT_DEFEND);
    if (defender.score > 0) offer_guard(hinter, find_guard(hinter, place, defender.facing, false), HINT_FLANK);
}

// ---- All of them

static void want_what_is_missing(const hinter_t *hinter) {
    island_t *end = hinter->islands + hinter->terrain->navmesh->island_count;
    uint32_t largest = 0;
    for (const island_t *island = hinter->islands; island < end; island++) largest = MAX(largest, island->spot_count);
    for (island_t *island = hinter->islands; island < end; island++)
        island->wanted = island->spot_count >= largest / MAIN_ISLAND_RATIO ? ALL_HINTS & ~island->given : 0;
}

static void fill_gaps(const hinter_t *hinter) {
    const wits_terrain *terrain = hinter->terrain;
    for (uint32_t i = 0; i < COUNT_OF(lesser_rules); i++) {
        want_what_is_missing(hinter);
        apply_rule(hinter, &lesser_rules[i]);
    }
    // Where no place to regroup can be guarded, the ground that any other hint is on will do.
    static const uint32_t places[] = {1u << HINT_REGROUP, 1u << HINT_HIDE | 1u << HINT_SUPPRESS | 1u << HINT_SNIPE};
    for (uint32_t pass = 0; pass < COUNT_OF(places); pass++) {
        want_what_is_missing(hinter);
        for (uint32_t i = 0; i < terrain->spot_count; i++) {
            bool lacks_guards = is_wanted(hinter, i, HINT_DEFEND) || is_wanted(hinter, i, HINT_FLANK);
            if (lacks_guards && terrain->spots[i].hints & places[pass]) guard_place(hinter, i);
        }
    }
}

void wits_generate_hints(wits_terrain *terrain, bump_t *scratch) {
    uint32_t count = terrain->spot_count, island_count = terrain->navmesh->island_count;
    hinter_t hinter = {terrain, BUMP_NEW(scratch, spot_outlook_t, count), BUMP_NEW(scratch, island_t, island_count),
                       BUMP_NEW(scratch, bid_t, count), BUMP_NEW(scratch, bid_t, count)};
    for (uint32_t i = 0; i < count; i++) {
        hinter.outlooks[i] = wits_look_around(terrain, i);
        island_of(&hinter, i)->spot_count++;
        island_of(&hinter, i)->wanted = ALL_HINTS;
        island_of(&hinter, i)->exposure += hinter.outlooks[i].exposure;
    }
    for (uint32_t i = 0; i < island_count; i++)
        hinter.islands[i].exposure /= (float)MAX(hinter.islands[i].spot_count, 1);
    for (uint32_t i = 0; i < terrain->graph.choke_count; i++) guard_choke(&hinter, &terrain->graph.chokes[i]);
    for (uint32_t i = 0; i < COUNT_OF(rules); i++) apply_rule(&hinter, &rules[i]);
    fill_gaps(&hinter);
}
