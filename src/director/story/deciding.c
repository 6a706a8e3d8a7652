// How the cast decide their dilemmas, and what the director expects and learns of the player.
#include "director/story/explain.h"

void wits_frame_quandary(const situation_t *situation, const scene_t *scene, quandary_t *quandary) {
    const story_rule_t *rule = rule_of(situation->story, scene);
    const story_outcome_t *act = &rule->outcomes[OUTCOME_ACT], *refrain = &rule->outcomes[OUTCOME_REFRAIN];
    wits_begin_quandary(quandary, rule->dilemma_kind);
    wits_add_own_worth(quandary, act->worth[0] - refrain->worth[0]);
    for (uint32_t i = 1; i < rule->variable_count; i++) {
        if (rule->variables[i].sort == SORT_ROLE)
            wits_add_others_worth(quandary, act->worth[i] - refrain->worth[i],
                                  liking_in(situation, scene->values[0], scene->values[i]));
    }
    for (uint32_t i = 0; i < situation->story->trait_count; i++)
        wits_add_shown_trait(quandary, i, act->shows[i] - refrain->shows[i]);
}

// Above zero if the decider would rather act.
static float inclination(const situation_t *situation, const scene_t *scene) {
    const story_t *story = situation->story;
    quandary_t quandary;
    wits_frame_quandary(situation, scene, &quandary);
    return wits_weigh_quandary(&quandary, story->roles[scene->values[0]].traits, story->trait_count, NULL);
}

uint32_t wits_decide_for(direction_t *direction, const scene_t *scene) {
    situation_t *situation = direction->situation;
    bool acts = wits_broken_principle(situation, scene, OUTCOME_ACT) == NONE &&
                (wits_broken_principle(situation, scene, OUTCOME_REFRAIN) != NONE || inclination(situation, scene) > 0);
    uint32_t outcome = acts ? OUTCOME_ACT : OUTCOME_REFRAIN;
    wits_explain_decision(direction, scene, outcome);
    return outcome;
}

const player_model_t *wits_player_model(director_at_t at) {
    static const player_model_t stranger = {.decisions = 0};
    rows_t rows = story_rows(at, STORY_PLAYER);
    return rows.count ? &((const player_row_t *)rows.items)->model : &stranger;
}

player_model_t *wits_need_player_model(director_at_t at) {
    player_row_t *row = story_rows(at, STORY_PLAYER).items;
    if (!story_rows(at, STORY_PLAYER).count)
        row = wits_add_row(at.state, at.block, at.lane, at.story->directing->tables[STORY_PLAYER]);
    for (uint32_t i = 0; row && i < at.story->trait_count; i++) row->traits[i] = text_key(at.story->traits[i]);
    return row ? &row->model : NULL;
}

forecast_t wits_foresee(const direction_t *direction, const scene_t *scene) {
    if (scene->values[0] != direction->story->player) {
        float pull = inclination(direction->situation, scene);
        return (forecast_t){pull > 0 ? 1.0f : 0.0f, 0.5f / (1 + 4 * pull * pull)};
    }
    quandary_t quandary;
    wits_frame_quandary(direction->situation, scene, &quandary);
    return wits_forecast_choice(wits_player_model(direction->at), &quandary);
}

void wits_learn_from(direction_t *direction, const scene_t *scene, uint32_t outcome) {
    player_model_t *model = wits_need_player_model(direction->at);
    direction->think->out_of_memory |= !model;
    if (!model) return;
    quandary_t quandary;
    wits_frame_quandary(direction->situation, scene, &quandary);
    wits_learn_choice(model, &quandary, outcome == OUTCOME_ACT);
}
