// `wits path`: finds a path for each row of a table.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/options.h"
#include "cli/readers/level.h"
#include "cli/readers/table.h"

#define SNAP_REACH 1.0f

enum { COLUMNS = 6 };

typedef struct answer_t {
    float length;
    float cost;
    uint32_t turns, links, outcome;
    const char *failure; // or null
} answer_t;

static const char *const OUTCOMES[] = {"whole", "unreachable", "unloaded", "out of budget"};

typedef struct request_t {
    wits_nav_filter filter;
    bool is_filtered, allows_partial, wants_json;
    uint64_t budget; // zero for none
} request_t;

static wits_status search_partly(wits_nav_query *query, const request_t *request, const wits_nav_point *start,
                                 const wits_nav_point *end, wits_nav_path *path) {
    wits_status status = wits_nav_begin_path(query, start, end);
    if (!status) status = wits_nav_continue_path(query, request->budget ? (uint32_t)request->budget : UINT32_MAX, NULL);
    return status ? status : wits_nav_get_path(query, path);
}

static answer_t answer_row(wits_nav_query *query, const request_t *request, const float *row) {
    wits_nav_point start, end = {.position = {row[3], row[4], row[5]}};
    wits_nav_path path = {.size = sizeof path};
    if (wits_nav_nearest_open(query, &(wits_vec3){row[0], row[1], row[2]}, SNAP_REACH, &start))
        return (answer_t){.failure = "the start is more than 1 m from walkable ground"};
    if (wits_nav_nearest_open(query, &(wits_vec3){row[3], row[4], row[5]}, SNAP_REACH, &end) &&
        !request->allows_partial)
        return (answer_t){.failure = "the end is more than 1 m from walkable ground"};
    wits_status status = request->allows_partial ? search_partly(query, request, &start, &end, &path)
                                                 : wits_nav_find_path(query, &start, &end, &path);
    if (status == WITS_ERROR_ARGUMENT) return (answer_t){.failure = "the end is too far from the level"};
    if (status == WITS_ERROR_NOT_FOUND)
        return (answer_t){.failure = start.island == end.island ? "closed ground is in the way"
                                                                : "the ends are on different islands"};
    if (status) exit(complain("%s", wits_status_text(status)));
    return (answer_t){.length = path.length,
                      .cost = path.cost,
                      .turns = path.count - 2,
                      .links = path.crossing_count,
                      .outcome = path.outcome};
}

static int report_json(const request_t *request, const answer_t *answers, size_t count, double us_per_query) {
    json_t *lengths = json_array(), *costs = request->is_filtered ? json_array() : NULL;
    json_t *outcomes = request->allows_partial ? json_array() : NULL;
    for (const answer_t *answer = answers; answer < answers + count; answer++) {
        json_array_append_new(lengths, answer->failure ? json_integer(-1) : json_real(answer->length));
        if (costs) json_array_append_new(costs, answer->failure ? json_integer(-1) : json_real(answer->cost));
        if (outcomes)
            json_array_append_new(outcomes, json_string(answer->failure ? "none" : OUTCOMES[answer->outcome]));
    }
    return print_json(json_pack("{so so* so* sf}", "lengths", lengths, "costs", costs, "outcomes", outcomes,
                                "us_per_query", us_per_query));
}

static int report_text(const request_t *request, const answer_t *answers, size_t count, double us_per_query) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const answer_t *answer = &answers[i];
        if (answer->failure) {
            printf("%zu: no path: %s\n", i + 1, answer->failure);
            continue;
        }
        printf("%zu: %.3f m, %u turn%s", i + 1, answer->length, answer->turns, answer->turns == 1 ? "" : "s");
        if (answer->links) printf(", %u link%s", answer->links, answer->links == 1 ? "" : "s");
        if (request->is_filtered) printf(", cost %.3f", answer->cost);
        if (answer->outcome) printf(", partial: %s", OUTCOMES[answer->outcome]);
        printf("\n");
        found += !answer->outcome;
    }
    printf("%zu of %zu found, in %.1f microseconds each\n", found, count, us_per_query);
    return EXIT_OK;
}

