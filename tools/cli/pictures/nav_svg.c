// Draws a navmesh as SVG: all of it from above, and then each storey by itself.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/draft.h"
#include "cli/files.h"
#include "cli/pictures/nav_parts.h"
#include "cli/pictures/svg.h"

// In pixels. A storey's map is half the size of the whole.
enum { WIDTH = 1100, MARGIN = 30, WIDEST_MAP = WIDTH - 2 * MARGIN, TALLEST_MAP = 900, HEADER = 84, LINE = 26 };
enum { MOST_STOREYS = 12, KEY_WIDTH = 130, KEYS_IN_A_LINE = WIDEST_MAP / KEY_WIDTH };

#define INK "#e8ebf0"
#define PAPER "#1b1f27"
#define LINK_STYLE "fill='none' stroke-width='2' marker-end='url(#arrow)'"
#define TILE_STYLE "fill='none' stroke='" INK "' stroke-opacity='0.45' stroke-dasharray='4 4'"

typedef struct sheet_t {
    FILE *file;
    const wits_navmesh *navmesh;
    shapes_t shapes;
    uint32_t ends[MOST_STOREYS], storey_count;
    uint64_t surfaces; // a bit for each that is used
    bool has_flags;
    wits_vec3 low, size; // on the map, in meters
    float scale;
    int key_count;
} sheet_t;

static wits_vec3 on_page(const sheet_t *sheet, wits_vec3 position) {
    return vec3_scale(vec3_subtract(on_map(&sheet->shapes, position), sheet->low), sheet->scale);
}

static void begin_polygon(const sheet_t *sheet, const shape_t *shape) {
    fputs("<polygon points='", sheet->file);
    for (uint32_t i = 0; i < shape->polygon.corner_count; i++) {
        wits_vec3 at = on_page(sheet, shape->corners[i]);
        fprintf(sheet->file, "%s%.2f,%.2f", i ? " " : "", at.x, at.z);
    }
    fputs("' ", sheet->file);
}

static void draw_shape(const sheet_t *sheet, const shape_t *shape) {
    const wits_nav_polygon *polygon = &shape->polygon;
    begin_polygon(sheet, shape);
    fprintf(sheet->file, "fill='#%06x'><title>island %u, surface %u, flags %u, height %.1f m</title></polygon>\n",
            island_color(polygon->center.island), polygon->center.island, polygon->surface, polygon->flags,
            height_of(&sheet->shapes, shape));
    if (polygon->surface) {
        begin_polygon(sheet, shape);
        fprintf(sheet->file, "fill='url(#surface%u)' pointer-events='none'/>\n", polygon->surface);
    }
    if (polygon->flags) {
        begin_polygon(sheet, shape);
        fputs("fill='url(#flags)' pointer-events='none'/>\n", sheet->file);
    }
}

static const shape_t *first_of_storey(const sheet_t *sheet, uint32_t storey) {
    return &sheet->shapes.items[storey ? sheet->ends[storey - 1] : 0];
}

static uint32_t storey_at(const sheet_t *sheet, wits_vec3 position) {
    float height = on_map(&sheet->shapes, position).y + sheet->shapes.info.height / 4;
    uint32_t storey = 0;
    while (storey + 1 < sheet->storey_count && height_of(&sheet->shapes, first_of_storey(sheet, storey + 1)) <= height)
        storey++;
    return storey;
}

// Bowed, so that a way there and a way back both show, and a ladder has some length.
static void draw_link(const sheet_t *sheet, const wits_nav_link *link) {
    wits_vec3 from = on_page(sheet, link->from), to = on_page(sheet, link->to);
    float x = (from.x + to.x) / 2 + (to.z - from.z) / 4, z = (from.z + to.z) / 2 - (to.x - from.x) / 4;
    wits_nav_point start, end;
    bool is_used = !wits_nav_get_link_ends(sheet->navmesh, link->id, &start, &end) && start.polygon && end.polygon;
    fprintf(sheet->file,
            "<path class='link' d='M%.2f %.2fQ%.2f %.2f %.2f %.2f' " LINK_STYLE " stroke='%s' marker-start='url(#%s)'>"
            "<title>link %" PRIu64 ", kind %u%s</title></path>\n",
            from.x, from.z, x, z - 6, to.x, to.z, is_used ? "#fff" : "#f22", link->is_one_way ? "dot" : "arrow",
            link->id, link->kind, is_used ? "" : ", misses the ground");
}

