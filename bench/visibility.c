// `wits-bench visibility`: what the visibility table costs on each level, and how well it agrees with true rays.
#include <stdio.h>
#include <stdlib.h>

#include "nav/point.h"
#include "nav_levels.h"
#include "space/visibility/visibility.h"

enum { POINTS = 4000, PAIRS = 100000, RANGE = 40 };

typedef struct tally_t {
    uint32_t asked, answered, agreed;
} tally_t;

static double random_fraction(uint64_t *random) {
    return (double)(wits_random(random) >> 11) / 0x1p53;
}

// Evenly by area, on every storey and island: a random spot of the plane gives a point for each polygon over it.
static void scatter_points(const wits_navmesh *mesh, uint64_t *random, wits_vec3 *points) {
    for (uint32_t count = 0; count < POINTS;) {
        double x = random_fraction(random) * mesh->layout.width, z = random_fraction(random) * mesh->layout.depth;
        for (uint32_t rank = 0; rank < mesh->shown_count && count < POINTS; rank++) {
            spot_t spot = {{x, z}, wits_nav_polygon_at(mesh, rank)};
            if (flat_distance_squared(wits_nav_closest_in_polygon(mesh, spot.polygon, spot.at), spot.at) == 0)
                points[count++] = wits_nav_write_point(mesh, spot).position;
        }
    }
}

static double percent(uint32_t part, uint32_t whole) {
    return 100.0 * part / MAX(whole, 1);
}

static void compare(const wits_navmesh *navmesh, const visibility_t *table) {
    uint64_t random = 1;
    wits_vec3 points[POINTS];
    scatter_points(navmesh, &random, points);
    tally_t clear = {0}, blocked = {0};
    for (uint32_t pair = 0; pair < PAIRS;) {
        wits_vec3 from = points[wits_random(&random) % POINTS], to = points[wits_random(&random) % POINTS];
        if (vec3_length(vec3_subtract(from, to)) > RANGE) continue;
        float eye = table->heights[POSTURE_STANDING], height = table->heights[pair++ % POSTURE_COUNT];
        view_t view = wits_view_from(table, from, eye, height);
        sight_verdict_t verdict = look_up(&view, wits_patch_at(table, to));
        from.y += eye;
        to.y += height;
        bool is_blocked = wits_nav_raycast(navmesh, &from, &to, NULL) == WITS_OK;
        tally_t *tally = is_blocked ? &blocked : &clear;
        tally->asked++;
        tally->answered += verdict != SIGHT_UNSURE;
        tally->agreed += verdict == (is_blocked ? SIGHT_BLOCKED : SIGHT_CLEAR);
    }
    printf(" %8.1f %8.2f |", percent(clear.answered + blocked.answered, PAIRS),
           percent(clear.agreed + blocked.agreed, clear.answered + blocked.answered));
    printf(" %6.1f %8.1f %8.2f | %8.1f %8.2f\n", percent(clear.asked, PAIRS), percent(clear.answered, clear.asked),
           percent(clear.agreed, clear.answered), percent(blocked.answered, blocked.asked),
           percent(blocked.agreed, blocked.answered));
}

static void measure(const char *name, const wits_navmesh *navmesh) {
    jmp_buf escape;
    if (setjmp(escape)) exit(complain("out of memory"));
    bump_t keep = {.allocator = &counting_allocator, .escape = &escape}, scratch = keep;
    clocks_t began = read_clocks();
    visibility_t table = wits_build_visibility(navmesh, &(visibility_settings_t){0}, &keep, &scratch);
    printf("%-12s %7u %6.0f %6.2f |", name, table.patch_count, (read_clocks().cpu - began.cpu) / 1e6,
           (double)wits_visibility_bytes(&table) / 1e6);
    compare(navmesh, &table);
    wits_bump_free(&keep);
    wits_bump_free(&scratch);
}

int visibility_bench(int count, char **words) {
    if (count && words[0][0] == '-') return EXIT_USAGE;
    sources_t sources = {0};
    bool is_read = read_sources(&sources, count, words);
    if (is_read) {
        printf("%-34s | %-17s | %-24s | %s\n", "", "all pairs, %", "truly clear, %", "truly blocked, %");
        printf(
            "level        patches     ms     MB | answered   agreed | of all answered   agreed | answered   agreed\n");
    }
    for (uint32_t i = 0; is_read && i < sources.count; i++) {
        wits_navmesh *navmesh = must_bake(&sources.items[i].geometry, NULL, NULL);
        measure(sources.items[i].name, navmesh);
        wits_nav_destroy(navmesh);
    }
    free_sources(&sources);
    return is_read ? EXIT_OK : EXIT_BAD_INPUT;
}
