// Builds the visibility table: a fan of lines from each sample, and a vote among the sixteen between two patches.
#include "base/hash.h"
#include "nav/point.h"
#include "space/visibility/fan.h"
#include "space/visibility/patches.h"

// Up to MOST_DISSENT of the lines may differ from the rest: they join corners, near which few lines between two patches
// run. Fewer may on a level where trials with true rays show more than MOST_ERRORS in a thousand answers.
enum { LINES = PATCH_CORNERS * PATCH_CORNERS, MOST_DISSENT = 2, MOST_ERRORS = 12, TRIALS = 4000 };

// By default squares widen with the level, from where they would cost too much to where they would say too little. Over
// the largest area, in square meters, building takes so long that it must be asked for.
#define NARROWEST 2.0f
#define WIDEST 3.5f
#define LARGEST_AREA 1e5

typedef struct visibility_builder_t {
    const wits_navmesh *navmesh;
    const visibility_t *table;
    samples_t samples;
    fan_t fan;
    votes_t *seen;  // by sample, from the eye at hand
    votes_t *votes; // by pair
} visibility_builder_t;

static float or_else(float setting, float usual) {
    return setting != 0 ? setting : usual;
}

static bool lay_grid(visibility_t *table, const wits_navmesh *mesh, const visibility_settings_t *settings) {
    if (settings->spacing == 0 && mesh->area > LARGEST_AREA) return false;
    float usual = sqrtf(sqrtf((float)mesh->area)) / 3;
    float spacing = or_else(settings->spacing, CLAMP(usual, NARROWEST, WIDEST));
    double side = spacing * mesh->cells_per_meter;
    double width = floor(mesh->layout.width / side) + 1, depth = floor(mesh->layout.depth / side) + 1;
    if (width > MAX_COLUMNS || depth > MAX_COLUMNS || width * depth > MAX_SQUARES) return false;
    float reach = ceilf(or_else(settings->range, 40) / spacing);
    *table = (visibility_t){.up = mesh->settings.up,
                            .spacing = spacing,
                            .west = mesh->origin.x,
                            .north = mesh->origin.z,
                            .heights = {or_else(settings->heights[0], 1.6f), or_else(settings->heights[1], 0.9f)},
                            .width = (uint32_t)width,
                            .depth = (uint32_t)depth,
                            .reach = (uint32_t)MIN(reach, MAX_REACH)};
    return true;
}

// The corners of every patch within reach of a square at this crossing.
static void add_targets(visibility_builder_t *builder, uint32_t crossing) {
    const visibility_t *table = builder->table;
    uint32_t stride = table->width + 1, column = crossing % stride, middle = crossing / stride, reach = table->reach;
    for (uint32_t row = middle - MIN(middle, reach + 1); row <= MIN(middle + reach + 1, table->depth); row++) {
        uint32_t down = MAX(MAX(row, middle) - MIN(row, middle), 1) - 1;
        uint32_t across = (uint32_t)sqrt(reach * reach - down * down) + 1;
        const uint32_t *firsts = builder->samples.firsts + (size_t)row * stride;
        for (uint32_t i = firsts[column - MIN(column, across)]; i < firsts[MIN(column + across + 1, stride)]; i++)
            add_target(&builder->fan, i, builder->samples.all.items[i].position);
    }
}

static void look_from(visibility_builder_t *builder, const sample_t *sample) {
    fan_t *fan = &builder->fan;
    fan->eye = sample->position;
    fan->eye.y += fan->heights[POSTURE_STANDING];
    add_targets(builder, sample->crossing);
    wits_cast_fan(fan, builder->seen);
}

static void vote(visibility_builder_t *builder, uint32_t patch, uint32_t square) {
    const visibility_t *table = builder->table;
    const votes_t *seen = builder->seen;
    for (int32_t down = -(int32_t)table->reach; down <= (int32_t)table->reach; down++) {
        patch_run_t run = wits_patches_in_reach(table, square, down);
        votes_t *votes = builder->votes + (uint32_t)(offsets_of(table, patch)[down] + run.first);
        for (uint32_t other = run.first; other < run.end; other++) {
            const uint32_t *corners = builder->samples.corners[other];
            *votes++ += (votes_t)(seen[corners[0]] + seen[corners[1]] + seen[corners[2]] + seen[corners[3]]);
        }
    }
}

// ---- From votes to verdicts

static uint32_t verdict_for(votes_t votes, uint32_t posture, uint32_t dissent) {
    uint32_t clear = (uint32_t)votes >> posture * VOTE_BITS & 0xFF;
    return (clear >= LINES - dissent) * SIGHT_CLEAR | (clear <= dissent) * SIGHT_BLOCKED;
}

static wits_vec3 somewhere_between(wits_vec3 a, wits_vec3 b, float fraction) {
    return vec3_add(a, vec3_scale(vec3_subtract(b, a), fraction));
}

