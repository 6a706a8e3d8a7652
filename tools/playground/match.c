// The playground's match: playing, reloading and recording it.
#include "match.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/status.h"
#include "debug/breakpoints.h"
#include "wits/save.h"

enum { MAX_EDITS = 64, MAX_MESSAGE_BYTES = 4096, BACKLOG_BYTES = 16 << 20 };

// The ring is there for its key steps, at which the backlog can be cut.
#define KEEP (20 * WITS_SECOND)

struct playground_t {
    wits_allocator allocator;
    arena_scenario_t *scenario;
    arena_map_t *map;
    arena_t *arena;
    backlog_t backlog;
    excerpt_t excerpt;
    breakpoints_t breakpoints;
    bool was_hit;
    hit_t hit;
    command_t edits[MAX_EDITS]; // that no step has seen yet
    uint32_t edit_count;
    char message[MAX_MESSAGE_BYTES];
};

static const char *say(playground_t *match, const char *text) {
    snprintf(match->message, sizeof match->message, "%s", text);
    return match->message;
}

static bool refuse(playground_t *match, const char *cause) {
    say(match, cause);
    return false;
}

const char *playground_message(const playground_t *match) {
    return match->message;
}

// ---- Beginning and ending

playground_t *playground_create(void) {
    playground_t *match = calloc(1, sizeof *match);
    if (match && !wits_adopt_allocator(&match->allocator, NULL, NULL) &&
        wits_create_backlog(&match->backlog, &match->allocator, BACKLOG_BYTES))
        return match;
    free(match);
    return NULL;
}

void playground_destroy(playground_t *match) {
    arena_destroy(match->arena);
    arena_map_destroy(match->map);
    arena_scenario_destroy(match->scenario);
    wits_free_breakpoints(&match->breakpoints, &match->allocator);
    wits_destroy_backlog(&match->backlog);
    free(match);
}

bool playground_open(playground_t *match, const wits_program *program) {
    wits_error error;
    return !arena_scenario_create(program, &match->scenario, &error) || refuse(match, error.message);
}

const char *playground_level(const playground_t *match) {
    return arena_scenario_needs_level(match->scenario) ? arena_scenario_level(match->scenario) : NULL;
}

const char *playground_warning(const playground_t *match, uint32_t index) {
    return arena_scenario_warning(match->scenario, index);
}

static wits_status provide_terrain(arena_map_t *map, const arena_scenario_t *scenario, wits_error *error) {
    return arena_map_lacks_terrain(map, scenario) ? arena_map_add_terrain(map, NULL, 0, error) : WITS_OK;
}

static int32_t take_frame(void *context, const void *bytes, uint64_t count) {
    playground_t *match = context;
    const piece_t *piece = wits_extend_backlog(&match->backlog, bytes, (size_t)count);
    if (!piece) return 1;
    if (wits_check_breakpoints(&match->breakpoints, &match->backlog, piece, (size_t)count, &match->hit))
        match->was_hit = true;
    return 0;
}

// The arena has just written its facts over them.
static void repeat_edits(void *context) {
    playground_t *match = context;
    wits_error ignored; // each was accepted when it was made, so its agent or its name has gone since
    for (uint32_t i = 0; i < match->edit_count; i++)
        wits_apply_edit(arena_world(match->arena), &match->edits[i], &ignored);
    match->edit_count = 0;
}

bool playground_begin(playground_t *match, const wits_navmesh *navmesh, uint32_t seed) {
    wits_error error;
    if ((navmesh && arena_map_create(navmesh, &match->map, &error)) ||
        provide_terrain(match->map, match->scenario, &error) ||
        arena_create(&(arena_desc_t){match->scenario, match->map, .seed = seed}, &match->arena, &error))
        return refuse(match, error.message);
    arena_before_thinking(match->arena, repeat_edits, match);
    wits_world *world = arena_world(match->arena);
    wits_recorder_desc recorder = {sizeof recorder, .context = match, .write = take_frame, .keep = KEEP,
                                   .ground = navmesh};
    return !wits_record_start(world, &recorder) || refuse(match, wits_world_error(world));
}

