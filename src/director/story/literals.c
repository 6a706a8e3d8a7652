// Reading the conditions and the effects of a story's rules.
//
//   [not] RELATION(TERM, ...)      TERM (== | !=) TERM      [not] holds(ROLE, PRINCIPLE)      anyone(ROLE)
//   (ROLE.TRAIT | liking(ROLE, ROLE) | feeling(ROLE, EMOTION)) (< | <= | > | >=) NUMBER
//   liking(ROLE, ROLE) (= | += | -=) NUMBER
#include "director/story/reader.h"
#include "mind/emotion/emotion.h"
#include "world/builder.h"

// ---- Terms

story_term_t wits_find_story_term(const story_reader_t *reader, const char *name, uint32_t *sort) {
    for (uint32_t i = 0; i < reader->variable_count; i++) {
        *sort = reader->variables[i].sort;
        if (is_use_of(reader->checker->reporter, name, reader->variables[i].name))
            return (story_term_t){STORY_VARIABLE, i};
    }
    uint32_t member = wits_find_story_noun(reader->story, name, sort);
    if (member != NONE) note_use(reader->checker->reporter, name, story_noun(reader->story, *sort, member)->name);
    if (member != NONE) return (story_term_t){STORY_CONSTANT, member};
    if (strcmp(name, "player") != 0 || reader->story->player == NONE) return (story_term_t){STORY_ANY, 0};
    *sort = SORT_ROLE;
    return (story_term_t){STORY_CONSTANT, reader->story->player};
}

static void consider_nouns(near_miss_t *miss, const story_sort_t *sort) {
    for (uint32_t i = 0; i < sort->nouns.count; i++) wits_consider_spelling(miss, sort->nouns.items[i].name);
}

story_term_t wits_check_story_term(story_reader_t *reader, const char *name, span_t span, uint32_t *sort) {
    story_term_t term = wits_find_story_term(reader, name, sort);
    if (term.kind != STORY_ANY) return term;
    near_miss_t miss = near_miss(reader->checker->reporter, name);
    for (uint32_t i = 0; i < reader->variable_count; i++) wits_consider_spelling(&miss, reader->variables[i].name);
    for (uint32_t i = 0; i < reader->story->sorts.count; i++) consider_nouns(&miss, reader->story->sorts.items[i]);
    if (!strcmp(name, "player"))
        COMPLAIN(reader, span, E_UNKNOWN_NAME, "the story has no player");
    else
        COMPLAIN(reader, span, E_UNKNOWN_NAME, "'%s' is no parameter, role, place or thing, and no fact binds it%s",
                 name, wits_suggestion(reader->checker->reporter, &miss));
    return term;
}

void wits_add_story_variable(story_reader_t *reader, const char *name, span_t span, uint32_t sort) {
    if (reader->variable_count == MAX_RULE_VARIABLES)
        COMPLAIN(reader, span, E_LIMIT, "a rule may have at most %d variables", MAX_RULE_VARIABLES);
    else
        reader->variables[reader->variable_count++] = (story_variable_t){name, sort};
}

// `*sort` is the one that is wanted, or NONE for any; it becomes the one that is found.
static story_term_t check_term(story_reader_t *reader, const term_t *term, uint32_t *sort) {
    if (term->kind != TERM_NAME || term->label || term_is(term, "_")) {
        if (term->kind != TERM_ERROR)
            COMPLAIN(reader, term->span, E_SYNTAX, "expected a variable, or the name of a role, a place or a thing");
        return (story_term_t){STORY_ANY, 0};
    }
    uint32_t found;
    story_term_t value = wits_check_story_term(reader, term->text, term->span, &found);
    story_sort_t *const *sorts = reader->story->sorts.items;
    if (*sort != NONE && found != NONE && found != *sort)
        COMPLAIN(reader, term->span, E_TYPE, "'%s' is of the type %s, where %s is wanted", term->text,
                 sorts[found]->type.name, sorts[*sort]->type.name);
    *sort = found;
    return value;
}

static story_term_t check_role(story_reader_t *reader, const term_t *term) {
    return check_term(reader, term, &(uint32_t){SORT_ROLE});
}

static uint32_t column_sort(const story_t *story, uint32_t relation, uint32_t column) {
    return wits_sort_of(story, story->relations.items[relation]->call.signature.parameters[column].type);
}

// ---- Literals

// A relation of the author's hides a built-in of its name.
static bool is_built_in(story_reader_t *reader, const term_t *term, const char *name) {
    return term->kind == TERM_CALL && !strcmp(term->text, name) && !wits_peek_relation(reader->checker, term);
}

