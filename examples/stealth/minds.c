// The whole of the game's dealings with Wits: facts in, requests out, results back; reloads, saves and the recording.
#include "minds.h"

#include <stdlib.h>
#include <string.h>
#include <wits/record.h>
#include <wits/save.h>
#include <wits/sense.h>
#include <wits/wits.h>

// The guards come first, and then the thief. A body's entity is its index plus one, as 0 is `none`.
enum { THIEF = GUARDS, BODIES };

// What the game needs of the source. Actions are listed with the types of their arguments.
enum { GUARD, PLAYER, POSITION, FACING, BEAT, HEARING, RANGE, CONE, WALK, FACE, FIND_PLACE, SEIZE, SAY, NAMES };
static const struct {
    const char *name;
    wits_kind kind;
    uint32_t argument_count;
    wits_type arguments[2];
} needs[NAMES] = {
    [GUARD] = {"guard", .kind = WITS_KIND_CHARACTER},
    [PLAYER] = {"thief", .kind = WITS_KIND_CHARACTER},
    [POSITION] = {"position", .kind = WITS_KIND_FACT},
    [FACING] = {"facing", .kind = WITS_KIND_FACT},
    [BEAT] = {"posts", .kind = WITS_KIND_FACT},
    [HEARING] = {"hearing", .kind = WITS_KIND_SENSE},
    [RANGE] = {"sight.range", .kind = WITS_KIND_PARAMETER},
    [CONE] = {"sight.cone", .kind = WITS_KIND_PARAMETER},
    [WALK] = {"walk", WITS_KIND_ACTION, 2, {WITS_TYPE_VEC3, WITS_TYPE_FLOAT}},
    [FACE] = {"face", WITS_KIND_ACTION, 1, {WITS_TYPE_VEC3}},
    [FIND_PLACE] = {"find_place", WITS_KIND_ACTION, 2, {WITS_TYPE_VEC3, WITS_TYPE_FLOAT}},
    [SEIZE] = {"seize", .kind = WITS_KIND_ACTION},
    [SAY] = {"say", WITS_KIND_ACTION, 1, {WITS_TYPE_TEXT}},
};

struct minds {
    game_t *game;
    wits_program *program;
    wits_world *world;
    wits_id ids[NAMES];
    wits_agent agents[BODIES];
    wits_ticket tickets[GUARDS]; // of each guard's errand
};

// The game is flat, and in Wits y is up.
static wits_vec3 to_wits(point_t at) {
    return (wits_vec3){at.x, 0, at.y};
}

static point_t from_wits(wits_vec3 at) {
    return (point_t){at.x, at.z};
}

static bool check(const minds_t *minds, wits_status status) {
    if (status) fprintf(stderr, "%s\n", wits_world_error(minds->world));
    return !status;
}

// ---- Each step

static void write_facts(minds_t *minds) {
    const game_t *game = minds->game;
    wits_vec3 positions[BODIES] = {[THIEF] = to_wits(game->thief)}, facings[GUARDS];
    for (int i = 0; i < GUARDS; i++) {
        positions[i] = to_wits(game->guards[i].at);
        facings[i] = to_wits(ahead((point_t){0, 0}, game->guards[i].angle, 1));
    }
    check(minds, wits_set_vectors(minds->world, minds->ids[POSITION], minds->agents, positions, BODIES));
    check(minds, wits_set_vectors(minds->world, minds->ids[FACING], minds->agents, facings, GUARDS));
    if (game->noise == 0) return;
    wits_percept footstep = {.size = sizeof footstep,
                             .sense = minds->ids[HEARING],
                             .source = minds->agents[THIEF],
                             .position = positions[THIEF],
                             .reach = game->noise,
                             .strength = 0.6f}; // one could be anything, but two are somebody
    check(minds, wits_emit_percept(minds->world, &footstep));
}

static void finish_errands(minds_t *minds) {
    for (int i = 0; i < GUARDS; i++) {
        guard_t *guard = &minds->game->guards[i];
        if (guard->errand != DONE && guard->errand != STUCK) continue;
        wits_finish(minds->world, minds->tickets[i], guard->errand == DONE ? WITS_SUCCESS : WITS_FAILURE);
        guard->errand = IDLE;
    }
}

