// Draws a terrain as SVG: its regions, choke points, zones, and positions with their cover and hints.
#include "cli/pictures/terrain.h"

#include <stdlib.h>

#include "cli/draft.h"
#include "cli/pictures/nav_parts.h"
#include "cli/pictures/svg.h"
#include "space/annotations/annotations.h"

// In pixels.
enum { WIDTH = 1100, MARGIN = 30, WIDEST_MAP = WIDTH - 2 * MARGIN, TALLEST_MAP = 900, HEADER = 110, LINE = 26 };
enum { MOST_STOREYS = 4, KEY_WIDTH = 100 };

#define INK "#e8ebf0"
#define PAPER "#1b1f27"
#define HIGH_COVER "stroke='#fff'"
#define LOW_COVER "stroke='#ffb02e'"
#define CHOKE "stroke='#ff3b6b' stroke-width='4'"

static const char *const hint_colors[HINT_COUNT] = {"#5be37d", "#58a6ff", "#ff7a59", "#c792ff", "#4fe3e3", "#ffe14d"};

typedef struct chart_t {
    FILE *file;
    const wits_terrain *terrain;
    shapes_t shapes;
    uint32_t ends[MOST_STOREYS], storey_count, storey;
    wits_vec3 low, size; // on the map, in meters
    float scale;
} chart_t;

static wits_vec3 on_page(const chart_t *chart, wits_vec3 position) {
    return vec3_scale(vec3_subtract(on_map(&chart->shapes, position), chart->low), chart->scale);
}

// By the middle of its polygon, as the ground is.
static bool is_on_storey(const chart_t *chart, wits_vec3 position) {
    const wits_navmesh *mesh = chart->terrain->navmesh;
    spot_t spot;
    if (wits_nav_nearest_spot(mesh, &position, INFINITY, NULL, NULL, &spot)) return false;
    spot.at = wits_nav_polygon_center(mesh, spot.polygon);
    float height = on_map(&chart->shapes, wits_nav_write_point(mesh, spot).position).y;
    uint32_t storey = 0;
    while (storey + 1 < chart->storey_count &&
           height_of(&chart->shapes, &chart->shapes.items[chart->ends[storey]]) <= height)
        storey++;
    return storey == chart->storey;
}

static void draw_line(const chart_t *chart, wits_vec3 from, wits_vec3 to, const char *style) {
    fprintf(chart->file, "<path d='M%.1f %.1fL%.1f %.1f' %s/>\n", from.x, from.z, to.x, to.z, style);
}

static void put_label(const chart_t *chart, float x, float y, int size, const char *text) {
    fprintf(chart->file, "<text x='%.1f' y='%.1f' font-size='%d' fill='" INK "'>", x, y, size);
    put_svg_text(chart->file, text);
    fputs("</text>\n", chart->file);
}

// The squares take their regions' colors, and are cut to the ground of this storey and those below.
static void draw_ground(const chart_t *chart) {
    fprintf(chart->file, "<clipPath id='clip%u'><path id='ground%u' d='", chart->storey, chart->storey);
    for (const shape_t *shape = chart->shapes.items; shape < chart->shapes.items + chart->ends[chart->storey];
         shape++) {
        for (uint32_t i = 0; i < shape->polygon.corner_count; i++) {
            wits_vec3 at = on_page(chart, shape->corners[i]);
            fprintf(chart->file, "%c%.1f %.1f", i ? 'L' : 'M', at.x, at.z);
        }
        fputs("z\n", chart->file);
    }
    fprintf(chart->file, "'/></clipPath>\n<use xlink:href='#ground%u' fill='#2c323d'/>\n", chart->storey);
    fprintf(chart->file, "<g clip-path='url(#clip%u)' opacity='0.35' shape-rendering='crispEdges'>\n", chart->storey);
    const lattice_t *lattice = &chart->terrain->lattice;
    float side = lattice->spacing * chart->scale;
    for (uint32_t i = 0; i < lattice->cell_count; i++) {
        uint32_t column = lattice->cells[i].square % lattice->width, row = lattice->cells[i].square / lattice->width;
        if (!is_on_storey(chart, lattice->cells[i].position)) continue;
        fprintf(chart->file, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='#%06x'/>\n",
                (lattice->west - chart->low.x) * chart->scale + (float)column * side,
                (lattice->north - chart->low.z) * chart->scale + (float)row * side, side, side,
                island_color(chart->terrain->graph.cell_regions[i]));
    }
    fputs("</g>\n", chart->file);
}

// Its cover is a ray for each direction, so that it looks like a fan.
static void draw_spot(const chart_t *chart, const terrain_spot_t *spot) {
    wits_vec3 at = on_page(chart, spot->position);
    float unit = MIN(chart->terrain->lattice.spacing * chart->scale, 30);
    for (uint32_t i = 0; i < WITS_COVER_DIRECTIONS; i++) {
        wits_vec3 way = on_map(&chart->shapes, wits_cover_direction(chart->terrain->lattice.up, i));
        if (spot->cover.low >> i & 1)
            draw_line(chart, at, vec3_add(at, vec3_scale(way, unit / 4)),
                      spot->cover.high >> i & 1 ? HIGH_COVER : LOW_COVER);
    }
    fprintf(chart->file, "<circle class='position' cx='%.1f' cy='%.1f' r='%.1f' fill='" INK "'/>\n", at.x, at.z,
            MAX(unit / 12, 0.7f));
}

