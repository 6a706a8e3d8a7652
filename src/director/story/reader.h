// What the parts of the story's compiler share.
#ifndef WITS_DIRECTOR_STORY_READER_H
#define WITS_DIRECTOR_STORY_READER_H

#include "director/story/story.h"

typedef ARRAY(story_literal_t) literal_list_t;

// The rule that is being read. A `when` works on a copy, so that its variables end with it.
typedef struct story_reader_t {
    compiler_t *compiler;
    checker_t *checker;
    story_t *story;
    story_variable_t variables[MAX_RULE_VARIABLES];
    uint32_t variable_count;
    uint32_t anyone; // a bit for each role variable that may be offstage
    bool is_text;    // the conditions only choose words
} story_reader_t;

#define COMPLAIN(reader, span, code, ...) wits_report((reader)->checker->reporter, span, code, __VA_ARGS__)

static inline bool is_among(const uint32_t *numbers, uint32_t count, uint32_t number) {
    for (uint32_t i = 0; i < count; i++) {
        if (numbers[i] == number) return true;
    }
    return false;
}

// ---- survey.c

// Whether the line is in the story's own block, and begins with one of its keywords.
bool wits_is_storys_line(checker_t *checker, const statement_t *line);

// ---- names.c

// As index_of_name, but with an error. `noun` is "trait".
uint32_t wits_check_story_name(checker_t *checker, const char *const *names, uint32_t count, const term_t *term,
                               const char *noun);
// The role, place or thing of that name, and its sort; or NONE.
uint32_t wits_find_story_noun(const story_t *story, const char *name, uint32_t *sort);
// NONE if the type is not one of the story's.
uint32_t wits_sort_of(const story_t *story, const type_t *type);
// A constant from `low` to 1.
float wits_check_story_number(checker_t *checker, const term_t *term, float low);
// The number in the story of the relation that the term calls or names; or NONE, with an error.
uint32_t wits_check_story_relation(checker_t *checker, story_t *story, const term_t *term);

// ---- literals.c

// The variable, role, place or thing of that name, and its sort. STORY_ANY if there is none.
story_term_t wits_find_story_term(const story_reader_t *reader, const char *name, uint32_t *sort);
// The same, but with an error at `span`.
story_term_t wits_check_story_term(story_reader_t *reader, const char *name, span_t span, uint32_t *sort);
void wits_add_story_variable(story_reader_t *reader, const char *name, span_t span, uint32_t sort);
// Makes variables of the new names in the facts that are next, without taking them.
void wits_note_story_variables(story_reader_t *reader, const term_t *terms);
// These two take a list with commas.
void wits_take_story_conditions(story_reader_t *reader, phrase_t *phrase, literal_list_t *list);
void wits_take_story_effects(story_reader_t *reader, phrase_t *phrase, literal_list_t *list);

// ---- ordering.c

// Adds what is implied, and puts them in the order for matching. The first `given` variables are bound beforehand.
story_literals_t wits_order_story_conditions(story_reader_t *reader, literal_list_t list, uint32_t given, span_t span);
story_literals_t wits_order_story_effects(story_reader_t *reader, literal_list_t list, span_t span);

// ---- wording.c

// `text` is a TERM_TEXT, or an error.
story_wording_t wits_read_wording(story_reader_t *reader, const term_t *text);

// ---- checks.c

void wits_check_story_rule(story_reader_t *reader, const story_rule_t *rule);
void wits_check_whole_story(compiler_t *compiler, const story_t *story);

#endif
