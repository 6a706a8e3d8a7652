// Draws a match on a waypoint graph as SVG: the country, each unit's trail, and where it began and ended.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/common.h"
#include "cli/draft.h"
#include "cli/pictures/match.h"
#include "cli/pictures/svg.h"

// In pixels.
enum { WIDTH = 1260, MARGIN = 30, HEADER = 80, FOOTER = 50, KEY_SPACING = 92, MAX_ROLES = 8 };

#define DEFENDERS_COLOR "#d8231d"

// In the order of drawing. Fields are the background.
static const struct {
    arena_surface_t surface;
    const char *name, *color;
    float width; // in meters
} grounds[] = {{ARENA_HILL, "hills", "#dcc79c", 26},
               {ARENA_WOODS, "woods", "#a3c293", 26},
               {ARENA_WATER, "river", "#9cc7e8", 22},
               {ARENA_ROAD, "road", "#a39c90", 20}};

static const char *const role_colors[MAX_ROLES] = {"#0b57d0", "#e07b00", "#1d1d1f", "#9334b5",
                                                   "#00838f", "#6d4c41", "#c2185b", "#558b2f"};

typedef struct chart_t {
    FILE *file;
    wits_waypoints_desc graph;
    wits_vec3 low, high;
    float scale;
    const char *roles[MAX_ROLES]; // of the first team, as they are met
    uint32_t role_count;
} chart_t;

static void measure(chart_t *chart) {
    chart->low = chart->high = chart->graph.positions[0];
    for (uint32_t i = 1; i < chart->graph.waypoint_count; i++) {
        wits_vec3 at = chart->graph.positions[i];
        chart->low = (wits_vec3){fminf(chart->low.x, at.x), 0, fminf(chart->low.z, at.z)};
        chart->high = (wits_vec3){fmaxf(chart->high.x, at.x), 0, fmaxf(chart->high.z, at.z)};
    }
    chart->scale = (WIDTH - 2 * MARGIN) / (chart->high.x - chart->low.x);
}

static float across(const chart_t *chart, wits_vec3 at) {
    return MARGIN + (at.x - chart->low.x) * chart->scale;
}

static float down(const chart_t *chart, wits_vec3 at) {
    return HEADER + (at.z - chart->low.z) * chart->scale;
}

static void put_words(FILE *file, int x, int y, int size, const char *text) {
    fprintf(file, "<text x='%d' y='%d' font-size='%d'>", x, y, size);
    put_svg_text(file, text);
    fputs("</text>\n", file);
}

static void draw_country(const chart_t *chart) {
    fprintf(chart->file, "<rect x='%d' y='%d' width='%d' height='%.0f' fill='#f1efd8'/>\n", MARGIN, HEADER,
            WIDTH - 2 * MARGIN, down(chart, chart->high) - HEADER);
    for (uint32_t kind = 0; kind < COUNT_OF(grounds); kind++) {
        fprintf(chart->file, "<path class='ground' stroke='%s' stroke-width='%.1f' d='", grounds[kind].color,
                grounds[kind].width * chart->scale);
        for (uint32_t i = 0; i < chart->graph.link_count; i++) {
            const wits_waypoint_link *link = &chart->graph.links[i];
            if (link->surface != (uint32_t)grounds[kind].surface) continue;
            wits_vec3 from = chart->graph.positions[link->from], to = chart->graph.positions[link->to];
            fprintf(chart->file, "M%.0f %.0fL%.0f %.0f\n", across(chart, from), down(chart, from), across(chart, to),
                    down(chart, to));
        }
        fputs("'/>\n", chart->file);
    }
}

static const char *color_of(chart_t *chart, const arena_body_t *body) {
    if (body->team || !body->role) return DEFENDERS_COLOR;
    uint32_t role = 0;
    while (role < chart->role_count && strcmp(chart->roles[role], body->role) != 0) role++;
    if (role == chart->role_count && role < MAX_ROLES) chart->roles[chart->role_count++] = body->role;
    return role_colors[role % MAX_ROLES];
}

