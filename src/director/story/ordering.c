// Putting a rule's conditions and effects in order, with the conditions that are implied.
#include "director/story/reader.h"

static uint32_t variables_in(const story_literal_t *literal) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < literal->term_count; i++) {
        if (literal->terms[i].kind == STORY_VARIABLE) bits |= 1u << literal->terms[i].value;
    }
    return bits;
}

static story_literal_t implied(story_literal_kind_t kind, uint32_t id, uint32_t variable, const char *text,
                               span_t span) {
    return (story_literal_t){kind, id, {{STORY_VARIABLE, variable}}, 1, .text = text, .span = span};
}

// A rule that itself asks whether somebody is offstage has the last word on that.
static void imply_onstage(story_reader_t *reader, literal_list_t *list, span_t span) {
    const story_t *story = reader->story;
    uint32_t exempt = reader->anyone;
    for (uint32_t i = 0; i < list->count; i++) {
        const story_literal_t *literal = &list->items[i];
        if (literal->kind == STORY_FACT && is_among(story->offstage.items, story->offstage.count, literal->id))
            exempt |= variables_in(literal);
    }
    for (uint32_t v = 0; v < reader->variable_count; v++) {
        if (reader->variables[v].sort != SORT_ROLE || exempt >> v & 1) continue;
        for (uint32_t i = 0; i < story->offstage.count; i++) {
            uint32_t relation = story->offstage.items[i];
            const char *text =
                wits_bump_format(reader->checker->keep, "not %s(%s)",
                                 story->relations.items[relation]->call.declared.name, reader->variables[v].name);
            BUMP_PUSH(reader->checker->scratch, *list, implied(STORY_NO_FACT, relation, v, text, span));
        }
    }
}

static void imply_different(story_reader_t *reader, literal_list_t *list, uint32_t given, span_t span) {
    const story_variable_t *variables = reader->variables;
    for (uint32_t b = given; b < reader->variable_count; b++) {
        for (uint32_t a = 0; a < b; a++) {
            if (variables[a].sort != SORT_ROLE || variables[b].sort != SORT_ROLE) continue;
            const char *text =
                wits_bump_format(reader->checker->keep, "%s != %s", variables[a].name, variables[b].name);
            story_literal_t literal = implied(STORY_SAME, 0, a, text, span);
            literal.terms[literal.term_count++] = (story_term_t){STORY_VARIABLE, b};
            literal.is_negated = true;
            BUMP_PUSH(reader->checker->scratch, *list, literal);
        }
    }
}

static bool is_too_long(story_reader_t *reader, uint32_t count, span_t span, const char *plural) {
    if (count <= MAX_STORY_LITERALS) return false;
    COMPLAIN(reader, span, E_LIMIT, "there may be at most %d %s here, counting those that are implied",
             MAX_STORY_LITERALS, plural);
    return true;
}

story_literals_t wits_order_story_conditions(story_reader_t *reader, literal_list_t list, uint32_t given, span_t span) {
    imply_onstage(reader, &list, span);
    imply_different(reader, &list, given, span);
    uint32_t in_facts = 0;
    for (uint32_t i = 0; i < list.count; i++)
        in_facts |= list.items[i].kind == STORY_FACT ? variables_in(&list.items[i]) : 0;
    for (uint32_t v = given; v < reader->variable_count; v++) {
        const story_variable_t *variable = &reader->variables[v];
        if (!(in_facts >> v & 1))
            BUMP_PUSH(reader->checker->scratch, list, implied(STORY_AMONG, variable->sort, v, variable->name, span));
    }
    if (is_too_long(reader, list.count, span, "conditions")) return (story_literals_t){0};

    // Whatever binds keeps its order, and every test stands as early as it can.
    story_literal_t *items = BUMP_NEW(reader->checker->keep, story_literal_t, list.count);
    uint32_t bound = (1u << given) - 1, count = 0;
    uint64_t placed = 0;
    for (uint32_t next = 0;; next++) {
        for (uint32_t i = 0; i < list.count; i++) {
            bool binds = list.items[i].kind == STORY_FACT || list.items[i].kind == STORY_AMONG;
            if (binds || placed >> i & 1 || variables_in(&list.items[i]) & ~bound) continue;
            items[count++] = list.items[i];
            placed |= (uint64_t)1 << i;
        }
        while (next < list.count && list.items[next].kind != STORY_FACT && list.items[next].kind != STORY_AMONG) next++;
        if (next == list.count) return (story_literals_t){items, count};
        items[count++] = list.items[next];
        bound |= variables_in(&list.items[next]);
    }
}

story_literals_t wits_order_story_effects(story_reader_t *reader, literal_list_t list, span_t span) {
    if (is_too_long(reader, list.count, span, "effects")) return (story_literals_t){0};
    story_literal_t *items = BUMP_NEW(reader->checker->keep, story_literal_t, list.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        if (list.items[i].kind == STORY_NO_FACT) items[count++] = list.items[i];
    }
    for (uint32_t i = 0; i < list.count; i++) {
        if (list.items[i].kind != STORY_NO_FACT) items[count++] = list.items[i];
    }
    return (story_literals_t){items, count};
}