// Reports it if not.
static bool is_name(story_reader_t *reader, const term_t *term, const char *noun) {
    if (term->kind != TERM_NAME) COMPLAIN(reader, term->span, E_SYNTAX, "expected the name of %s", noun);
    return term->kind == TERM_NAME;
}

static void note_variables(story_reader_t *reader, const term_t *fact) {
    const relation_t *relation = fact->kind == TERM_CALL ? wits_peek_relation(reader->checker, fact) : NULL;
    const term_t *term = fact->operands;
    for (uint32_t i = 0; relation && term && i < relation->call.signature.count; i++, term = term->next) {
        uint32_t sort;
        if (term->kind != TERM_NAME || term_is(term, "_") || term_is(term, "player")) continue;
        if (wits_find_story_term(reader, term->text, &sort).kind != STORY_ANY) continue;
        sort = wits_sort_of(reader->story, relation->call.signature.parameters[i].type);
        note_declaration(reader->checker->reporter, term->text, "a local name");
        wits_add_story_variable(reader, term->text, term->span, sort);
        near_miss_t miss = {.written = term->text};
        if (sort != NONE && strlen(term->text) > 3) consider_nouns(&miss, reader->story->sorts.items[sort]);
        if (miss.best && miss.edits == 1)
            wits_warn(reader->checker->reporter, term->span, E_SUSPECT,
                      wits_bump_format(reader->checker->scratch, "'%s' is a new variable; did you mean '%s'?",
                                       term->text, miss.best));
    }
}

void wits_note_story_variables(story_reader_t *reader, const term_t *terms) {
    for (const term_t *term = terms; term; term = term->next) note_variables(reader, term);
}

static bool read_fact(story_reader_t *reader, const term_t *call, story_literal_t *literal, bool may_have_gaps) {
    if (call->kind != TERM_CALL) {
        if (call->kind != TERM_ERROR)
            COMPLAIN(reader, call->span, E_SYNTAX, "expected a fact such as 'married(a, b)'%s",
                     is_operator(call, "and")  ? "; put commas between them"
                     : is_operator(call, "or") ? "; for 'or', write two rules"
                                               : "");
        return false;
    }
    literal->id = wits_check_story_relation(reader->checker, reader->story, call);
    if (literal->id == NONE) return false;
    if (!wits_check_arity(reader->checker, call, reader->story->relations.items[literal->id]->call.signature.count))
        return false;
    for (const term_t *term = call->operands; term; term = term->next, literal->term_count++) {
        uint32_t sort = column_sort(reader->story, literal->id, literal->term_count);
        if (!term_is(term, "_"))
            literal->terms[literal->term_count] = check_term(reader, term, &sort);
        else if (!may_have_gaps)
            COMPLAIN(reader, term->span, E_ARGUMENTS, "a new fact needs a value in every column");
    }
    return true;
}

static bool read_pair(story_reader_t *reader, const term_t *call, story_literal_t *literal) {
    if (!wits_check_arity(reader->checker, call, 2)) return false;
    literal->terms[literal->term_count++] = check_role(reader, call->operands);
    literal->terms[literal->term_count++] = check_role(reader, call->operands->next);
    if (!strcmp(call->operands->text, call->operands->next->text))
        COMPLAIN(reader, call->span, E_ARGUMENTS, "a liking is for somebody else");
    return true;
}

static bool read_comparison(story_reader_t *reader, const term_t *term, story_literal_t *literal) {
    const story_t *story = reader->story;
    const term_t *left = term->operands;
    bool takes_equal = term->text[1] == '=';
    literal->is_below = (term->text[0] == '<') != takes_equal;
    literal->is_negated ^= takes_equal;
    literal->number = wits_check_story_number(reader->checker, left->next, -1);
    if (is_built_in(reader, left, "liking")) {
        literal->kind = STORY_LIKING;
        return read_pair(reader, left, literal);
    }
    if (left->kind == TERM_MEMBER) {
        literal->kind = STORY_TRAIT;
        literal->id = wits_check_story_name(reader->checker, story->traits, story->trait_count, left, "trait");
    } else if (!is_built_in(reader, left, "feeling")) {
        COMPLAIN(reader, left->span, E_SYNTAX, "expected 'ROLE.TRAIT', 'liking(A, B)' or 'feeling(A, EMOTION)'");
        return false;
    } else if (wits_check_arity(reader->checker, left, 2) && is_name(reader, left->operands->next, "an emotion")) {
        literal->kind = STORY_FEELING;
        literal->id = wits_check_emotion(reader->checker, left->operands->next);
        if (!reader->is_text)
            COMPLAIN(reader, left->span, E_SYNTAX, "a feeling passes too soon to plan on, so only a text may ask");
    } else {
        return false;
    }
    literal->terms[literal->term_count++] = check_role(reader, left->operands);
    return true;
}

