// Recording how a story stands, and each line as it is told. docs/formats.md gives the layouts.
#include "director/story/explain.h"
#include "mind/emotion/emotion.h"
#include "space/witnesses/witnesses.h"
#include "trace/stories.h"

// The earlier lines that a key step repeats, for a recording that begins there.
enum { RECAP = 8 };

static bool has_story(const wits_program *program) {
    return story_of(program) != NULL;
}

static void put_hundredths(buffer_t *news, float amount) {
    bool is_sane = amount > -1e6f && amount < 1e6f;
    put_signed(news, is_sane ? (int64_t)(amount * 100 + (amount < 0 ? -0.5f : 0.5f)) : 0);
}

static void put_cast(buffer_t *news, director_at_t at) {
    uint32_t count = at.story->role_count;
    put_number(news, count);
    for (uint32_t role = 0; role < count; role++) put_text(news, story_noun(at.story, SORT_ROLE, role)->name);
    for (uint32_t role = 0; role < count; role++) {
        const roster_row_t *actor = wits_actor_of(at, role);
        for (uint32_t other = 0; other < count; other++) {
            const roster_row_t *liked = actor ? wits_actor_of(at, other) : NULL;
            put_hundredths(news, liked ? wits_liking_at(at.state, block_of(at.state, actor->agent),
                                                        (uint32_t)actor->agent % LANES, liked->entity)
                                       : 0);
        }
    }
}

static void put_player(buffer_t *news, director_at_t at) {
    const player_model_t *model = wits_player_model(at);
    uint32_t count = at.story->player == NONE ? 0 : CONCERN_FIRST_TRAIT + at.story->trait_count;
    put_number(news, model->decisions);
    put_number(news, model->foreseen);
    put_number(news, count);
    for (uint32_t concern = 0; concern < count; concern++) {
        put_text(news, wits_concern_name(at.story, concern));
        put_hundredths(news, wits_concern_weight(model, concern));
    }
}

static void compare_story(const state_t *state, uint32_t index, memo_t *memo, buffer_t *news) {
    director_at_t at;
    const story_head_t *head = wits_find_director(state, index, &at) ? story_rows(at, STORY_HEAD).items : NULL;
    put_number(news, head ? head->act + 1 : 0);
    if (head) {
        put_cast(news, at);
        put_player(news, at);
    }
    wits_drop_old_news(state, memo, news);
}

static void put_entry(buffer_t *news, director_at_t at, const story_entry_t *entry) {
    scene_t scene;
    put_number(news, entry->kind);
    put_signed(news, at.state->time - CLAMP(entry->time, 0, at.state->time));
    put_text(news, wits_recall_scene(at.story, &entry->scene, &scene) ? rule_of(at.story, &scene)->name : "");
    put_hundredths(news, entry->stakes);
    put_text(news, entry_text(at, entry));
}

// The memo is how many it has told.
static void compare_lines(const state_t *state, uint32_t index, memo_t *memo, buffer_t *news) {
    director_at_t at;
    if (!wits_find_director(state, index, &at)) return;
    rows_t rows = story_rows(at, STORY_ENTRIES);
    const story_entry_t *entries = rows.items;
    uint32_t first = memo->count ? (uint32_t)MIN(memo->items[0], rows.count) : rows.count;
    if (!memo->count) {
        while (first && entries[first - 1].time == state->time) first--;
        first -= MIN(first, RECAP);
    }
    if (first == rows.count) return;
    put_number(news, first);
    put_number(news, rows.count - first);
    for (uint32_t i = first; i < rows.count; i++) put_entry(news, at, &entries[i]);
    memo->count = 0;
    news->failed |= !ARRAY_PUSH(&state->allocator, *memo, rows.count);
}

static const witness_t standing = {EVENT_STORY, has_story, .compare = compare_story};
static const witness_t lines = {EVENT_STORY_LINES, has_story, .compare = compare_lines};

const witness_t *const wits_story_witnesses[] = {&standing, &lines, NULL};