static void start_action(minds_t *minds, int index, const wits_request *request) {
    guard_t *guard = &minds->game->guards[index];
    const wits_value *arguments = request->arguments;
    wits_id action = request->action;
    point_t place;
    if (action == minds->ids[WALK] || action == minds->ids[FACE]) {
        // A body runs one errand at a time, so any other has failed. A ticket that has already ended is ignored.
        wits_finish(minds->world, minds->tickets[index], WITS_FAILURE);
        minds->tickets[index] = request->ticket;
        guard->errand = action == minds->ids[WALK] ? WALKING : TURNING;
        guard->goal = from_wits(arguments[0].vector);
        if (guard->errand == WALKING) guard->speed = arguments[1].number;
    } else if (action == minds->ids[FIND_PLACE]) {
        if (game_find_place(minds->game, from_wits(arguments[0].vector), arguments[1].number, &place))
            wits_finish_with(minds->world, request->ticket, &(wits_value){WITS_TYPE_VEC3, .vector = to_wits(place)});
        else
            wits_finish(minds->world, request->ticket, WITS_FAILURE);
    } else if (action == minds->ids[SEIZE]) {
        game_seize(minds->game, guard);
    } else if (action == minds->ids[SAY]) {
        printf("guard%d: %s\n", index + 1, arguments[0].text);
    } else {
        wits_finish(minds->world, request->ticket, WITS_FAILURE); // an edit has declared one that the game lacks
    }
}

static void read_requests(minds_t *minds) {
    wits_request request;
    while (wits_read_requests(minds->world, &request, sizeof request, 1)) {
        if (request.entity - 1 >= GUARDS) continue; // the thief obeys only the keys
        int index = (int)request.entity - 1;
        switch (request.kind) {
        case WITS_REQUEST_START:
        case WITS_REQUEST_INSTANT:
        case WITS_REQUEST_RESUME: start_action(minds, index, &request); break;
        case WITS_REQUEST_CANCEL:
            if (request.ticket == minds->tickets[index]) minds->game->guards[index].errand = IDLE;
            break;
        default: break;
        }
    }
}

void minds_step(minds_t *minds) {
    write_facts(minds);
    finish_errands(minds);
    check(minds, wits_step(minds->world, WITS_SECOND / STEPS_PER_SECOND));
    read_requests(minds);
}

// Wits decides who might see whom, and asks the game only whether a wall is in the way.
static uint32_t is_blocked(void *context, const wits_ray *ray) {
    (void)context;
    point_t from = from_wits(ray->from), to = from_wits(ray->to);
    float length = distance(from, to);
    return level_cast(from, bearing(from, to), length) < length;
}

// ---- Compiling and reloading

// An edit may be good Wits and still be no use to this game, like the empty file that an editor leaves for a moment.
static bool meets_needs(const wits_program *program, const char *file) {
    for (int i = 0; i < NAMES; i++) {
        wits_info info = {.size = sizeof info};
        bool fits = !wits_inspect(program, wits_find(program, needs[i].kind, needs[i].name), &info) &&
                    info.argument_count == needs[i].argument_count;
        for (uint32_t a = 0; fits && a < info.argument_count; a++)
            fits = info.argument_types[a] == needs[i].arguments[a];
        if (fits) continue;
        fprintf(stderr, "%s: the game needs '%s', declared as in the table in minds.c\n", file, needs[i].name);
        return false;
    }
    return true;
}

static wits_program *compile(const char *file, const char *text, size_t length, const wits_program *previous) {
    wits_source source = {file, text, length};
    wits_program_desc desc = {.size = sizeof desc, .source_count = 1, .sources = &source, .previous = previous};
    wits_program *program = NULL;
    wits_diagnostics *diagnostics;
    wits_status status = wits_compile(&desc, &program, &diagnostics);
    fputs(diagnostics ? wits_diagnostics_text(diagnostics) : wits_status_text(status), stderr);
    wits_diagnostics_destroy(diagnostics);
    if (!status && meets_needs(program, file)) return program;
    wits_program_destroy(program);
    return NULL;
}

bool minds_reload(minds_t *minds, const char *file, const char *source, size_t length) {
    wits_program *program = compile(file, source, length, minds->program); // so that `ids` still hold
    if (!program || !check(minds, wits_reload(minds->world, program))) {
        wits_program_destroy(program);
        return false;
    }
    fputs(wits_load_report(minds->world), stdout);
    read_requests(minds); // the cancels of whatever the edit halted
    wits_program_destroy(minds->program);
    minds->program = program;
    return true;
}

// ---- Beginning and ending

static int32_t write_recording(void *file, const void *bytes, uint64_t count) {
    return fwrite(bytes, 1, count, file) != count || fflush(file); // flushed, so that it can be read during the game
}

minds_t *minds_create(game_t *game, const char *file, const char *source, size_t length, FILE *recording) {
    minds_t *minds = calloc(1, sizeof *minds);
    if (!minds) return NULL;
    minds->game = game;
    minds->program = compile(file, source, length, NULL);
    wits_world_desc desc = {.size = sizeof desc, .program = minds->program};
    if (!minds->program || wits_world_create(&desc, &minds->world, NULL)) {
        minds_destroy(minds);
        return NULL;
    }
    for (int i = 0; i < NAMES; i++) minds->ids[i] = wits_find(minds->program, needs[i].kind, needs[i].name);
    wits_senses_desc senses = {.size = sizeof senses, .is_blocked = is_blocked};
    check(minds, wits_set_senses(minds->world, &senses));
    wits_recorder_desc recorder = {.size = sizeof recorder, .context = recording, .write = write_recording};
    if (recording) check(minds, wits_record_start(minds->world, &recorder));
    minds_restart(minds);
    return minds;
}

