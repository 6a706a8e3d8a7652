// What the player of a story can do, and handing his choice to the director.
#include "director/story/director.h"

bool wits_open_director(wits_world *world, uint32_t index, direction_t *direction) {
    director_at_t at;
    wits_find_director(&world->state, index, &at);
    wits_look_at_cast(at);
    think_t *think = wits_enter_agent(world->work.thinkers[0], index);
    bool is_open = wits_open_direction(think, direction);
    think->out_of_memory = false;
    return is_open;
}

typedef struct move_listing_t {
    move_visitor_t *visit;
    void *context;
    uint64_t keys[MAX_STORY_MOVES]; // of the events so far, which are offered once whatever else their needs name
    uint32_t count;
} move_listing_t;

static bool offer_event(matching_t *matching, effort_t effort) {
    (void)effort;
    move_listing_t *listing = matching->context;
    uint64_t key = scene_key(matching->situation->story, &matching->scene);
    for (uint32_t i = 0; i < listing->count; i++) {
        if (listing->keys[i] == key) return false;
    }
    listing->keys[listing->count++] = key;
    return listing->visit(listing->context, &(story_move_t){WITS_ENTRY_EVENT, matching->scene, OUTCOME_ACT}) ||
           listing->count == MAX_STORY_MOVES;
}

// True to stop.
static bool offer_answers(const direction_t *direction, move_visitor_t *visit, void *context) {
    scene_t goal;
    return wits_is_asking(direction->at, &goal) &&
           (visit(context, &(story_move_t){WITS_ENTRY_CHOICE, goal, OUTCOME_ACT}) ||
            visit(context, &(story_move_t){WITS_ENTRY_CHOICE, goal, OUTCOME_REFRAIN}) ||
            visit(context, &(story_move_t){WITS_ENTRY_LAPSE, goal, 0}));
}

bool wits_is_asking(director_at_t at, scene_t *goal) {
    const story_head_t *head = story_rows(at, STORY_HEAD).items;
    return head && head->stage == STAGE_ASKING && wits_recall_scene(at.story, &head->goal, goal) &&
           rule_of(at.story, goal)->kind == RULE_DILEMMA && goal->values[0] == at.story->player;
}

void wits_visit_moves(direction_t *direction, move_visitor_t *visit, void *context) {
    const story_t *story = direction->story;
    uint32_t stage = direction->head.stage;
    if (story->player == NONE || !(direction->situation->present >> story->player & 1) || stage == STAGE_CASTING ||
        stage == STAGE_OVER || offer_answers(direction, visit, context) ||
        story_rows(direction->at, STORY_ENTRIES).count >= MAX_PLAYED_ENTRIES)
        return;
    move_listing_t listing = {visit, .context = context};
    for (uint32_t i = 0; i < story->rules.count; i++) {
        const story_rule_t *rule = &story->rules.items[i];
        matching_t matching = {direction->situation, rule->needs, offer_event, &listing, .scene = {i, {story->player}}};
        if (rule->kind == RULE_EVENT && rule->outcomes->label.count && !direction->situation->is_spent[i] &&
            wits_match_literals(&matching, 1))
            return;
    }
}

void wits_submit_move(direction_t *direction, const story_move_t *move) {
    story_head_t *head = story_rows(direction->at, STORY_HEAD).items;
    head->move = wits_keep_scene(direction->story, &move->scene);
    head->move_kind = move->kind;
    head->move_outcome = move->outcome;
    direction->at.block->awake |= lane_bit(direction->at.lane);
}