static bool read_condition(story_reader_t *reader, const term_t *term, story_literal_t *literal) {
    const story_t *story = reader->story;
    for (; is_operator(term, "not"); term = term->operands) literal->is_negated = !literal->is_negated;
    if (is_operator(term, "==") || is_operator(term, "!=")) {
        uint32_t sort = NONE;
        literal->kind = STORY_SAME;
        literal->is_negated ^= is_operator(term, "!=");
        literal->terms[literal->term_count++] = check_term(reader, term->operands, &sort);
        literal->terms[literal->term_count++] = check_term(reader, term->operands->next, &sort);
        return true;
    }
    if (term->kind == TERM_OPERATOR && (term->text[0] == '<' || term->text[0] == '>'))
        return read_comparison(reader, term, literal);
    if (is_built_in(reader, term, "holds")) {
        if (!wits_check_arity(reader->checker, term, 2) || !is_name(reader, term->operands->next, "a principle"))
            return false;
        literal->kind = STORY_HOLDS;
        literal->terms[literal->term_count++] = check_role(reader, term->operands);
        literal->id = wits_check_story_name(reader->checker, story->principles, story->principle_count,
                                            term->operands->next, "principle");
        return true;
    }
    if (!literal->is_negated && is_built_in(reader, term, "anyone")) {
        if (!wits_check_arity(reader->checker, term, 1)) return false;
        story_term_t who = check_role(reader, term->operands);
        if (who.kind == STORY_VARIABLE) reader->anyone |= 1u << who.value;
        return false;
    }
    literal->kind = literal->is_negated ? STORY_NO_FACT : STORY_FACT;
    literal->is_negated = false;
    return read_fact(reader, term, literal, true);
}

static story_literal_t begin_literal(story_reader_t *reader, const term_t *term) {
    const char *text = term->kind == TERM_ERROR ? "" : wits_quote(reader->compiler, term->span);
    return (story_literal_t){.text = wits_bump_text(reader->checker->keep, text, strlen(text)), .span = term->span};
}

void wits_take_story_conditions(story_reader_t *reader, phrase_t *phrase, literal_list_t *list) {
    do {
        const term_t *term = wits_take_term(phrase, "a condition");
        story_literal_t literal = begin_literal(reader, term);
        if (read_condition(reader, term, &literal)) BUMP_PUSH(reader->checker->scratch, *list, literal);
    } while (wits_take(phrase, ","));
}

static bool read_liking_change(story_reader_t *reader, const term_t *call, phrase_t *phrase, story_literal_t *literal) {
    bool lowers = wits_take(phrase, "-=");
    literal->kind = lowers || wits_take(phrase, "+=") ? STORY_ADD_LIKING : STORY_SET_LIKING;
    if (literal->kind == STORY_SET_LIKING) wits_expect(phrase, "=");
    float number = wits_check_story_number(reader->checker, wits_take_term(phrase, "a number"), -1);
    literal->number = lowers ? -number : number;
    return read_pair(reader, call, literal);
}

void wits_take_story_effects(story_reader_t *reader, phrase_t *phrase, literal_list_t *list) {
    const story_t *story = reader->story;
    do {
        const term_t *term = wits_take_term(phrase, "an effect");
        story_literal_t literal = begin_literal(reader, term);
        bool removes = is_operator(term, "not");
        if (is_built_in(reader, term, "liking")) {
            if (read_liking_change(reader, term, phrase, &literal)) BUMP_PUSH(reader->checker->scratch, *list, literal);
            continue;
        }
        literal.kind = removes ? STORY_NO_FACT : STORY_FACT;
        if (!read_fact(reader, removes ? term->operands : term, &literal, removes)) continue;
        BUMP_PUSH(reader->checker->scratch, *list, literal);
        if (!is_among(story->mutual.items, story->mutual.count, literal.id)) continue;
        story_literal_t mirror = literal;
        mirror.terms[0] = literal.terms[1];
        mirror.terms[1] = literal.terms[0];
        BUMP_PUSH(reader->checker->scratch, *list, mirror);
    } while (wits_take(phrase, ","));
}