static int answer_table(const wits_navmesh *navmesh, const table_t *table, const request_t *request) {
    wits_nav_query *query;
    wits_status created = wits_nav_query_create(navmesh, NULL, &query);
    if (created) return complain("%s", wits_status_text(created));
    wits_error error;
    if (wits_nav_set_filter(query, &request->filter, &error)) {
        wits_nav_query_destroy(query);
        return misused("path", "%s", error.message);
    }
    answer_t *answers = must_allocate(table->row_count, sizeof *answers);
    double began = now_ms();
    for (size_t i = 0; i < table->row_count; i++) answers[i] = answer_row(query, request, &table->numbers[i * COLUMNS]);
    double us_per_query = (now_ms() - began) * 1000 / (double)table->row_count;
    int status = (request->wants_json ? report_json : report_text)(request, answers, table->row_count, us_per_query);
    free(answers);
    wits_nav_query_destroy(query);
    return status;
}

// Reads SURFACE=COST.
static bool read_cost(const char *text, wits_nav_filter *filter) {
    char *rest;
    unsigned long surface = strtoul(text, &rest, 10);
    if (rest == text || *rest != '=' || surface >= WITS_NAV_SURFACES) return false;
    const char *value = rest + 1;
    if (!strcmp(value, "closed")) {
        filter->costs[surface] = INFINITY;
        return true;
    }
    filter->costs[surface] = strtof(value, &rest);
    return !*rest && filter->costs[surface] > 0;
}

int path_command(int count, char **words) {
    const char *queries = NULL;
    request_t request = {.filter.size = sizeof request.filter};
    word_list_t costs = {0};
    uint64_t excluded = 0;
    const option_t options[] = {
        {"queries", 0, "FILE", "the table of starts and ends", .required = true, .text = &queries},
        {"cost", 0, "SURFACE=COST", "what a meter of a surface costs, or 'closed'; may be repeated", .texts = &costs},
        {"exclude", 0, "FLAGS", "close ground and links that have any of these bits", .whole = &excluded,
         .most = UINT16_MAX},
        {"partial", 0, NULL, "where there is no path, give one to the nearest point", .flag = &request.allows_partial},
        {"budget", 0, "N", "stop each search after N iterations; implies --partial", .whole = &request.budget,
         .least = 1, .most = UINT32_MAX},
        {"json", 0, NULL, "print lengths (-1 for no path) and us_per_query as JSON", .flag = &request.wants_json},
        {0},
    };
    const usage_t usage = {
        "path", "NAV",
        "Finds the shortest path for each row of a table, and prints its length in the ground plane.\n"
        "NAV is a file from 'wits bake', or a mesh, which is baked with the default settings.\n\n"
        "The table's first six columns are the start's x, y, z and the end's, in meters. They are\n"
        "separated by tabs, commas, semicolons or spaces, and may have a header row. Each end snaps\n"
        "to ground within 1 m.\n",
        "  wits path castle.nav --queries patrols.csv\n"
        "  wits path castle.nav --queries patrols.csv --cost 1=4 --cost 2=closed --partial\n",
        options};
    word_list_t operands;
    int status;
    if (!parse_options(&usage, count, words, &operands, &status)) return status;
    for (uint32_t i = 0; i < costs.count; i++) {
        if (!read_cost(costs.items[i], &request.filter))
            return misused("path",
                           "--cost takes a surface from 0 to 63, '=', and a number above 0 or 'closed', not '%s'",
                           costs.items[i]);
    }
    request.filter.excluded_flags = (uint32_t)excluded;
    request.is_filtered = costs.count || excluded;
    request.allows_partial |= request.budget > 0;

    wits_navmesh *navmesh = open_level(operands.items[0], 1, NULL);
    table_t table;
    status = EXIT_BAD_INPUT;
    if (navmesh && read_table(queries, COLUMNS, "six numbers: the start's x, y, z, then the end's", &table)) {
        status = answer_table(navmesh, &table, &request);
        free(table.numbers);
    }
    wits_nav_destroy(navmesh);
    return status;
}
