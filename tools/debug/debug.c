// The debugger's public functions, and all of it that runs on the game's thread: pausing, stepping, edits and the pad.
#include "wits/debug.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/status.h"
#include "base/unicode.h"
#include "breakpoints.h"
#include "server.h"

// The message travels in a header, of which browsers take 256 KiB in all.
enum { MAX_MESSAGE_BYTES = 4096, MAX_PLAYER_BYTES = 1024, MAX_EDITS = 64, USUAL_BACKLOG = 32 << 20 };

// The ring is there for its key steps, a few in this time, at which the backlog can be cut.
#define USUAL_KEEP (20 * WITS_SECOND)

struct wits_debug {
    wits_world *world;
    wits_allocator allocator;
    wits_recorder_desc host;
    bool host_gave_up;
    backlog_t backlog;
    server_t *server;
    breakpoints_t breakpoints;
    bool paused, owes_step, was_hit;
    hit_t hit;
    ARRAY(command_t) edits; // that no step has seen yet
    char message[MAX_MESSAGE_BYTES];
    bool takes_pad;
    char buttons[MAX_PLAYER_BYTES], display[MAX_PLAYER_BYTES];
};

// ---- The state that the page is told

// JSON must be UTF-8, which a file's name or a text that was cut need not be. The text is at most a message long.
static json_t *json_of(const char *text) {
    char valid[MAX_MESSAGE_BYTES];
    size_t length = strlen(text);
    memcpy(valid, text, length + 1);
    for (uint32_t at = 0, size, character; at < length; at += size) {
        size = wits_utf8_decode(text + at, length - at, &character);
        if (character == BAD_CHARACTER) memset(valid + at, '?', size);
    }
    return json_stringn(valid, length);
}

// The caller frees it. Null if memory runs out.
static char *describe_state(const wits_debug *debug) {
    json_t *paths = json_array();
    for (uint32_t i = 0; i < debug->breakpoints.count; i++)
        json_array_append_new(paths, json_of(debug->breakpoints.paths[i]));
    json_t *cause = debug->was_hit
                        ? json_pack("{so so}", "agent", json_of(debug->hit.agent), "node", json_of(debug->hit.node))
                        : json_null();
    json_t *state = json_pack("{sb so so so}", "paused", debug->paused, "breakpoints", paths, "stopped_by", cause,
                              "message", json_of(debug->message));
    if (debug->takes_pad)
        json_object_set_new(
            state, "pad", json_pack("{so so}", "buttons", json_of(debug->buttons), "display", json_of(debug->display)));
    size_t size = json_dumpb(state, NULL, 0, JSON_COMPACT);
    char *text = size ? calloc(size + 1, 1) : NULL;
    if (text) json_dumpb(state, text, size, JSON_COMPACT);
    json_decref(state);
    return text;
}

static void publish(wits_debug *debug) {
    char *state = describe_state(debug);
    wits_publish_state(debug->server, state);
    free(state);
}

void wits_debug_show(wits_debug *debug, const char *message) {
    static const char cut[] = "\n...";
    if (!debug) return;
    if (snprintf(debug->message, sizeof debug->message, "%s", message ? message : "") >= MAX_MESSAGE_BYTES)
        memcpy(debug->message + sizeof debug->message - sizeof cut, cut, sizeof cut);
    publish(debug);
}

// ---- A person at the page

void wits_debug_show_player(wits_debug *debug, const char *display) {
    if (!display) display = "";
    if (!debug || !strncmp(debug->display, display, sizeof debug->display - 1)) return;
    snprintf(debug->display, sizeof debug->display, "%s", display);
    publish(debug);
}

wits_status wits_debug_read_pad(wits_debug *debug, wits_debug_pad *pad) {
    wits_debug_pad read = debug && debug->takes_pad ? wits_take_pad(debug->server) : (wits_debug_pad){0};
    return wits_write_descriptor(pad, &read, sizeof read);
}

// ---- The recorder's stream

static int32_t take_bytes(void *context, const void *bytes, uint64_t count) {
    wits_debug *debug = context;
    // A full disk ends the host's file, but not the page's view.
    if (debug->host.write && !debug->host_gave_up)
        debug->host_gave_up = debug->host.write(debug->host.context, bytes, count) != 0;
    const piece_t *piece = wits_extend_backlog(&debug->backlog, bytes, (size_t)count);
    if (!piece) return 1;
    if (piece->kind == FRAME_STEP) debug->edits.count = 0;
    if (wits_check_breakpoints(&debug->breakpoints, &debug->backlog, piece, (size_t)count, &debug->hit)) {
        debug->paused = debug->was_hit = true;
        publish(debug);
    }
    return 0;
}

static uint64_t read_host_clock(void *context) {
    const wits_debug *debug = context;
    return debug->host.clock(debug->host.context);
}

// ---- Commands

// It is made at once, to say whether it can be, and kept to be made again after the game's own writes.
static void begin_edit(wits_debug *debug, const command_t *edit) {
    uint32_t at = 0;
    for (const command_t *edits = debug->edits.items; at < debug->edits.count; at++) {
        if (edits[at].agent == edit->agent && !strcmp(edits[at].name, edit->name)) break;
    }
    wits_error message = {"Too many edits are waiting; step first."};
    if (at < MAX_EDITS && ARRAY_RESERVE(&debug->allocator, debug->edits, at + 1) &&
        wits_apply_edit(debug->world, edit, &message)) {
        debug->edits.items[at] = *edit;
        debug->edits.count = MAX(debug->edits.count, at + 1);
    }
    wits_debug_show(debug, message.message);
}