static void define_storey(const sheet_t *sheet, uint32_t storey) {
    // Outlines thin out as polygons get smaller, or on a large level they would hide the colors.
    float typical = sqrtf(sheet->shapes.info.area / (float)sheet->shapes.info.polygon_count) * sheet->scale;
    fprintf(sheet->file, "<g id='storey%u' stroke='" PAPER "' stroke-opacity='0.5' stroke-width='%.3f'>\n", storey,
            fminf(typical / 40, 0.8f));
    for (const shape_t *shape = first_of_storey(sheet, storey); shape < first_of_storey(sheet, storey + 1); shape++)
        draw_shape(sheet, shape);
    fprintf(sheet->file, "</g>\n<g id='links%u'>\n", storey);
    wits_nav_link link = {.size = sizeof link};
    for (uint32_t i = 0; !wits_nav_get_link(sheet->navmesh, i, &link); i++) {
        if (storey_at(sheet, link.from) == storey || storey_at(sheet, link.to) == storey) draw_link(sheet, &link);
    }
    fputs("</g>\n", sheet->file);
}

// Two sides of each, since dashes drawn twice would fill each other's gaps.
static void define_tiles(const sheet_t *sheet) {
    fputs("<path id='tiles' clip-path='url(#map)' " TILE_STYLE " d='", sheet->file);
    wits_nav_tile tile = {.size = sizeof tile};
    for (uint32_t i = 0; sheet->shapes.info.tile_count > 1 && !wits_nav_get_tile(sheet->navmesh, i, &tile); i++) {
        wits_vec3 a = on_page(sheet, tile.low), b = on_page(sheet, tile.high);
        fprintf(sheet->file, "M%.2f %.2fV%.2fH%.2f\n", a.x, MAX(a.z, b.z), MIN(a.z, b.z), b.x);
    }
    fputs("'/>\n", sheet->file);
}

static void define_parts(const sheet_t *sheet) {
    fprintf(sheet->file,
            "<defs>\n<clipPath id='map'><rect width='%.2f' height='%.2f'/></clipPath>\n"
            "<marker id='arrow' orient='auto-start-reverse' overflow='visible'>"
            "<path d='M1 0l-5 2.5v-5z' fill='#fff' stroke='" PAPER "' stroke-width='0.4'/></marker>\n"
            "<marker id='dot' overflow='visible'><circle r='1.5' fill='#fff'/></marker>\n"
            "<pattern id='flags' width='6' height='6' patternUnits='userSpaceOnUse'>"
            "<circle cx='3' cy='3' r='1.3' fill='#fff'/></pattern>\n",
            sheet->size.x * sheet->scale, sheet->size.z * sheet->scale);
    for (uint32_t surface = 1, used = 0; surface < WITS_NAV_SURFACES; surface++) {
        if (!(sheet->surfaces >> surface & 1)) continue;
        fprintf(
            sheet->file,
            "<pattern id='surface%u' width='%u' height='9' patternUnits='userSpaceOnUse' patternTransform='rotate(%u)'>"
            "<rect width='1.6' height='9' fill='" PAPER "' opacity='0.7'/></pattern>\n",
            surface, 5 + used / 4 * 2, (uint32_t[]){45, 135, 0, 90}[used % 4]);
        used++;
    }
    define_tiles(sheet);
    for (uint32_t storey = 0; storey < sheet->storey_count; storey++) define_storey(sheet, storey);
    fputs("</defs>\n", sheet->file);
}

static void use_storeys(const sheet_t *sheet, const char *part, uint32_t first, uint32_t end) {
    for (uint32_t storey = first; storey < end; storey++)
        fprintf(sheet->file, "<use xlink:href='#%s%u'/>\n", part, storey);
}

// The storeys from `first` up to `end`, over a shadow of those below.
static void draw_map(const sheet_t *sheet, uint32_t first, uint32_t end, int x, int y, float scale) {
    fprintf(sheet->file, "<g transform='translate(%d %d) scale(%g)'>\n<g opacity='0.14'>\n", x, y, scale);
    use_storeys(sheet, "storey", 0, first);
    fputs("</g>\n", sheet->file);
    use_storeys(sheet, "storey", first, end);
    fputs("<use xlink:href='#tiles'/>\n", sheet->file);
    use_storeys(sheet, "links", first, end);
    fputs("</g>\n", sheet->file);
}

static void put_label(const sheet_t *sheet, int x, int y, int size, const char *text) {
    fprintf(sheet->file, "<text x='%d' y='%d' font-size='%d' fill='" INK "'>", x, y, size);
    put_svg_text(sheet->file, text);
    fputs("</text>\n", sheet->file);
}

// `sample` is drawn in a box of 28 by 16.
static void add_key(sheet_t *sheet, const char *sample, const char *name) {
    int x = MARGIN + sheet->key_count % KEYS_IN_A_LINE * KEY_WIDTH;
    int y = HEADER + sheet->key_count / KEYS_IN_A_LINE * LINE;
    fprintf(sheet->file, "<g transform='translate(%d %d)'>%s</g>\n", x, y, sample);
    put_label(sheet, x + 36, y + 13, 14, name);
    sheet->key_count++;
}

static void add_swatch(sheet_t *sheet, uint32_t color, const char *pattern, const char *name) {
    char sample[160];
    snprintf(sample, sizeof sample, "<path d='M0 0h28v16H0' fill='#%06x'/><path d='M0 0h28v16H0' fill='%s'/>", color,
             pattern);
    add_key(sheet, sample, name);
}

