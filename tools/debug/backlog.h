// The latest part of a recording's stream: the game's thread adds to it, and the server's threads read it.
#ifndef WITS_DEBUG_BACKLOG_H
#define WITS_DEBUG_BACKLOG_H

#include <pthread.h>

#include "trace/recording.h"

enum { MAX_PIECES = 1024 };

// The opening, a program, a scene, or a run of steps from a key step on. A recording can begin at any piece, so they
// are dropped whole. One that is being sent outlives its place in the backlog.
typedef struct piece_t {
    uint32_t holders;
    frame_kind_t kind;
    uint32_t topic;  // a scene's kind of event, and zero for a program
    uint64_t offset; // in the stream
    buffer_t buffer;
} piece_t;

// The game's thread alone changes the pieces, so it may read them without the lock.
typedef struct backlog_t {
    pthread_mutex_t lock;
    const wits_allocator *allocator;
    uint64_t limit, end;
    piece_t *opening;
    piece_t *old[EVENT_KINDS]; // by topic: the last program and scenes to be dropped, which the oldest steps may need
    piece_t *pieces[MAX_PIECES];
    uint32_t count;
} backlog_t;

bool wits_create_backlog(backlog_t *backlog, const wits_allocator *allocator, uint64_t limit);
void wits_destroy_backlog(backlog_t *backlog);

// Takes what the recorder writes in one call: the opening, or one frame. Returns the piece that it is now the end of,
// or null if memory ran out.
const piece_t *wits_extend_backlog(backlog_t *backlog, const uint8_t *bytes, size_t size);
// The latest program, or the latest run of steps; empty if there is none. For the game's thread.
reader_t wits_latest_piece(const backlog_t *backlog, frame_kind_t kind);

// What one answer sends.
typedef struct excerpt_t {
    bool is_whole; // a recording of its own, and not the frames that follow on
    uint64_t size, next;
    struct {
        piece_t *piece;
        size_t at, end;
    } parts[MAX_PIECES + EVENT_KINDS + 1];
    uint32_t count, done;
} excerpt_t;

// All that follows the offset, or a whole recording if the backlog does not reach there.
void wits_open_excerpt(backlog_t *backlog, uint64_t from, excerpt_t *excerpt);
// Copies its next bytes, and returns how many: zero at the end.
size_t wits_read_excerpt(backlog_t *backlog, excerpt_t *excerpt, void *bytes, size_t capacity);
void wits_close_excerpt(backlog_t *backlog, excerpt_t *excerpt);

#endif
