// Gathers what a report shows, as JSON. docs/formats.md describes it.
#include <inttypes.h>
#include <stddef.h>
#include <stdlib.h>

#include "base/vec3.h"
#include "cli/report/places.h"
#include "cli/report/report.h"
#include "cli/sweep/statistics.h"

enum { REPORT_VERSION = 1, OUTLINE_UNITS = 32 };

static json_t *json_count(uint64_t count) {
    return json_integer((json_int_t)count);
}

// Frees the text.
static json_t *json_taken(char *text) {
    json_t *string = json_text(text);
    free(text);
    return string;
}

static json_t *json_point(wits_vec3 point) {
    return json_pack("[fff]", round(point.x * 100.0) / 100, round(point.y * 100.0) / 100, round(point.z * 100.0) / 100);
}

// In units of its square's side; empty if it fills the square.
static json_t *json_outlines(const floor_t *floor, const floor_tile_t *tile) {
    json_t *outlines = json_array();
    if (tile->area > 0.995 * floor->side * floor->side) return outlines;
    for (const shard_t *shard = floor->shards + tile->first; shard < floor->shards + tile->first + tile->count;
         shard++) {
        json_t *outline = json_array();
        for (uint32_t i = shard->first; i < shard->first + shard->count; i++) {
            double x = (floor->corners[i].x - floor->left) / floor->side - tile->column;
            double z = (floor->corners[i].z - floor->top) / floor->side - tile->row;
            json_array_append_new(outline, json_integer(lround(x * OUTLINE_UNITS)));
            json_array_append_new(outline, json_integer(lround(z * OUTLINE_UNITS)));
        }
        json_array_append_new(outlines, outline);
    }
    return outlines;
}

static json_t *json_level(const cell_t *cell) {
    const floor_t *floor = cell->floor;
    json_t *tiles = json_array();
    double area = 0;
    for (const floor_tile_t *tile = floor->tiles; tile < floor->tiles + floor->tile_count; tile++) {
        json_array_append_new(tiles, json_pack("[iiifo]", (int)tile->column, (int)tile->row, (int)tile->storey,
                                               round(tile->height * 10.0) / 10, json_outlines(floor, tile)));
        area += tile->area;
    }
    return json_pack("{so ss sf sf sf si si si si sf so}", "file", json_text(cell->stage.level), "up",
                     floor->up == WITS_NAV_UP_Y ? "y" : "z", "left", floor->left, "top", floor->top, "side",
                     floor->side, "columns", (int)floor->columns, "rows", (int)floor->rows, "storeys",
                     (int)floor->storey_count, "outline_units", OUTLINE_UNITS, "area", area, "tiles", tiles);
}

// For each team, a count for each tile.
static json_t *json_map(const sweep_t *sweep, const cell_t *cell, size_t field) {
    json_t *teams = json_array();
    for (uint32_t team = 0; team < sweep->names.team_count; team++) {
        json_t *counts = json_array();
        for (uint32_t i = 0; i < cell->floor->tile_count; i++) {
            uint64_t count;
            memcpy(&count, (const char *)&cell->traces[i].sides[team] + field, sizeof count);
            json_array_append_new(counts, json_count(count));
        }
        json_array_append_new(teams, counts);
    }
    return teams;
}

static json_t *json_unused(const cell_t *cell) {
    json_t *tiles = json_array();
    double area = 0;
    for (uint32_t i = 0; i < cell->floor->tile_count; i++) {
        if (!is_unused(cell->floor, cell->traces, i)) continue;
        json_array_append_new(tiles, json_count(i));
        area += cell->floor->tiles[i].area;
    }
    return json_pack("{sf so}", "area", area, "tiles", tiles);
}

static json_t *json_place(const floor_t *floor, wits_vec3 position, json_t *more) {
    json_object_set_new(more, "position", json_point(position));
    json_object_set_new(more, "tile", json_count(tile_at(floor, position)));
    return more;
}

static json_t *json_stuck(const sweep_t *sweep, const stage_desc_t *desc, uint32_t index) {
    const cell_t *cell = &sweep->cells[index];
    snag_t snags[MAX_PLACES];
    json_t *places = json_array();
    uint64_t total = 0;
    for (uint32_t i = 0; i < cell->floor->tile_count; i++) total += cell->traces[i].stuck;
    for (uint32_t i = 0, count = find_snags(cell->floor, cell->traces, snags); i < count; i++) {
        const moment_t *first = &snags[i].first;
        // A seed may be too large for a number of JavaScript's.
        json_t *place = json_pack("{so so so so si so}", "count", json_count(snags[i].count), "seed",
                                  json_taken(format_text("%" PRIu64, first->seed)), "step", json_count(first->step),
                                  "entity", json_count(first->body), "team", (int)first->team, "replay",
                                  json_taken(spell_replay(sweep, desc, index, first)));
        json_array_append_new(places, json_place(cell->floor, first->position, place));
    }
    return json_pack("{so so}", "count", json_count(total), "places", places);
}

