// Keeping the latest frames, and lending them to the server's threads.
#include "backlog.h"

// With two, a page that is up to date does not fall behind merely because a new run has begun.
enum { FEWEST_PIECES = 2 };

static void let_go(const backlog_t *backlog, piece_t *piece) {
    if (!piece || --piece->holders) return;
    free_buffer(&piece->buffer);
    RELEASE(backlog->allocator, piece, 1);
}

bool wits_create_backlog(backlog_t *backlog, const wits_allocator *allocator, uint64_t limit) {
    *backlog = (backlog_t){.allocator = allocator, .limit = limit};
    return pthread_mutex_init(&backlog->lock, NULL) == 0;
}

void wits_destroy_backlog(backlog_t *backlog) {
    let_go(backlog, backlog->opening);
    for (uint32_t i = 0; i < EVENT_KINDS; i++) let_go(backlog, backlog->old[i]);
    for (uint32_t i = 0; i < backlog->count; i++) let_go(backlog, backlog->pieces[i]);
    pthread_mutex_destroy(&backlog->lock);
}

// ---- Writing

static void drop_oldest(backlog_t *backlog) {
    piece_t *oldest = backlog->pieces[0];
    memmove(backlog->pieces, backlog->pieces + 1, --backlog->count * sizeof *backlog->pieces);
    piece_t *unwanted = oldest->kind == FRAME_STEP ? oldest : backlog->old[oldest->topic];
    if (oldest->kind != FRAME_STEP) backlog->old[oldest->topic] = oldest;
    let_go(backlog, unwanted);
}

static bool is_key_step(const uint8_t *frame, size_t size) {
    told_step_t step;
    return wits_read_step((reader_t){frame + FRAME_HEAD, size - FRAME_HEAD - FRAME_TAIL, 0, false}, &step) &&
           step.is_key;
}

static piece_t *piece_for(backlog_t *backlog, const uint8_t *bytes, size_t size) {
    frame_kind_t kind = backlog->opening ? (frame_kind_t)bytes[FRAME_HEAD - 1] : FRAME_GROUND;
    if (backlog->count && kind == FRAME_STEP && !is_key_step(bytes, size)) return backlog->pieces[backlog->count - 1];
    uint32_t topic = kind == FRAME_SCENE ? read_below(&(reader_t){bytes, size, FRAME_HEAD, false}, EVENT_KINDS) : 0;
    piece_t *piece = NEW(backlog->allocator, piece_t, 1);
    if (!piece) return NULL;
    *piece = (piece_t){1, kind, topic, backlog->end, {.allocator = backlog->allocator}};
    if (backlog->count == MAX_PIECES) drop_oldest(backlog);
    if (backlog->opening)
        backlog->pieces[backlog->count++] = piece;
    else
        backlog->opening = piece;
    return piece;
}

const piece_t *wits_extend_backlog(backlog_t *backlog, const uint8_t *bytes, size_t size) {
    pthread_mutex_lock(&backlog->lock);
    piece_t *piece = piece_for(backlog, bytes, size);
    if (piece) put_bytes(&piece->buffer, bytes, size);
    bool stored = piece && !piece->buffer.failed;
    if (stored) backlog->end += size;
    while (backlog->count > FEWEST_PIECES && backlog->end - backlog->pieces[0]->offset > backlog->limit)
        drop_oldest(backlog);
    pthread_mutex_unlock(&backlog->lock);
    return stored ? piece : NULL;
}

reader_t wits_latest_piece(const backlog_t *backlog, frame_kind_t kind) {
    const piece_t *latest = kind == FRAME_PROGRAM ? backlog->old[0] : NULL;
    for (uint32_t i = 0; i < backlog->count; i++) {
        if (backlog->pieces[i]->kind == kind) latest = backlog->pieces[i];
    }
    return latest ? (reader_t){latest->buffer.bytes.items, latest->buffer.bytes.count, 0, false} : (reader_t){0};
}

// ---- Reading

static void add_part(excerpt_t *excerpt, piece_t *piece, uint64_t from) {
    if (!piece || piece->offset + piece->buffer.bytes.count <= from) return;
    size_t at = from > piece->offset ? (size_t)(from - piece->offset) : 0;
    piece->holders++;
    excerpt->parts[excerpt->count].piece = piece;
    excerpt->parts[excerpt->count].at = at;
    excerpt->parts[excerpt->count++].end = piece->buffer.bytes.count;
    excerpt->size += piece->buffer.bytes.count - at;
}

void wits_open_excerpt(backlog_t *backlog, uint64_t from, excerpt_t *excerpt) {
    excerpt->size = excerpt->count = excerpt->done = 0;
    pthread_mutex_lock(&backlog->lock);
    uint64_t oldest = backlog->count ? backlog->pieces[0]->offset : backlog->end;
    excerpt->is_whole = !from || from < oldest || from > backlog->end;
    excerpt->next = backlog->end;
    if (excerpt->is_whole) {
        add_part(excerpt, backlog->opening, 0);
        bool has_program = !backlog->count || backlog->pieces[0]->kind == FRAME_PROGRAM;
        for (uint32_t i = has_program ? 1 : 0; i < EVENT_KINDS; i++) add_part(excerpt, backlog->old[i], 0);
    }
    for (uint32_t i = 0; i < backlog->count; i++) add_part(excerpt, backlog->pieces[i], excerpt->is_whole ? 0 : from);
    pthread_mutex_unlock(&backlog->lock);
}

size_t wits_read_excerpt(backlog_t *backlog, excerpt_t *excerpt, void *bytes, size_t capacity) {
    if (excerpt->done == excerpt->count) return 0;
    size_t *at = &excerpt->parts[excerpt->done].at, end = excerpt->parts[excerpt->done].end;
    size_t count = MIN(capacity, end - *at);
    // The newest piece moves as it grows.
    pthread_mutex_lock(&backlog->lock);
    memcpy(bytes, excerpt->parts[excerpt->done].piece->buffer.bytes.items + *at, count);
    pthread_mutex_unlock(&backlog->lock);
    *at += count;
    excerpt->done += *at == end;
    return count;
}

void wits_close_excerpt(backlog_t *backlog, excerpt_t *excerpt) {
    pthread_mutex_lock(&backlog->lock);
    for (uint32_t i = 0; i < excerpt->count; i++) let_go(backlog, excerpt->parts[i].piece);
    pthread_mutex_unlock(&backlog->lock);
}
