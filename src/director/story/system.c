// The story system's row in the engine's table.
#include "director/story/story.h"
#include "world/chain/chain.h"

static void emit_story(compiler_t *compiler, symbol_t *symbol) {
    story_t *story = story_of(compiler->program);
    if (story->symbol == symbol) {
        story->character = wits_character_of(symbol);
        wits_read_story_rules(compiler, story);
    }
    wits_emit_character(compiler, symbol);
}

static const declaration_kind_t story_kind = {
    {"a story", SPACE_CHARACTERS, wits_resolve_collective, NULL, false}, "story", emit_story, NULL};

static void survey(compiler_t *compiler) {
    wits_survey_story(compiler, &story_kind.symbol);
}

static const declaration_kind_t *const declarations[] = {&story_kind,
                                                         &wits_story_rule_kinds[RULE_OPENING],
                                                         &wits_story_rule_kinds[RULE_EVENT],
                                                         &wits_story_rule_kinds[RULE_CONSEQUENCE],
                                                         &wits_story_rule_kinds[RULE_DILEMMA],
                                                         &wits_story_rule_kinds[RULE_ENDING],
                                                         &wits_story_rule_kinds[RULE_EPILOGUE],
                                                         NULL};
static const character_line_t *const lines[] = {&wits_story_line, NULL};

const system_t wits_story_system = {.declarations = declarations, .character_lines = lines, .survey = survey};