static void obey(wits_debug *debug, const command_t *command) {
    wits_error error;
    switch (command->kind) {
    case DO_PAUSE: debug->paused = true; break;
    case DO_RESUME: debug->paused = debug->was_hit = false; break;
    case DO_STEP:
        debug->paused = debug->owes_step = true;
        debug->was_hit = false;
        break;
    case DO_BREAK:
        if (wits_set_breakpoint(&debug->breakpoints, &debug->backlog, command->name, command->on, &error))
            wits_debug_show(debug, error.message);
        break;
    case DO_SET: begin_edit(debug, command); break;
    case DO_PAD: break; // the server keeps it apart
    }
    publish(debug);
}

void wits_debug_apply_edits(wits_debug *debug) {
    for (uint32_t i = 0; debug && i < debug->edits.count; i++) {
        wits_error message; // a reload or a death may have come between
        if (!wits_apply_edit(debug->world, &debug->edits.items[i], &message)) wits_debug_show(debug, message.message);
    }
}

uint32_t wits_debug_update(wits_debug *debug) {
    if (!debug) return 1;
    // What was sent after a step waits for that step. The count keeps a flood of commands from holding the frame.
    command_t command;
    for (uint32_t i = 0; i < MAX_COMMANDS && !debug->owes_step && wits_take_command(debug->server, &command); i++)
        obey(debug, &command);
    if (debug->paused && !debug->owes_step) return 0;
    debug->owes_step = false;
    wits_debug_apply_edits(debug);
    return 1;
}

// ---- Beginning and ending

static void destroy(wits_debug *debug) {
    wits_stop_server(debug->server);
    wits_free_breakpoints(&debug->breakpoints, &debug->allocator);
    wits_destroy_backlog(&debug->backlog);
    ARRAY_FREE(&debug->allocator, debug->edits);
    free(debug);
}

// The server comes first, so that a port that is taken leaves the host's stream unwritten.
static wits_status begin(wits_debug *debug, const wits_debug_desc *desc, wits_error *error) {
    wits_status status =
        wits_read_descriptor(&debug->host, sizeof debug->host, desc->recorder, "wits_recorder_desc", error);
    if (status) return status;
    debug->paused = debug->owes_step = desc->flags & WITS_DEBUG_PAUSED;
    debug->takes_pad = desc->buttons != NULL;
    if (desc->buttons && snprintf(debug->buttons, sizeof debug->buttons, "%s", desc->buttons) >= MAX_PLAYER_BYTES)
        return FAIL(error, WITS_ERROR_LIMIT, "the buttons may have %d bytes", MAX_PLAYER_BYTES - 1);
    char *state = describe_state(debug);
    status = wits_start_server(desc->port, &debug->backlog, state, &debug->server, error);
    free(state);
    if (status) return status;
    wits_recorder_desc recorder = debug->host;
    recorder.size = sizeof recorder;
    recorder.context = debug;
    recorder.write = take_bytes;
    if (recorder.clock) recorder.clock = read_host_clock;
    if (!recorder.keep) recorder.keep = USUAL_KEEP;
    status = wits_record_start(debug->world, &recorder);
    return status ? FAIL(error, status, "%s", wits_world_error(debug->world)) : WITS_OK;
}

wits_status wits_debug_start(wits_world *world, const wits_debug_desc *theirs, wits_debug **out, wits_error *error) {
    if (out) *out = NULL;
    if (!world || !out) return FAIL(error, WITS_ERROR_ARGUMENT, "the world or the result is null");
    wits_debug_desc desc;
    wits_status status = wits_read_descriptor(&desc, sizeof desc, theirs, "wits_debug_desc", error);
    if (status) return status;
    if (desc.port > UINT16_MAX || desc.flags & ~(uint32_t)WITS_DEBUG_PAUSED)
        return FAIL(error, WITS_ERROR_ARGUMENT, "a debugger needs a port below 65536, and only known flags");
    wits_debug *debug = calloc(1, sizeof *debug);
    if (!debug || wits_adopt_allocator(&debug->allocator, NULL, error) ||
        !wits_create_backlog(&debug->backlog, &debug->allocator, desc.backlog ? desc.backlog : USUAL_BACKLOG)) {
        free(debug);
        return FAIL(error, WITS_ERROR_MEMORY, "out of memory");
    }
    debug->world = world;
    status = begin(debug, &desc, error);
    if (status)
        destroy(debug);
    else
        *out = debug;
    return status;
}

wits_status wits_debug_stop(wits_debug *debug, wits_error *error) {
    if (!debug) return WITS_OK;
    wits_status status = wits_record_stop(debug->world);
    if (status == WITS_ERROR_BUSY) return FAIL(error, status, "a debugger cannot be stopped from inside a step");
    if (status)
        wits_describe(error, "%s", wits_world_error(debug->world));
    else if (debug->host_gave_up)
        status = FAIL(error, WITS_ERROR_SYSTEM, "the recording ended early, as its bytes could not be written");
    destroy(debug);
    return status;
}

const char *wits_debug_url(const wits_debug *debug) {
    return debug ? wits_server_url(debug->server) : "";
}
