// Plays the matches of a sweep, each on one thread and many at a time.
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "base/status.h"
#include "progress.h"
#include "sweep.h"

typedef struct players_t {
    sweep_t *sweep;
    pthread_mutex_t lock; // of the fields below, and of the cells' traces
    progress_t progress;
    // The lowest run that has failed, or NONE. Those below it are still played, so any thread count names the same one.
    uint32_t failed;
    wits_error error;
} players_t;

static void note_sites(cell_t *cell, const arena_t *arena) {
    for (wits_mark site; arena_get_site(arena, cell->site_count, &site);) {
        cell->sites = must_resize(cell->sites, cell->site_count + 1, sizeof site);
        cell->sites[cell->site_count++] = site;
    }
}

static wits_status play_run(const sweep_t *sweep, uint32_t run, arena_report_t *report, tracker_t *tracker,
                            wits_error *error) {
    result_t *result = &sweep->results[run];
    cell_t *cell = &sweep->cells[cell_of_run(sweep, run)];
    arena_desc_t desc = {.scenario = cell->stage.scenario, .map = cell->map, .seed = seed_of_run(sweep, run)};
    desc.world_flags = world_flags_of(&sweep->play);
    arena_t *arena;
    wits_status status = arena_create(&desc, &arena, error);
    if (status) return status;
    if (cell->floor) {
        start_tracking(tracker, cell->floor, arena, desc.seed);
        find_team_centers(arena, result->starts);
        if (desc.seed == sweep->first_seed) note_sites(cell, arena);
    }
    for (uint64_t step = 0; !status && step < sweep->play.steps && arena_outcome(arena) == ARENA_PLAYING; step++) {
        status = arena_step(arena, error);
        if (cell->floor) track_bodies(tracker, arena);
    }
    if (!status) {
        status = wits_world_hash(arena_world(arena), &result->hash);
        if (status) wits_describe(error, "%s", wits_world_error(arena_world(arena)));
    }
    arena_report(arena, report);
    arena_destroy(arena);
    return status;
}

static void note_result(result_t *result, const arena_report_t *report) {
    result->steps = report->steps;
    result->winner = NO_WINNER;
    for (uint32_t team = 0; report->winner && team < report->team_count; team++) {
        if (!strcmp(report->winner, report->teams[team].name)) result->winner = team;
    }
    for (uint32_t i = 0; i < report->metric_count; i++) result->metrics[i] = report->metrics[i].value;
}

static void play_one(void *context, uint32_t run, uint32_t worker) {
    (void)worker;
    players_t *players = context;
    pthread_mutex_lock(&players->lock);
    bool wanted = run < players->failed;
    pthread_mutex_unlock(&players->lock);
    if (!wanted) return;

    arena_report_t report;
    tracker_t tracker = {0};
    wits_error error;
    wits_status status = play_run(players->sweep, run, &report, &tracker, &error);
    if (!status) note_result(&players->sweep->results[run], &report);
    if (!status && run == 0) players->sweep->names = report;

    pthread_mutex_lock(&players->lock);
    if (status && run < players->failed) {
        players->failed = run;
        players->error = error;
    }
    const cell_t *cell = &players->sweep->cells[cell_of_run(players->sweep, run)];
    for (uint32_t i = 0; tracker.traces && i < cell->floor->tile_count; i++)
        add_trace(&cell->traces[i], &tracker.traces[i]);
    advance_progress(&players->progress);
    pthread_mutex_unlock(&players->lock);
    free_tracker(&tracker);
}

bool play_sweep(sweep_t *sweep, uint32_t threads) {
    wits_pool *pool;
    wits_status failure = wits_pool_create(threads, NULL, &pool);
    if (failure) return !complain("cannot start %u threads: %s", threads, wits_status_text(failure));
    players_t players = {sweep, PTHREAD_MUTEX_INITIALIZER, begin_progress(sweep->run_count), .failed = NONE};
    wits_parallel_for(wits_pool_jobs(pool), threads, sweep->run_count, play_one, &players);
    end_progress(&players.progress);
    pthread_mutex_destroy(&players.lock);
    wits_pool_destroy(pool);
    if (players.failed == NONE) return true;

    char *cell = describe_cell(&sweep->grid, cell_of_run(sweep, players.failed));
    complain("seed %" PRIu64 "%s%s: %s", seed_of_run(sweep, players.failed), *cell ? " with " : "", cell,
             players.error.message);
    free(cell);
    return false;
}