static json_t *json_vantages(const cell_t *cell) {
    vantage_t found[MAX_PLACES];
    json_t *places = json_array();
    uint32_t count = find_vantages(cell->floor, cell->traces, minutes_in_step(cell), found);
    for (const vantage_t *at = found; at && at < found + count; at++) {
        json_t *place = json_pack("{ss so so so sf sf sf}", "hint", at->hint, "facing", json_point(at->facing), "kills",
                                  json_count(at->kills), "deaths", json_count(at->deaths), "minutes", at->minutes,
                                  "range", at->range, "score", at->score);
        json_array_append_new(places, json_place(cell->floor, at->position, place));
    }
    return places;
}

static json_t *json_sites(const cell_t *cell) {
    json_t *places = json_array();
    for (const wits_mark *site = cell->sites; site && site < cell->sites + cell->site_count; site++) {
        json_t *place = json_pack("{so sf}", "name", json_text(site->area), "radius", (double)site->radius);
        json_array_append_new(places, json_place(cell->floor, site->position, place));
    }
    return places;
}

static json_t *json_rate(uint32_t wins, uint32_t matches) {
    if (!matches) return json_null();
    interval_t interval = rate_interval(wins, matches);
    return json_pack("{si si s[ff]}", "wins", (int)wins, "of", (int)matches, "interval", interval.low, interval.high);
}

// The bases are where the teams stood as the first match began, and in each other match a team has the nearer. So it
// does not matter how a game picks them.
static json_t *json_bases(const sweep_t *sweep, uint32_t cell) {
    const result_t *results = sweep->results + (size_t)cell * sweep->seed_count;
    json_t *bases = json_array();
    if (sweep->names.team_count != 2) return bases;
    wits_vec3 first = results->starts[0], second = results->starts[1];
    wits_vec3 apart = arena_upright(sweep->cells[cell].map, vec3_subtract(second, first));
    bool is_in_order = (fabsf(apart.x) > fabsf(apart.z) ? apart.x : apart.z) >= 0;
    const wits_vec3 ends[2] = {is_in_order ? first : second, is_in_order ? second : first};
    for (uint32_t base = 0; base < 2; base++) {
        uint32_t matches[2] = {0}, wins[2] = {0}, decided = 0;
        for (const result_t *result = results; result < results + sweep->seed_count; result++) {
            const wits_vec3 *starts = result->starts;
            bool is_swapped = vec3_distance(starts[0], ends[1]) + vec3_distance(starts[1], ends[0]) <
                              vec3_distance(starts[0], ends[0]) + vec3_distance(starts[1], ends[1]);
            uint32_t team = base ^ is_swapped;
            matches[team]++;
            wins[team] += result->winner == team;
            decided += result->winner != NO_WINNER;
        }
        json_t *place = json_pack("{so s[oo]}", "decided", json_rate(wins[0] + wins[1], decided), "teams",
                                  json_rate(wins[0], matches[0]), json_rate(wins[1], matches[1]));
        json_array_append_new(bases, json_place(sweep->cells[cell].floor, ends[base], place));
    }
    return bases;
}

static json_t *json_combination(const sweep_t *sweep, const stage_desc_t *desc, uint32_t index, size_t level) {
    const cell_t *cell = &sweep->cells[index];
    json_t *object = json_of_cell(sweep, index);
    json_object_update_new(object,
                           json_pack("{so so sf s{so so so so} so so so so so}", "name",
                                     json_taken(describe_cell(&sweep->grid, index)), "level", json_count(level),
                                     "step_seconds", 60 * minutes_in_step(cell), "maps", "kills",
                                     json_map(sweep, cell, offsetof(side_traces_t, kills)), "deaths",
                                     json_map(sweep, cell, offsetof(side_traces_t, deaths)), "passes",
                                     json_map(sweep, cell, offsetof(side_traces_t, passes)), "steps",
                                     json_map(sweep, cell, offsetof(side_traces_t, steps)), "unused", json_unused(cell),
                                     "stuck", json_stuck(sweep, desc, index), "best", json_vantages(cell), "sites",
                                     json_sites(cell), "bases", json_bases(sweep, index)));
    return object;
}

json_t *describe_sweep(const sweep_t *sweep, const stage_desc_t *desc, const char *path) {
    json_t *teams = json_array(), *levels = json_array(), *cells = json_array();
    for (uint32_t team = 0; team < sweep->names.team_count; team++)
        json_array_append_new(teams, json_text(sweep->names.teams[team].name));
    size_t level_of[MAX_REPORTED_CELLS] = {0};
    for (uint32_t i = 0; i < sweep->grid.cell_count; i++) {
        uint32_t first = 0;
        while (sweep->cells[first].floor != sweep->cells[i].floor) first++;
        level_of[i] = first < i ? level_of[first] : json_array_size(levels);
        if (first == i) json_array_append_new(levels, json_level(&sweep->cells[i]));
        json_array_append_new(cells, json_combination(sweep, desc, i, level_of[i]));
    }
    return json_pack("{si sb so ss so so so so}", "version", REPORT_VERSION, "hints_changed",
                     sweep->has_changed_its_hints, "scenario", json_text(desc->path), "game",
                     arena_scenario_game(sweep->cells->stage.scenario), "command",
                     json_taken(spell_sweep(sweep, desc, path)), "teams", teams, "levels", levels, "cells", cells);
}