// A passenger's trail is its truck's, which is drawn later and so covers it.
static void draw_units(chart_t *chart, const arena_t *arena, const trails_t *trails) {
    arena_body_t body;
    for (uint32_t i = 0; i < trails->count && arena_get_body(arena, i, &body); i++) {
        fprintf(chart->file, "<polyline class='trail' fill='none' stroke='%s' stroke-width='%s' points='",
                color_of(chart, &body), color_of(chart, &body) == role_colors[0] ? "4" : "1.6");
        for (uint32_t point = 0; point < trails->items[i].count; point++) {
            wits_vec3 at = trails->items[i].points[point];
            fprintf(chart->file, "%.1f,%.1f ", across(chart, at), down(chart, at));
        }
        fputs("'/>\n", chart->file);
    }
    for (uint32_t i = 0; i < trails->count && arena_get_body(arena, i, &body); i++) {
        wits_vec3 start = trails->items[i].points[0];
        if (!body.team)
            put_svg_mark(chart->file, "started", color_of(chart, &body), across(chart, start), down(chart, start));
        put_svg_mark(chart->file, body.agent ? "standing" : "lost", color_of(chart, &body),
                     across(chart, body.position), down(chart, body.position));
    }
}

static int put_key(FILE *file, const char *shape, const char *color, const char *name, int x, int y) {
    put_svg_mark(file, shape, color, (float)x, (float)y - 5);
    put_words(file, x + 12, y, 14, name);
    return x + KEY_SPACING;
}

static void draw_chart_key(const chart_t *chart, int y) {
    static const char *const shapes[] = {"started", "standing", "lost"};
    int x = MARGIN + 8;
    for (uint32_t i = 0; i < chart->role_count; i++)
        x = put_key(chart->file, "standing", role_colors[i], chart->roles[i], x, y);
    x = put_key(chart->file, "standing", DEFENDERS_COLOR, "enemy", x, y);
    for (uint32_t i = 0; i < COUNT_OF(shapes); i++) x = put_key(chart->file, shapes[i], "#777", shapes[i], x, y);
    for (uint32_t i = 0; i < COUNT_OF(grounds); i++)
        x = put_key(chart->file, "started", grounds[i].color, grounds[i].name, x, y);
}

bool write_country_picture(const char *path, const arena_t *arena, const trails_t *trails, const char *title,
                           uint64_t seed) {
    draft_t draft;
    chart_t chart = {open_draft(&draft), .graph.size = sizeof chart.graph};
    wits_waypoints_describe(arena_waypoints(arena), &chart.graph);
    measure(&chart);
    int height = (int)down(&chart, chart.high) + FOOTER;
    fprintf(chart.file,
            "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' width='%d' height='%d'"
            " viewBox='0 0 %d %d' font-family='sans-serif' stroke-linejoin='round' stroke-linecap='round'>\n"
            "<defs>\n"
            "<rect id='started' x='-5' y='-5' width='10' height='10' stroke='#fff'/>\n"
            "<path id='lost' d='M0 -3l4 -4l3 3l-4 4l4 4l-3 3l-4 -4l-4 4l-3 -3l4 -4l-4 -4l3 -3z' stroke='#fff'/>\n"
            "<circle id='standing' r='5' stroke='#fff'/>\n"
            "</defs>\n"
            "<rect width='100%%' height='100%%' fill='#fff'/>\n",
            WIDTH, height, WIDTH, height);
    char *caption = format_text("Seed %llu: %.0f by %.0f m, with %u waypoints.", (unsigned long long)seed,
                                chart.high.x - chart.low.x, chart.high.z - chart.low.z, chart.graph.waypoint_count);
    put_words(chart.file, MARGIN, 36, 22, title);
    put_words(chart.file, MARGIN, 62, 14, caption);
    draw_country(&chart);
    draw_units(&chart, arena, trails);
    draw_chart_key(&chart, height - 18);
    fputs("</svg>\n", chart.file);
    free(caption);
    return write_draft(&draft, path);
}
