// The first half of a review: how far each racer has come, his place, his seat, and whom he races against.
#include <math.h>

#include "base/sort.h"
#include "director/race/race.h"

// ---- Progress

// Of the distances that stand at this point of the lap, the nearest to where he was. The grid is near zero.
static float unwrap(float along, float before, float lap_length) {
    return tame(along + lap_length * floorf((before - along) / lap_length + 0.5f));
}

// Several may cross the line between two reviews, so their order is that of when they must have.
static wits_duration time_of_crossing(const race_review_t *review, const racer_t *racer, float progress, float line) {
    bool was_short = racer->place && racer->progress < line;
    double share_since = was_short ? ((double)progress - line) / ((double)progress - racer->progress) : 0;
    return review->head->reviewed_at - (wits_duration)(share_since * (double)review->elapsed);
}

static void read_racer(const race_review_t *review, const entrant_t *entrant) {
    const code_t *const *terms = review->race->terms;
    const race_head_t *head = review->head;
    racer_t *racer = entrant->racer;
    look_at(review, entrant);
    if (!head->is_started) *racer = (racer_t){0};
    racer->progress = tame(racer->progress);
    float progress = race_number(review, terms[RACE_PROGRESS], 0), line = head->lap_length * (float)head->laps;
    if (review->race->wraps) progress = unwrap(progress, racer->progress, head->lap_length);
    if (!racer->place || racer->state != RACER_FINISHED) {
        bool is_out = race_word(review, terms[RACE_IS_OUT], false);
        racer->state = head->is_started && progress >= line ? RACER_FINISHED : is_out ? RACER_OUT : RACER_RACING;
        if (racer->state == RACER_FINISHED)
            store_wide(racer->finished_at, (uint64_t)time_of_crossing(review, racer, progress, line));
    }
    racer->is_player = race_word(review, terms[RACE_IS_PLAYER], false);
    racer->progress = progress;
    racer->lap = 1 + (uint32_t)CLAMP((double)progress / head->lap_length, 0, head->laps - 1);
}

// ---- Places

// A tie leaves two as they were, and a newcomer behind.
static bool is_ahead(const void *first, const void *second, void *context) {
    (void)context;
    const racer_t *a = ((const entrant_t *)first)->racer, *b = ((const entrant_t *)second)->racer;
    if (a->state != b->state) return a->state < b->state;
    if (a->state == RACER_FINISHED && load_wide(a->finished_at) != load_wide(b->finished_at))
        return load_wide(a->finished_at) < load_wide(b->finished_at);
    if (a->state != RACER_FINISHED && a->progress != b->progress) return a->progress > b->progress;
    return a->place - 1 < b->place - 1;
}

// ---- Seats

// A rider keeps his seat, so that groups hold together whoever comes or goes. Newcomers take the first free ones.
static void give_seats(race_review_t *review) {
    uint32_t count = review->field.count, first_free = 0;
    bool *taken = review->taken_seats.items;
    for (uint32_t i = 0; i < count; i++) taken[i] = false;
    for (uint32_t i = 0; i < count; i++) {
        racer_t *racer = review->field.items[i].racer;
        if (racer->is_player) racer->seat = 0;
        if (racer->seat - 1 < count) taken[racer->seat - 1] = true;
    }
    for (uint32_t i = 0; i < count; i++) {
        racer_t *racer = review->field.items[i].racer;
        if (racer->is_player || racer->seat) continue;
        while (taken[first_free]) first_free++;
        racer->seat = ++first_free;
    }
}

// The seats are dealt round the players, so each has his share of every group. Players are measured from the first.
static void give_rival(const race_review_t *review, racer_t *racer) {
    uint32_t count = review->players.count;
    const entrant_t *rival = count ? &review->players.items[racer->is_player ? 0 : (racer->seat - 1) % count] : NULL;
    store_wide(racer->rival, rival ? rival->member : 0);
    racer->gap = tame(racer->progress - (rival ? rival : review->field.items)->racer->progress);
}

void wits_keep_standings(race_review_t *review) {
    entrant_t *field = review->field.items;
    review->players.count = 0;
    for (uint32_t i = 0; i < review->field.count; i++) {
        read_racer(review, &field[i]);
        if (field[i].racer->is_player && field[i].racer->state != RACER_OUT)
            review->players.items[review->players.count++] = field[i];
    }
    if (review->field.count) wits_sort(field, review->spare.items, review->field.count, sizeof *field, is_ahead, NULL);
    give_seats(review);
    for (uint32_t i = 0; i < review->field.count; i++) {
        field[i].racer->place = i + 1;
        give_rival(review, field[i].racer);
    }
}
