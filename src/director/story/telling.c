// Making a scene happen: its text, its entry in the story so far, and its effects.
#include "director/story/director.h"

// The entries that are searched for the choices behind a fact.
enum { TRACED_ENTRIES = 256 };

static uint32_t entry_count(const direction_t *direction) {
    return story_rows(direction->at, STORY_ENTRIES).count;
}

static void tally(direction_t *direction, uint64_t key) {
    rows_t rows = story_rows(direction->at, STORY_TALLIES);
    story_tally_t *row = NULL;
    for (uint32_t i = 0; i < rows.count && !row; i++) {
        if (((story_tally_t *)rows.items)[i].key == key) row = (story_tally_t *)rows.items + i;
    }
    if (!row) row = add_story_row(direction, STORY_TALLIES);
    if (row) *row = (story_tally_t){key, row->count + 1, entry_count(direction) + 1};
}

bool wits_is_available(const direction_t *direction, const story_rule_t *rule, story_act_t act) {
    return rule->acts >> act & 1 && !(rule->is_once && wits_tally_of(direction->at, rule->key).count);
}

typedef struct scene_draw_t {
    scene_t scene;
    uint64_t bits;
    bool is_made;
} scene_draw_t;

static bool enter_draw(matching_t *matching, effort_t effort) {
    (void)effort;
    scene_draw_t *draw = matching->context;
    uint64_t bits = wits_hash_bytes(matching->situation->salt, &matching->scene, sizeof(scene_t));
    if ((!draw->is_made || bits > draw->bits) && wits_is_playable(matching->situation, &matching->scene))
        *draw = (scene_draw_t){matching->scene, bits, true};
    return false;
}

bool wits_draw_scene(direction_t *direction, const story_rule_t *rule, uint32_t first, scene_t *scene) {
    scene_draw_t draw = {.is_made = false};
    matching_t matching = {direction->situation, rule->needs, enter_draw, &draw, .scene = {.rule = rule->number}};
    matching.scene.values[0] = first == NONE ? 0 : first;
    wits_match_literals(&matching, first != NONE);
    *scene = draw.scene;
    return draw.is_made;
}

void wits_recall_causes(direction_t *direction) {
    rows_t rows = story_rows(direction->at, STORY_ENTRIES);
    wits_begin_hopes(direction->situation);
    for (uint32_t i = rows.count - MIN(rows.count, TRACED_ENTRIES); i < rows.count; i++) {
        const story_entry_t *entry = (const story_entry_t *)rows.items + i;
        bool is_choice = entry->kind == WITS_ENTRY_CHOICE;
        scene_t scene;
        if ((is_choice || entry->kind == WITS_ENTRY_EVENT) &&
            wits_recall_scene(direction->story, &entry->scene, &scene))
            wits_trace_causes(direction->situation, &scene, entry->outcome, is_choice ? i + 1 : 0);
    }
}

// ---- Text

// The one that has gone longest untold.
static const story_wording_t *freshest_wording(const direction_t *direction, const story_passage_t *passage) {
    uint32_t first =
        random_below(hash_word(direction->situation->salt, passage->wordings->key), passage->wording_count);
    const story_wording_t *freshest = &passage->wordings[first];
    for (uint32_t i = 1; i < passage->wording_count; i++) {
        const story_wording_t *wording = &passage->wordings[(first + i) % passage->wording_count];
        if (wits_tally_of(direction->at, wording->key).last < wits_tally_of(direction->at, freshest->key).last)
            freshest = wording;
    }
    return freshest;
}

static void write_passages(direction_t *direction, story_passages_t passages, const scene_t *scene) {
    buffer_t *text = &direction->situation->text;
    bool has_told = false;
    for (uint32_t i = 0; i < passages.count; i++) {
        const story_passage_t *passage = &passages.items[i];
        uint32_t values[MAX_RULE_VARIABLES];
        char filled[MAX_STORY_TEXT];
        has_told &= passage->is_otherwise;
        if (has_told || !wits_meet_when(direction->situation, passage->when, scene, values)) continue;
        has_told = true;
        const story_wording_t *wording = freshest_wording(direction, passage);
        uint32_t length = wits_fill_wording(direction->story, wording, values, filled);
        if (passage->wording_count > 1) tally(direction, wording->key);
        if (length && text->bytes.count) put_bytes(text, " ", 1);
        put_bytes(text, filled, length);
    }
}

