// Finding, in each step's frame, the agents that started a statement with a breakpoint.
#include "breakpoints.h"

#include <stdio.h>

#include "base/status.h"
#include "trace/history.h"

// ---- From paths to statements

static uint32_t find_path(const breakpoints_t *points, const char *path) {
    for (uint32_t i = 0; i < points->count; i++) {
        if (!strcmp(points->paths[i], path)) return i;
    }
    return NONE;
}

static bool read_program(breakpoints_t *points, reader_t frame) {
    jmp_buf escape;
    points->bump.escape = &escape;
    if (setjmp(escape)) return false;
    frame_kind_t kind;
    reader_t payload;
    if (!wits_read_frame(&frame, &kind, &payload) || !wits_read_program(payload, &points->bump, &points->program))
        return false;
    points->bits = BUMP_NEW(&points->bump, uint32_t, points->program.statement_count);
    return true;
}

// Returns the breakpoints that the latest program has a statement for: all, if there is no telling yet.
static uint32_t mark_statements(breakpoints_t *points, const backlog_t *backlog) {
    wits_bump_free(&points->bump);
    points->bump.allocator = backlog->allocator;
    points->bits = NULL;
    if (!points->count || !read_program(points, wits_latest_piece(backlog, FRAME_PROGRAM))) return UINT32_MAX;
    uint32_t found = 0;
    buffer_t path = {.allocator = backlog->allocator};
    for (uint32_t i = 0; i < points->program.statement_count; i++) {
        path.bytes.count = 0;
        wits_print_path(&path, &points->program, i);
        const char *text = wits_buffer_text(&path);
        uint32_t point = text ? find_path(points, text) : NONE;
        if (point != NONE) found |= points->bits[i] = 1u << point;
    }
    free_buffer(&path);
    return found;
}

// ---- Following the agents

// Returns the breakpoints that the decision started. A statement that starts and succeeds at once has only its success
// recorded. One that fails at once was merely tried, as a priority tries its alternatives in tick after tick.
static uint32_t follow_decision(const breakpoints_t *points, tracked_t *agent, reader_t shape) {
    uint32_t started = 0, seen = 0;
    for (entry_t entry; wits_read_entry(&shape, &points->program, &entry);) {
        uint32_t bit = points->bits[entry.statement];
        if (!bit || entry.mark == MARK_NOTE) continue;
        if (entry.mark == MARK_STARTED || (entry.mark == MARK_SUCCEEDED && !(agent->running & bit))) started |= bit;
        agent->running = entry.mark <= MARK_CONTINUED ? agent->running | bit : agent->running & ~bit;
        seen |= bit;
    }
    agent->running &= seen;
    return started;
}

static tracked_t *track(breakpoints_t *points, uint32_t index) {
    while (points->agents.count <= index) {
        if (!ARRAY_PUSH(points->bump.allocator, points->agents, (tracked_t){0})) return NULL;
    }
    return &points->agents.items[index];
}

static void describe_hit(const breakpoints_t *points, const uint8_t *run, uint32_t index, uint32_t point, hit_t *hit) {
    const tracked_t *agent = &points->agents.items[index];
    memcpy(hit->node, points->paths[point], sizeof hit->node);
    if (agent->name.size)
        snprintf(hit->agent, sizeof hit->agent, "%.*s", (int)agent->name.size, (const char *)run + agent->name.at);
    else
        snprintf(hit->agent, sizeof hit->agent, "%s#%u", points->program.names[agent->character - 1].name, index);
}

// Reads from `run.at` to the end, and describes the first hit.
static bool follow_steps(breakpoints_t *points, reader_t run, hit_t *hit) {
    bool found = false;
    frame_kind_t kind;
    told_step_t step;
    for (reader_t payload; wits_read_frame(&run, &kind, &payload) && wits_read_step(payload, &step);) {
        for (event_t event; wits_read_event(&step.events, &points->program, &event);) {
            tracked_t *agent = track(points, event.agent);
            if (!agent) return found;
            slice_t first = {event.first.size ? (size_t)(event.first.bytes - run.bytes) : 0, event.first.size};
            if (event.kind == EVENT_SPAWN) // a key step spawns everyone again, and they go on with what they were doing
                *agent = (tracked_t){event.generation, event.id,
                                     .running = agent->generation == event.generation ? agent->running : 0};
            if (event.kind == EVENT_NAME) agent->name = first;
            if (event.kind != EVENT_DECISION || !agent->character) continue;
            if (first.size) agent->shape = first;
            reader_t shape = {run.bytes + agent->shape.at, agent->shape.size, 0, false};
            uint32_t started = follow_decision(points, agent, shape);
            if (started && !found) describe_hit(points, run.bytes, event.agent, lowest_bit(started), hit);
            found |= started != 0;
        }
    }
    return found;
}

bool wits_check_breakpoints(breakpoints_t *points, const backlog_t *backlog, const piece_t *piece, size_t size,
                            hit_t *hit) {
    if (!points->count) return false;
    if (piece->kind == FRAME_PROGRAM) mark_statements(points, backlog);
    if (piece->kind != FRAME_STEP || !points->bits) return false;
    size_t end = piece->buffer.bytes.count;
    return follow_steps(points, (reader_t){piece->buffer.bytes.items, end, end - size, false}, hit);
}

// ---- Setting them

wits_status wits_set_breakpoint(breakpoints_t *points, const backlog_t *backlog, const char *path, bool on,
                                wits_error *error) {
    uint32_t point = find_path(points, path);
    if (on == (point != NONE)) return WITS_OK;
    if (on && points->count >= MAX_BREAKPOINTS)
        return FAIL(error, WITS_ERROR_LIMIT, "There can be at most %d breakpoints.", MAX_BREAKPOINTS);
    if (on) point = points->count++;
    if (on)
        snprintf(points->paths[point], MAX_NAME_BYTES, "%s", path);
    else
        memmove(points->paths + point, points->paths + point + 1, (--points->count - point) * sizeof *points->paths);
    uint32_t found = mark_statements(points, backlog);
    bool is_unknown = on && !(found >> point & 1);
    points->count -= is_unknown;
    // A decision may say only that it is like the agent's last, so catch up from the last key step.
    points->agents.count = 0;
    hit_t past;
    if (points->bits) follow_steps(points, wits_latest_piece(backlog, FRAME_STEP), &past);
    return is_unknown ? FAIL(error, WITS_ERROR_NOT_FOUND, "Cannot break on %.400s: there is no such statement.", path)
                      : WITS_OK;
}

void wits_free_breakpoints(breakpoints_t *points, const wits_allocator *allocator) {
    wits_bump_free(&points->bump);
    ARRAY_FREE(allocator, points->agents);
}
