// `wits path`: finds a path for each row of a table.
#include <stdio.h>
#include <stdlib.h>

#include "level.h"
#include "options.h"
#include "table.h"

#define SNAP_REACH 1.0f

enum { COLUMNS = 6 };

typedef struct answer_t {
    float length;
    uint32_t turns;
    const char *failure; // or null
} answer_t;

static answer_t answer_row(const wits_navmesh *navmesh, wits_nav_query *query, const float *row) {
    wits_nav_point start, end;
    wits_nav_path path = {.size = sizeof path};
    if (wits_nav_nearest(navmesh, &(wits_vec3){row[0], row[1], row[2]}, SNAP_REACH, &start))
        return (answer_t){.failure = "the start is more than 1 m from walkable ground"};
    if (wits_nav_nearest(navmesh, &(wits_vec3){row[3], row[4], row[5]}, SNAP_REACH, &end))
        return (answer_t){.failure = "the end is more than 1 m from walkable ground"};
    wits_status status = wits_nav_find_path(query, &start, &end, &path);
    if (status == WITS_ERROR_NOT_FOUND) return (answer_t){.failure = "the ends are on different islands"};
    if (status) exit(complain("%s", wits_status_text(status)));
    return (answer_t){.length = path.length, .turns = path.count - 2};
}

static int report_json(const answer_t *answers, size_t count, double us_per_query) {
    json_t *lengths = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(lengths, answers[i].failure ? json_integer(-1) : json_real(answers[i].length));
    return print_json(json_pack("{so sf}", "lengths", lengths, "us_per_query", us_per_query));
}

static int report_text(const answer_t *answers, size_t count, double us_per_query) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const answer_t *answer = &answers[i];
        if (answer->failure)
            printf("%zu: no path: %s\n", i + 1, answer->failure);
        else
            printf("%zu: %.3f m, %u turn%s\n", i + 1, answer->length, answer->turns, answer->turns == 1 ? "" : "s");
        found += !answer->failure;
    }
    printf("%zu of %zu found, in %.1f microseconds each\n", found, count, us_per_query);
    return EXIT_OK;
}

static int answer_table(const wits_navmesh *navmesh, const table_t *table, bool json) {
    wits_nav_query *query;
    wits_status created = wits_nav_query_create(navmesh, NULL, &query);
    if (created) return complain("%s", wits_status_text(created));
    answer_t *answers = must_allocate(table->row_count, sizeof *answers);
    double began = now_ms();
    for (size_t i = 0; i < table->row_count; i++) answers[i] = answer_row(navmesh, query, &table->numbers[i * COLUMNS]);
    double us_per_query = (now_ms() - began) * 1000 / (double)table->row_count;
    int status = (json ? report_json : report_text)(answers, table->row_count, us_per_query);
    free(answers);
    wits_nav_query_destroy(query);
    return status;
}

int path_command(int count, char **words) {
    const char *queries = NULL;
    bool json = false;
    const option_t options[] = {
        {"queries", 0, "FILE", "the table of starts and ends", .required = true, .text = &queries},
        {"json", 0, NULL, "print lengths (-1 for no path) and us_per_query as JSON", .flag = &json},
        {0},
    };
    const usage_t usage = {
        "path", "NAV",
        "Finds the shortest path for each row of a table, and prints its length in the ground plane.\n"
        "NAV is a file from 'wits bake', or a mesh, which is baked with the default settings.\n\n"
        "The table's first six columns are the start's x, y, z and the end's, in metres. They are\n"
        "separated by tabs, commas, semicolons or spaces, and may have a header row. Each end snaps\n"
        "to ground within 1 m.\n",
        "  wits path castle.nav --queries patrols.csv\n", options};
    word_list_t operands;
    int status;
    if (!parse_options(&usage, count, words, &operands, &status)) return status;

    wits_navmesh *navmesh = open_level(operands.items[0], 1, NULL);
    table_t table;
    status = EXIT_BAD_INPUT;
    if (navmesh && read_table(queries, COLUMNS, "six numbers: the start's x, y, z, then the end's", &table)) {
        status = answer_table(navmesh, &table, json);
        free(table.numbers);
    }
    wits_nav_destroy(navmesh);
    return status;
}