static void draw_badge(const chart_t *chart, wits_vec3 at, uint32_t hint) {
    fprintf(chart->file, "<circle class='%s' cx='%.1f' cy='%.1f' r='5.5' fill='%s' stroke='" PAPER "'/>\n",
            wits_hint_type.members[hint], at.x, at.z, hint_colors[hint]);
}

static void draw_hints(const chart_t *chart, const terrain_spot_t *spot) {
    wits_vec3 at = on_page(chart, spot->position), way = on_map(&chart->shapes, spot->facing);
    draw_line(chart, at, vec3_add(at, vec3_scale(way, 15)), "stroke='" INK "' stroke-width='2'");
    for (uint32_t hints = spot->hints; hints; hints &= hints - 1, at.x += 7) draw_badge(chart, at, lowest_bit(hints));
}

static void draw_mark(const chart_t *chart, const terrain_mark_t *mark) {
    wits_vec3 at = on_page(chart, mark->spot.position);
    fprintf(chart->file, "<circle class='mark' cx='%.1f' cy='%.1f' r='%.1f' fill='none' stroke='" INK "'/>\n", at.x,
            at.z, mark->radius > 0 ? mark->radius * chart->scale : 9);
    if (mark->radius == 0) {
        draw_spot(chart, &mark->spot);
        draw_hints(chart, &mark->spot);
    }
    put_label(chart, at.x + 12, at.z - 8, 12, mark->area);
}

static void draw_storey(const chart_t *chart) {
    const wits_terrain *terrain = chart->terrain;
    draw_ground(chart);
    for (const choke_t *choke = terrain->graph.chokes; choke < terrain->graph.chokes + terrain->graph.choke_count;
         choke++) {
        if (is_on_storey(chart, choke->position))
            draw_line(chart, on_page(chart, choke->ends[0]), on_page(chart, choke->ends[1]), "class='choke' " CHOKE);
    }
    for (uint32_t i = 0; i < terrain->spot_count; i++) {
        if (is_on_storey(chart, terrain->spots[i].position)) draw_spot(chart, &terrain->spots[i]);
    }
    for (uint32_t i = 0; i < terrain->spot_count; i++) {
        const terrain_spot_t *spot = &terrain->spots[i];
        if (spot->hints && is_on_storey(chart, spot->position)) draw_hints(chart, spot);
    }
    for (uint32_t i = 0; i < terrain->mark_count; i++) {
        if (is_on_storey(chart, terrain->marks[i].spot.position)) draw_mark(chart, &terrain->marks[i]);
    }
}

static void draw_key(const chart_t *chart) {
    static const char *const lines[][2] = {
        {"high cover", HIGH_COVER}, {"low cover", LOW_COVER}, {"choke point", CHOKE}};
    wits_vec3 at = {MARGIN + 6, 0, HEADER - LINE};
    for (uint32_t hint = 0; hint < HINT_COUNT; hint++, at.x += KEY_WIDTH) {
        draw_badge(chart, at, hint);
        put_label(chart, at.x + 12, at.z + 5, 14, wits_hint_type.members[hint]);
    }
    for (uint32_t i = 0; i < COUNT_OF(lines); i++, at.x += KEY_WIDTH + MARGIN) {
        draw_line(chart, at, vec3_add(at, (wits_vec3){16, 0, 0}), lines[i][1]);
        put_label(chart, at.x + 24, at.z + 5, 14, lines[i][0]);
    }
}

static chart_t plan_chart(const wits_terrain *terrain) {
    chart_t chart = {.terrain = terrain, .shapes = read_shapes(terrain->navmesh)};
    wits_vec3 a = on_map(&chart.shapes, chart.shapes.info.low), b = on_map(&chart.shapes, chart.shapes.info.high);
    chart.low = (wits_vec3){a.x, a.y, MIN(a.z, b.z)};
    chart.size = (wits_vec3){b.x - a.x, b.y - a.y, fabsf(b.z - a.z)};
    chart.scale = 1 / fmaxf(fmaxf(chart.size.x / WIDEST_MAP, chart.size.z / TALLEST_MAP), 1e-6f);
    chart.storey_count = find_storeys(&chart.shapes, chart.ends, MOST_STOREYS);
    return chart;
}

static void draw_page(chart_t *chart, const char *title) {
    int depth = (int)(chart->size.z * chart->scale) + MARGIN, height = HEADER + (int)chart->storey_count * depth;
    fprintf(chart->file,
            "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' width='%d' height='%d'"
            " viewBox='0 0 %d %d' font-family='sans-serif'>\n<rect width='100%%' height='100%%' fill='" PAPER "'/>\n",
            WIDTH, height, WIDTH, height);
    char text[120];
    snprintf(text, sizeof text, "%.0f by %.0f m, lowest storey first. Each region has a color.", chart->size.x,
             chart->size.z);
    put_label(chart, MARGIN, 36, 22, title);
    put_label(chart, MARGIN, 60, 14, text);
    draw_key(chart);
    for (; chart->storey < chart->storey_count; chart->storey++) {
        fprintf(chart->file, "<g transform='translate(%d %d)'>\n", (WIDTH - (int)(chart->size.x * chart->scale)) / 2,
                HEADER + (int)chart->storey * depth);
        draw_storey(chart);
        fputs("</g>\n", chart->file);
    }
    fputs("</svg>\n", chart->file);
}

bool write_terrain_svg(const char *path, const wits_terrain *terrain, const char *title) {
    draft_t draft;
    FILE *file = open_draft(&draft);
    chart_t chart = plan_chart(terrain);
    chart.file = file;
    draw_page(&chart, title);
    free_shapes(&chart.shapes);
    return write_draft(&draft, path);
}
