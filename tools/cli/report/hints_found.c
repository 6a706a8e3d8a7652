// Writes the best positions of a sweep, and its sites, into a hints file.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/common.h"
#include "cli/draft.h"
#include "cli/files.h"
#include "cli/readers/check_positions.h"
#include "cli/readers/hints.h"
#include "cli/report/places.h"
#include "cli/report/report.h"

static const char preamble[] = HINTS_HEADER "\n"
                                            "# Positions are in meters, on the level's axes. A sweep replaces the "
                                            "lines that begin with 'found', and keeps the\n"
                                            "# rest. To keep a position that it found, change that word to 'hint'.\n";

// The file whose lines are kept: the target, or else the one that the sweep has read; or null.
static const char *source_of(const sweep_t *sweep, const char *path) {
    struct stat found;
    bool has_lines = stat(path, &found) == 0 && S_ISREG(found.st_mode) && found.st_size > 0;
    return has_lines ? path : sweep->cells->stage.nodes.hints_path;
}

bool check_hints_target(const sweep_t *sweep, const char *path) {
    const cell_t *cells = sweep->cells;
    for (uint32_t i = 0; i < sweep->grid.cell_count; i++) {
        if (cells[i].map != cells->map)
            return !complain("hints are for one level, so --write-hints cannot go with several");
    }
    const char *source = source_of(sweep, path);
    if (!source) return true;
    nodes_t nodes = {0};
    findings_t findings = {0};
    bool is_sound = read_hints(source, &nodes, &findings) && !findings.errors;
    free_nodes(&nodes);
    return is_sound || !complain("%s is left as it is; mend it, or name another file", source);
}

static void put_vector(FILE *file, const char *word, wits_vec3 vector) {
    // Adding zero turns -0 into 0.
    fprintf(file, " %s %.2f %.2f %.2f", word, round(vector.x * 100.0) / 100 + 0.0, round(vector.y * 100.0) / 100 + 0.0,
            round(vector.z * 100.0) / 100 + 0.0);
}

static bool has_site(const cell_t *cell, const char *name) {
    bool found = false;
    for (uint32_t i = 0; cell->sites && i < cell->site_count; i++) found |= !strcmp(cell->sites[i].area, name);
    return found;
}

// Only the kinds that nobody has placed, each from the first combination that has it.
static void put_sites(FILE *file, const sweep_t *sweep, const nodes_t *kept) {
    nodes_t own = sweep->cells->stage.nodes;
    own.count -= own.hint_count;
    for (const cell_t *cell = sweep->cells; cell < sweep->cells + sweep->grid.cell_count; cell++) {
        for (const wits_mark *site = cell->sites; site && site < cell->sites + cell->site_count; site++) {
            bool is_placed = has_area(kept, site->area) || has_area(&own, site->area);
            for (const cell_t *other = sweep->cells; other < cell; other++) is_placed |= has_site(other, site->area);
            if (is_placed) continue;
            fprintf(file, "%s %s", site->radius > 0 ? "zone" : "position", site->area);
            put_vector(file, "at", site->position);
            if (site->radius > 0) fprintf(file, " radius %g", (double)site->radius);
            fputc('\n', file);
        }
    }
}

static void put_vantages(FILE *file, const sweep_t *sweep, const char *path) {
    const floor_t *floor = sweep->cells->floor;
    trace_t *pooled = must_allocate(floor->tile_count, sizeof *pooled);
    // Steps may differ in length, so they are counted in milliseconds.
    for (const cell_t *cell = sweep->cells; cell < sweep->cells + sweep->grid.cell_count; cell++) {
        uint64_t step = (uint64_t)llround(60000 * minutes_in_step(cell));
        for (uint32_t i = 0; i < floor->tile_count; i++) {
            trace_t trace = cell->traces[i];
            for (uint32_t team = 0; team < ARENA_TEAMS; team++) trace.sides[team].steps *= step;
            add_trace(&pooled[i], &trace);
        }
    }
    vantage_t found[MAX_PLACES];
    uint32_t count = find_vantages(floor, pooled, 1.0 / 60000, found);
    for (const vantage_t *at = found; at && at < found + count; at++) {
        fprintf(file, "found %s", at->hint);
        put_vector(file, "at", at->position);
        put_vector(file, "facing", at->facing);
        fprintf(file, "  # kills %.0f, deaths %.0f, in %.1f min\n", (double)at->kills, (double)at->deaths, at->minutes);
    }
    if (!count) complain("note: no position did better than chance allows, so %s gets none; try more seeds", path);
    free(pooled);
}

bool write_found_hints(const sweep_t *sweep, const char *path) {
    const char *source = source_of(sweep, path);
    char *kept = source ? read_kept_hints(source) : format_text("%s", preamble);
    nodes_t nodes = {0};
    bool is_written = kept && (!source || read_hints(source, &nodes, &(findings_t){0}));
    if (is_written) {
        draft_t draft;
        FILE *file = open_draft(&draft);
        fputs(kept, file);
        put_sites(file, sweep, &nodes);
        put_vantages(file, sweep, path);
        char *bytes = close_draft(&draft);
        is_written = rewrite_file(path, bytes, draft.size);
        free(bytes);
    }
    free_nodes(&nodes);
    free(kept);
    return is_written;
}