void minds_restart(minds_t *minds) {
    for (int i = 0; i < BODIES; i++) {
        if (minds->agents[i]) wits_despawn(minds->world, minds->agents[i]);
        wits_entity entity = (wits_entity)i + 1;
        check(minds, wits_spawn(minds->world, minds->ids[i == THIEF ? PLAYER : GUARD], &entity, &minds->agents[i], 1));
    }
    wits_set_name(minds->world, minds->agents[THIEF], "thief");
    for (int i = 0; i < GUARDS; i++) {
        char name[32];
        snprintf(name, sizeof name, "guard%d", i + 1);
        wits_set_name(minds->world, minds->agents[i], name);
        wits_value posts[POSTS], beat = {WITS_TYPE_LIST, .count = POSTS, .items = posts};
        for (int p = 0; p < POSTS; p++) posts[p] = (wits_value){WITS_TYPE_VEC3, .vector = to_wits(level_posts[i][p])};
        check(minds, wits_set(minds->world, minds->ids[BEAT], minds->agents[i], &beat));
    }
}

void minds_destroy(minds_t *minds) {
    wits_world_destroy(minds->world);
    wits_program_destroy(minds->program);
    free(minds);
}

// ---- Saves. The game's state rides in a host block, so that there is one file, with one checksum.

enum { GAME_VERSION = 1 }; // raise it when game_t changes

void *minds_save(minds_t *minds, size_t *size) {
    void *block;
    uint64_t needed;
    if (!check(minds, wits_host_block_resize(minds->world, "stealth", GAME_VERSION, sizeof(game_t), &block)))
        return NULL;
    memcpy(block, minds->game, sizeof(game_t));
    if (!check(minds, wits_save(minds->world, NULL, 0, &needed))) return NULL;
    void *bytes = malloc(*size = needed);
    if (bytes && check(minds, wits_save(minds->world, bytes, needed, &needed))) return bytes;
    free(bytes);
    return NULL;
}

bool minds_load(minds_t *minds, const void *bytes, size_t size) {
    // Wits refuses a damaged save by itself. The snapshot is for a sound one that is some other game's.
    wits_snapshot *before = NULL;
    void *block;
    uint64_t block_size;
    bool is_sound = check(minds, wits_snapshot_take(minds->world, &before)) &&
                    check(minds, wits_load(minds->world, bytes, size, NULL));
    bool is_ours = is_sound && !wits_host_block(minds->world, "stealth", GAME_VERSION, &block, &block_size) &&
                   block_size == sizeof(game_t);
    if (is_sound && !is_ours) {
        fputs("The save is of another game, or of another version of this one\n", stderr);
        check(minds, wits_snapshot_restore(minds->world, before));
    }
    wits_snapshot_destroy(before);
    if (!is_ours) return false;

    fputs(wits_load_report(minds->world), stdout);
    memcpy(minds->game, block, sizeof(game_t));
    for (wits_agent_info info = {.size = sizeof info}; !wits_next_agent(minds->world, info.agent, &info);)
        if (info.entity - 1 < BODIES) minds->agents[info.entity - 1] = info.agent;
    for (int i = 0; i < GUARDS; i++) {
        minds->game->guards[i].errand = IDLE;
        minds->tickets[i] = 0;
    }
    read_requests(minds); // each errand that still stands comes back as a resume
    return true;
}

// ---- Looking in

outlook_t minds_outlook(minds_t *minds, int guard) {
    wits_value range = {0}, cone = {0};
    wits_get(minds->world, minds->ids[RANGE], minds->agents[guard], &range);
    wits_get(minds->world, minds->ids[CONE], minds->agents[guard], &cone);
    wits_prop props[BODIES], thief = {0};
    uint32_t count = 0;
    wits_get_props(minds->world, minds->agents[guard], props, sizeof *props, BODIES, &count);
    for (uint32_t i = 0; i < count && i < BODIES; i++)
        if (props[i].entity == THIEF + 1) thief = props[i];
    return (outlook_t){range.number,   cone.number,      thief.awareness,
                       thief.is_known, thief.is_visible, from_wits(thief.position)};
}

unsigned long minds_last_step(const minds_t *minds) {
    wits_stats stats = {.size = sizeof stats};
    wits_world_stats(minds->world, &stats);
    return (unsigned long)stats.steps;
}