static void draw_key(sheet_t *sheet) {
    const wits_nav_info *info = &sheet->shapes.info;
    char name[32], pattern[32];
    for (uint32_t island = 0; island < MIN(info->island_count, 4); island++) {
        snprintf(name, sizeof name, "island %u", island);
        add_swatch(sheet, island_color(island), "none", name);
    }
    for (uint32_t surface = 1; surface < WITS_NAV_SURFACES; surface++) {
        snprintf(name, sizeof name, "surface %u", surface);
        snprintf(pattern, sizeof pattern, "url(#surface%u)", surface);
        if (sheet->surfaces >> surface & 1) add_swatch(sheet, 0x8b97a6, pattern, name);
    }
    if (sheet->has_flags) add_swatch(sheet, 0x8b97a6, "url(#flags)", "has flags");
    if (info->link_count) add_key(sheet, "<path d='M0 8h26' stroke='#fff' " LINK_STYLE "/>", "link");
    if (info->tile_count > 1) add_key(sheet, "<path d='M0 8h28' " TILE_STYLE "/>", "tile border");
}

// Returns the height of the page.
static int draw_sheet(sheet_t *sheet, const char *title) {
    const wits_nav_info *info = &sheet->shapes.info;
    char text[200];
    define_parts(sheet);
    put_label(sheet, MARGIN, 40, 22, title);
    snprintf(text, sizeof text, "%.0f by %.0f m. Ground: %.0f square meters. Polygons: %u. Islands: %u.", sheet->size.x,
             sheet->size.z, info->area, info->polygon_count, info->island_count);
    put_label(sheet, MARGIN, 66, 14, text);
    draw_key(sheet);

    int y = HEADER + (sheet->key_count + KEYS_IN_A_LINE - 1) / KEYS_IN_A_LINE * LINE + 10;
    int width = (int)(sheet->size.x * sheet->scale), depth = (int)(sheet->size.z * sheet->scale);
    draw_map(sheet, 0, sheet->storey_count, (WIDTH - width) / 2, y, 1);
    y += depth + MARGIN;
    for (uint32_t storey = 0; storey < sheet->storey_count && sheet->storey_count > 1; storey++) {
        int x = MARGIN + (int)(storey % 2) * (WIDTH - MARGIN) / 2;
        snprintf(text, sizeof text, "Heights from %.1f to %.1f m",
                 height_of(&sheet->shapes, first_of_storey(sheet, storey)),
                 height_of(&sheet->shapes, first_of_storey(sheet, storey + 1) - 1));
        put_label(sheet, x, y + 14, 14, text);
        draw_map(sheet, storey, storey + 1, x, y + LINE, 0.48f);
        if (storey % 2 || storey + 1 == sheet->storey_count) y += LINE + depth / 2 + MARGIN;
    }
    return y;
}

static sheet_t plan_sheet(const wits_navmesh *navmesh) {
    sheet_t sheet = {.navmesh = navmesh, .shapes = read_shapes(navmesh)};
    wits_vec3 a = on_map(&sheet.shapes, sheet.shapes.info.low), b = on_map(&sheet.shapes, sheet.shapes.info.high);
    sheet.low = (wits_vec3){a.x, a.y, MIN(a.z, b.z)};
    sheet.size = (wits_vec3){b.x - a.x, b.y - a.y, fabsf(b.z - a.z)};
    sheet.scale = 1 / fmaxf(fmaxf(sheet.size.x / WIDEST_MAP, sheet.size.z / TALLEST_MAP), 1e-6f);
    sheet.storey_count = find_storeys(&sheet.shapes, sheet.ends, MOST_STOREYS);
    for (uint32_t i = 0; i < sheet.shapes.info.polygon_count; i++) {
        sheet.surfaces |= UINT64_C(1) << sheet.shapes.items[i].polygon.surface;
        sheet.has_flags |= sheet.shapes.items[i].polygon.flags != 0;
    }
    return sheet;
}

bool write_nav_svg(const char *path, const wits_navmesh *navmesh, const char *title) {
    draft_t draft;
    FILE *file = open_draft(&draft);
    sheet_t sheet = plan_sheet(navmesh);
    sheet.file = file;
    int height = draw_sheet(&sheet, title);
    free_shapes(&sheet.shapes);
    char *body = close_draft(&draft);
    char *page =
        format_text("<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink'"
                    " width='%d' height='%d' viewBox='0 0 %d %d' font-family='sans-serif'"
                    " stroke-linejoin='round'>\n<rect width='100%%' height='100%%' fill='" PAPER "'/>\n%s</svg>\n",
                    WIDTH, height, WIDTH, height, body);
    bool written = write_file(path, page, strlen(page));
    free(page);
    free(body);
    return written;
}