// On the ground, in the patch or beside it.
static wits_vec3 random_position(const visibility_builder_t *builder, uint32_t patch, uint64_t *random) {
    const sample_t *samples = builder->samples.all.items;
    const uint32_t *corners = builder->samples.corners[patch];
    float across = random_fraction(wits_random(random)), down = random_fraction(wits_random(random));
    wits_vec3 north = somewhere_between(samples[corners[0]].position, samples[corners[1]].position, across);
    wits_vec3 south = somewhere_between(samples[corners[2]].position, samples[corners[3]].position, across);
    wits_vec3 local = somewhere_between(north, south, down);
    wits_vec3 position = local_to_level(builder->navmesh, local.x, local.y, local.z);
    wits_nav_point point;
    return wits_nav_nearest(builder->navmesh, &position, builder->table->spacing, &point) ? position : point.position;
}

// Two random positions within reach of one another. False if the draw has missed.
static bool draw_pair(const visibility_builder_t *builder, uint64_t *random, wits_vec3 ends[2], votes_t *votes) {
    const visibility_t *table = builder->table;
    ends[0] = random_position(builder, (uint32_t)(wits_random(random) % table->patch_count), random);
    patch_t eye = wits_patch_at(table, ends[0]);
    if (eye.number == NONE) return false;
    int32_t down = (int32_t)(wits_random(random) % (2 * table->reach + 1)) - (int32_t)table->reach;
    patch_run_t run = wits_patches_in_reach(table, eye.row * table->width + eye.column, down);
    if (run.first == run.end) return false;
    uint32_t target = run.first + (uint32_t)(wits_random(random) % (run.end - run.first));
    ends[1] = random_position(builder, target, random);
    *votes = builder->votes[offsets_of(table, eye.number)[down] + target];
    return wits_patch_at(table, ends[1]).number == target;
}

static uint32_t choose_dissent(const visibility_builder_t *builder) {
    const visibility_t *table = builder->table;
    uint32_t answers[MOST_DISSENT + 1] = {0}, errors[MOST_DISSENT + 1] = {0};
    uint64_t random = 1;
    for (uint32_t trial = 0; trial < MIN(TRIALS, table->pair_count); trial++) {
        wits_vec3 ends[2], up = from_upright(table->up, (wits_vec3){0, 1, 0});
        votes_t votes;
        uint32_t posture = trial % POSTURE_COUNT;
        if (!draw_pair(builder, &random, ends, &votes) || !verdict_for(votes, posture, MOST_DISSENT)) continue;
        wits_vec3 from = vec3_add(ends[0], vec3_scale(up, table->heights[POSTURE_STANDING]));
        wits_vec3 to = vec3_add(ends[1], vec3_scale(up, table->heights[posture]));
        uint32_t wrong = wits_nav_raycast(builder->navmesh, &from, &to, NULL) ? SIGHT_BLOCKED : SIGHT_CLEAR;
        for (uint32_t dissent = 0; dissent <= MOST_DISSENT; dissent++) {
            answers[dissent] += verdict_for(votes, posture, dissent) != SIGHT_UNSURE;
            errors[dissent] += verdict_for(votes, posture, dissent) == wrong;
        }
    }
    uint32_t dissent = MOST_DISSENT;
    while (dissent && 1000 * errors[dissent] > MOST_ERRORS * answers[dissent]) dissent--;
    return dissent;
}

static const uint8_t *count_votes(const visibility_builder_t *builder, bump_t *keep) {
    uint8_t *verdicts = BUMP_NEW(keep, uint8_t, verdict_bytes(builder->table));
    uint32_t dissent = choose_dissent(builder);
    for (uint32_t pair = 0; pair < builder->table->pair_count; pair++) {
        votes_t votes = builder->votes[pair];
        uint32_t both = verdict_for(votes, POSTURE_STANDING, dissent) | verdict_for(votes, POSTURE_CROUCHED, dissent)
                                                                            << 2;
        verdicts[pair / 2] |= (uint8_t)(both << pair % 2 * 4);
    }
    return verdicts;
}

visibility_t wits_build_visibility(const wits_navmesh *navmesh, const visibility_settings_t *settings, bump_t *keep,
                                   bump_t *scratch) {
    visibility_t table;
    if (!navmesh->triangle_count || !lay_grid(&table, navmesh, settings)) return (visibility_t){0};
    visibility_builder_t builder = {
        .navmesh = navmesh, .table = &table, .samples = wits_cut_patches(&table, navmesh, keep, scratch)};
    if (!table.patch_count || !wits_number_pairs(&table, keep)) return (visibility_t){0};

    uint32_t count = builder.samples.all.count;
    builder.fan = wits_make_fan(navmesh, table.heights, count, scratch);
    builder.seen = BUMP_NEW(scratch, votes_t, count);
    builder.votes = BUMP_NEW(scratch, votes_t, table.pair_count);
    for (const sample_t *sample = builder.samples.all.items; sample < builder.samples.all.items + count; sample++) {
        look_from(&builder, sample);
        uint32_t column = sample->crossing % (table.width + 1), row = sample->crossing / (table.width + 1);
        for (uint32_t corner = 0; corner < PATCH_CORNERS; corner++)
            if (sample->patches[corner] != NONE)
                vote(&builder, sample->patches[corner], (row - corner / 2) * table.width + column - corner % 2);
    }
    table.verdicts = count_votes(&builder, keep);
    return table;
}