// ---- Playing

bool playground_reload(playground_t *match, const wits_program *program) {
    arena_scenario_t *scenario;
    wits_error error;
    if (arena_scenario_create(program, &scenario, &error) || provide_terrain(match->map, scenario, &error) ||
        arena_reload(match->arena, scenario, &error)) {
        arena_scenario_destroy(scenario);
        return refuse(match, error.message);
    }
    arena_scenario_destroy(match->scenario);
    match->scenario = scenario;
    say(match, wits_load_report(arena_world(match->arena)));
    return true;
}

bool playground_step(playground_t *match) {
    wits_error error;
    match->was_hit = false;
    return !arena_step(match->arena, &error) || refuse(match, error.message);
}

double playground_step_seconds(const playground_t *match) {
    return (double)arena_scenario_step(match->scenario) / WITS_SECOND;
}

const char *playground_hash(playground_t *match) {
    uint64_t hash;
    if (wits_world_hash(arena_world(match->arena), &hash)) return NULL;
    snprintf(match->message, sizeof match->message, "%016" PRIx64, hash);
    return match->message;
}

const char *playground_result(playground_t *match) {
    if (arena_outcome(match->arena) == ARENA_PLAYING) return NULL;
    arena_report_t report;
    arena_report(match->arena, &report);
    const char *rest = report.winner ? " has won" : report.outcome == ARENA_TIMED_OUT ? "time is up" : "nobody has won";
    snprintf(match->message, sizeof match->message, "The match is over after %" PRIu64 " steps: %s%s.", report.steps,
             report.winner ? report.winner : "", report.team_count ? rest : "it has run its course");
    return match->message;
}

// ---- Breakpoints and edits

bool playground_set_breakpoint(playground_t *match, const char *path, bool on) {
    wits_error error;
    if (strlen(path) >= MAX_NAME_BYTES) return refuse(match, "That path is too long to break on.");
    return !wits_set_breakpoint(&match->breakpoints, &match->backlog, path, on, &error) || refuse(match, error.message);
}

const char *playground_stopped_agent(const playground_t *match) {
    return match->was_hit ? match->hit.agent : NULL;
}

const char *playground_stopped_node(const playground_t *match) {
    return match->was_hit ? match->hit.node : NULL;
}

bool playground_edit(playground_t *match, uint32_t index, uint32_t generation, const char *name, const char *typed) {
    if (match->edit_count == MAX_EDITS) return refuse(match, "Too many edits are waiting; step first.");
    if (strlen(name) >= MAX_NAME_BYTES || strlen(typed) >= MAX_TYPED_BYTES) return refuse(match, "That is too long.");
    command_t *edit = &match->edits[match->edit_count];
    *edit = (command_t){DO_SET, .agent = (uint64_t)generation << 32 | index};
    memcpy(edit->name, name, strlen(name));
    memcpy(edit->typed, typed, strlen(typed));
    wits_error message;
    bool is_made = wits_apply_edit(arena_world(match->arena), edit, &message);
    match->edit_count += is_made;
    say(match, message.message);
    return is_made;
}

// ---- The recording

uint32_t playground_open_excerpt(playground_t *match, bool wants_whole) {
    wits_open_excerpt(&match->backlog, wants_whole ? 0 : match->excerpt.next, &match->excerpt);
    return (uint32_t)match->excerpt.size;
}

bool playground_copy_excerpt(playground_t *match, void *bytes) {
    excerpt_t *excerpt = &match->excerpt;
    for (size_t done = 0, size = (size_t)excerpt->size; done < size;)
        done += wits_read_excerpt(&match->backlog, excerpt, (uint8_t *)bytes + done, size - done);
    wits_close_excerpt(&match->backlog, excerpt);
    return excerpt->is_whole;
}
