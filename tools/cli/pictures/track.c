// Draws a race as SVG: the track with its corners darker, the game's signs, and where each racer is.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/common.h"
#include "cli/draft.h"
#include "cli/pictures/match.h"
#include "cli/pictures/svg.h"

// In pixels.
enum { SIDE = 900, MARGIN = 50, HEADER = 70, LINE_HEIGHT = 20 };

typedef struct track_sheet_t {
    FILE *file;
    float left, top, scale; // the first two in meters
    int height;
} track_sheet_t;

static track_sheet_t fit_track(FILE *file, const arena_t *arena) {
    wits_vec3 low = {INFINITY, 0, INFINITY}, high = {-INFINITY, 0, -INFINITY};
    arena_track_point_t point;
    for (uint32_t i = 0; arena_get_track_point(arena, i, &point); i++) {
        low = (wits_vec3){fminf(low.x, point.position.x), 0, fminf(low.z, point.position.z)};
        high = (wits_vec3){fmaxf(high.x, point.position.x), 0, fmaxf(high.z, point.position.z)};
    }
    float scale = (SIDE - 2 * MARGIN) / fmaxf(high.x - low.x, high.z - low.z);
    return (track_sheet_t){file, (low.x + high.x - SIDE / scale) / 2, low.z - (HEADER + MARGIN) / scale, scale,
                           HEADER + 2 * MARGIN + (int)((high.z - low.z) * scale)};
}

static float sheet_x(const track_sheet_t *sheet, wits_vec3 position) {
    return (position.x - sheet->left) * sheet->scale;
}

static float sheet_y(const track_sheet_t *sheet, wits_vec3 position) {
    return (position.z - sheet->top) * sheet->scale;
}

static void put_road(const track_sheet_t *sheet, const arena_t *arena, bool only_corners, const char *color) {
    arena_track_point_t point = {0};
    bool is_drawing = false;
    fputs("<path class='ground' fill='none' d='", sheet->file);
    for (uint32_t i = 0; arena_get_track_point(arena, i, &point); i++) {
        if (is_drawing || point.is_corner || !only_corners)
            fprintf(sheet->file, "%c%.1f %.1f", is_drawing ? 'L' : 'M', sheet_x(sheet, point.position),
                    sheet_y(sheet, point.position));
        is_drawing = point.is_corner || !only_corners;
    }
    fprintf(sheet->file, "%s' stroke='%s' stroke-width='%.1f'/>\n", only_corners ? "" : "z", color,
            point.width * sheet->scale);
}

static void put_words(FILE *file, float x, float y, int size, const char *anchor, const char *text) {
    fprintf(file,
            "<text x='%.1f' y='%.1f' font-size='%d' text-anchor='%s' fill='#e8ebf0' stroke='#1b1f27' stroke-width='4'"
            " paint-order='stroke'>",
            x, y, size, anchor);
    put_svg_text(file, text);
    fputs("</text>\n", file);
}

static void put_signs(const track_sheet_t *sheet, const arena_t *arena) {
    arena_sign_t sign;
    for (uint32_t i = 0, lines = 0; arena_get_sign(arena, i, &sign); i++) {
        float x = sheet_x(sheet, sign.position), y = sheet_y(sheet, sign.position), radius = sign.radius * sheet->scale;
        if (radius > 0) {
            fprintf(sheet->file,
                    "<circle class='sign' cx='%.1f' cy='%.1f' r='%.1f' fill='none' stroke='#f59e0b' stroke-width='3'/>",
                    x, y, radius);
            put_words(sheet->file, x, y - radius - 8, 14, "middle", sign.text);
        } else {
            put_words(sheet->file, SIDE - MARGIN, (float)(++lines + 1) * LINE_HEIGHT, 14, "end", sign.text);
        }
    }
}

static void put_racers(const track_sheet_t *sheet, const arena_t *arena, const char *role, const char *color) {
    arena_body_t body;
    for (uint32_t i = 0; arena_get_body(arena, i, &body); i++) {
        if (strcmp(body.role, role) != 0) continue;
        fprintf(sheet->file, "<circle class='%s' cx='%.1f' cy='%.1f' r='5' fill='%s' stroke='#fff'/>\n", role,
                sheet_x(sheet, body.position), sheet_y(sheet, body.position), color);
    }
}

bool write_track_picture(const char *path, const arena_t *arena, const char *title) {
    draft_t draft;
    FILE *file = open_draft(&draft);
    track_sheet_t sheet = fit_track(file, arena);
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d'"
            " font-family='sans-serif' stroke-linejoin='round'>\n"
            "<rect width='100%%' height='100%%' fill='#1b1f27'/>\n",
            SIDE, sheet.height, SIDE, sheet.height);
    put_words(file, MARGIN, 2 * LINE_HEIGHT, 22, "start", title);
    put_words(file, MARGIN, HEADER - 4, 14, "start", "Players are red and riders blue. Corners are darker.");
    put_road(&sheet, arena, false, "#d9d3c0");
    put_road(&sheet, arena, true, "#a39a80");
    put_signs(&sheet, arena);
    put_racers(&sheet, arena, "rider", "#1479ff");
    put_racers(&sheet, arena, "player", "#e5322d");
    fputs("</svg>\n", file);
    return write_draft(&draft, path);
}