// Moves the text into the director's rows, and returns where it begins; or NONE.
static uint32_t keep_text(direction_t *direction) {
    director_at_t at = direction->at;
    buffer_t *text = &direction->situation->text;
    uint32_t length = text->bytes.count, first = story_rows(at, STORY_TEXT).count, rows = length / 8 + 1;
    text->bytes.count = 0;
    if (!length || first + rows > MAX_STORY_BYTES / 8) return NONE;
    if (!wits_resize_rows(at.state, at.block, at.lane, direction->directing->tables[STORY_TEXT], first + rows)) {
        direction->think->out_of_memory = true;
        return NONE;
    }
    char *bytes = (char *)story_rows(at, STORY_TEXT).items + (size_t)first * 8;
    memset(bytes, 0, (size_t)rows * 8);
    memcpy(bytes, text->bytes.items, length);
    return first * 8;
}

// ---- Effects

static void change_rows(direction_t *direction, const story_literal_t *effect, const uint32_t *values) {
    director_at_t at = direction->at;
    row_pattern_t pattern = {.relation = direction->story->relations.items[effect->id]};
    uint32_t row[MAX_STORY_COLUMNS] = {0};
    for (uint32_t i = 0; i < effect->term_count; i++) {
        if (effect->terms[i].kind == STORY_ANY) continue;
        row[i] = story_value(effect->terms[i], values);
        pattern.known |= 1u << i;
    }
    if (effect->kind == STORY_NO_FACT)
        wits_remove_from_relation(at.state, at.block, at.lane, &pattern, row);
    else if (wits_add_to_relation(at.state, at.block, at.lane, pattern.relation, row) == ROW_NO_MEMORY)
        direction->think->out_of_memory = true;
}

// The likings that it sets are set last, so that they are as the author has written them.
static void apply(direction_t *direction, const scene_t *scene, uint32_t outcome) {
    story_literals_t gives = rule_of(direction->story, scene)->outcomes[outcome].gives;
    wits_impress(direction, scene, outcome);
    for (uint32_t i = 0; i < gives.count; i++) {
        const story_literal_t *effect = &gives.items[i];
        (effect->kind == STORY_FACT || effect->kind == STORY_NO_FACT ? change_rows : wits_impress_liking)(
            direction, effect, scene->values);
    }
    wits_suppose(direction->situation, scene, outcome);
}

// ---- Entries

static void add_entry(direction_t *direction, story_entry_t entry) {
    entry.time = direction->think->machine.now;
    entry.act = direction->head.act;
    entry.text = keep_text(direction);
    story_entry_t *row = add_story_row(direction, STORY_ENTRIES);
    if (row) *row = entry;
}

void wits_announce_act(direction_t *direction) {
    rows_t rows = story_rows(direction->at, STORY_ENTRIES);
    if (!rows.count || ((const story_entry_t *)rows.items)[rows.count - 1].act != direction->head.act)
        add_entry(direction, (story_entry_t){.kind = WITS_ENTRY_ACT});
}

void wits_tell_scene(direction_t *direction, wits_entry_kind kind, const scene_t *scene, uint32_t outcome) {
    story_head_t *head = &direction->head;
    story_entry_t entry = {.kind = kind, .outcome = outcome};
    wits_announce_act(direction);
    const story_rule_t *rule = rule_of(direction->story, scene);
    bool has_doer = kind != WITS_ENTRY_OPENING && kind != WITS_ENTRY_ENDING;
    entry.scene = wits_keep_scene(direction->story, scene);
    entry.stakes = rule->stakes;
    entry.is_players = has_doer && scene->values[0] == direction->story->player;
    if (entry.is_players && rule->kind == RULE_DILEMMA) entry.prediction = head->prediction;
    if (has_doer && !(entry.is_players && kind == WITS_ENTRY_EVENT)) head->peak = MAX(head->peak, rule->stakes);
    if (kind == WITS_ENTRY_EVENT || kind == WITS_ENTRY_DILEMMA) wits_feel_stakes(direction, rule->stakes);
    if (kind == WITS_ENTRY_DILEMMA) {
        wits_recall_causes(direction);
        entry.cause = wits_cause_of(direction->situation, scene);
        write_passages(direction, rule->question, scene);
    } else if (kind != WITS_ENTRY_LAPSE || outcome == OUTCOME_IGNORED) {
        write_passages(direction, rule->outcomes[outcome].narration, scene);
        apply(direction, scene, outcome);
    }
    if (kind != WITS_ENTRY_CHOICE && kind != WITS_ENTRY_LAPSE) tally(direction, rule->key);
    add_entry(direction, entry);
}
