// Builds the visibility table: a fan of lines from each sample, and a vote among the sixteen between two patches.
#include "nav/mesh.h"
#include "space/visibility/fan.h"
#include "space/visibility/patches.h"

// So many lines may differ from the rest. They join corners, near which few of the lines between two patches run.
enum { LINES = PATCH_CORNERS * PATCH_CORNERS, DISSENT = 2 };

// By default squares widen with the level, from where they would cost too much to where they would say too little. Over
// the largest area, in square metres, building takes so long that it must be asked for.
#define USUAL_PATCHES 1000
#define NARROWEST 2.5f
#define WIDEST 3.5f
#define LARGEST_AREA 1e5

typedef struct builder_t {
    const visibility_t *table;
    samples_t samples;
    fan_t fan;
    votes_t *seen;  // by sample, from the eye at hand
    votes_t *votes; // by pair
} builder_t;

static bool lay_grid(visibility_t *table, const wits_navmesh *mesh, const visibility_settings_t *settings) {
    if (!settings->spacing && mesh->area > LARGEST_AREA) return false;
    float usual = sqrtf((float)mesh->area / USUAL_PATCHES);
    float spacing = settings->spacing ? settings->spacing : CLAMP(usual, NARROWEST, WIDEST);
    double side = spacing * mesh->cells_per_meter;
    double width = floor(mesh->layout.width / side) + 1, depth = floor(mesh->layout.depth / side) + 1;
    if (width > MAX_COLUMNS || depth > MAX_COLUMNS || width * depth > MAX_SQUARES) return false;
    float reach = ceilf((settings->range ? settings->range : 40) / spacing);
    *table = (visibility_t){.up = mesh->settings.up,
                            .spacing = spacing,
                            .west = mesh->origin.x,
                            .north = mesh->origin.z,
                            .heights = {settings->heights[0] ? settings->heights[0] : 1.6f,
                                        settings->heights[1] ? settings->heights[1] : 0.9f},
                            .width = (uint32_t)width,
                            .depth = (uint32_t)depth,
                            .reach = (uint32_t)MIN(reach, MAX_REACH)};
    return true;
}

// The corners of every patch within reach of a square at this crossing.
static void add_targets(builder_t *builder, uint32_t crossing) {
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

static void look_from(builder_t *builder, const sample_t *sample) {
    fan_t *fan = &builder->fan;
    fan->eye = sample->position;
    fan->eye.y += fan->heights[POSTURE_STANDING];
    add_targets(builder, sample->crossing);
    wits_cast_fan(fan, builder->seen);
}

static void vote(builder_t *builder, uint32_t patch, uint32_t square) {
    const visibility_t *table = builder->table;
    const votes_t *seen = builder->seen;
    for (int32_t down = -(int32_t)table->reach; down <= (int32_t)table->reach; down++) {
        run_t run = wits_patches_in_reach(table, square, down);
        votes_t *votes = builder->votes + (uint32_t)(offsets_of(table, patch)[down] + run.first);
        for (uint32_t other = run.first; other < run.end; other++) {
            const uint32_t *corners = builder->samples.corners[other];
            *votes++ += (votes_t)(seen[corners[0]] + seen[corners[1]] + seen[corners[2]] + seen[corners[3]]);
        }
    }
}

static uint32_t verdict_for(uint32_t clear_lines) {
    return (clear_lines >= LINES - DISSENT) * SIGHT_CLEAR | (clear_lines <= DISSENT) * SIGHT_BLOCKED;
}

visibility_t wits_build_visibility(const wits_navmesh *navmesh, const visibility_settings_t *settings, bump_t *keep,
                                   bump_t *scratch) {
    visibility_t table;
    if (!navmesh->triangle_count || !lay_grid(&table, navmesh, settings)) return (visibility_t){0};
    builder_t builder = {.table = &table, .samples = wits_cut_patches(&table, navmesh, keep, scratch)};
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

    uint8_t *verdicts = BUMP_NEW(keep, uint8_t, verdict_bytes(&table));
    for (uint32_t pair = 0; pair < table.pair_count; pair++) {
        uint32_t both = verdict_for(builder.votes[pair] & 0xFFu) | verdict_for(builder.votes[pair] >> VOTE_BITS) << 2;
        verdicts[pair / 2] |= (uint8_t)(both << pair % 2 * 4);
    }
    table.verdicts = verdicts;
    return table;
}
