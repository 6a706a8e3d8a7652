// Masks: the tags under which a behavior or a statement may run.
//
//   only TAGS    except TAGS        where TAGS is a tag, or SET.TAG, joined by `and`, `or` and `not`
//
// A mask is a node with a guard of its own, around the statement. So it is tested before the statement's conditions,
// and for a whole block at once however costly those are.
#include "world/builder.h"
#include "world/trace.h"

static uint64_t all_of(const variable_t *tags) {
    return UINT64_MAX >> (64 - tags->declared.type->count);
}

// ---- Reading

static const mask_t *keep(checker_t *checker, mask_t mask) {
    return wits_bump_copy(checker->scratch, &mask, 1, sizeof mask);
}

static const mask_t *narrow(checker_t *checker, const mask_t *mask, mask_t by) {
    const mask_t *others = NULL;
    for (; mask; mask = mask->next) {
        if (mask->tags == by.tags)
            by.allowed &= mask->allowed;
        else
            others = keep(checker, (mask_t){mask->tags, mask->allowed, mask->span, others});
    }
    by.next = others;
    return keep(checker, by);
}

// Its `tags` is null after an error, here and below.
static mask_t find_tag(checker_t *checker, const term_t *term) {
    const compiler_t *compiler = compiler_of(checker);
    near_miss_t miss = near_miss(checker->reporter, term->text);
    mask_t found = {.span = term->span};
    for (uint32_t i = 0; i < compiler->tags.count; i++) {
        symbol_t *set = compiler->tags.items[i];
        const variable_t *tags = wits_variable_of(set);
        if (tags->declared.type == ERROR_TYPE) return (mask_t){0};
        if (term->kind == TERM_MEMBER && !term_is(term->operands, set->name)) continue;
        for (uint32_t k = 0; k < tags->declared.type->count; k++) {
            wits_consider_spelling(&miss, tags->declared.type->members[k]);
            if (!is_use_of(checker->reporter, term->text, tags->declared.type->members[k])) continue;
            if (term->kind == TERM_MEMBER) note_use(checker->reporter, term->operands->text, set->name);
            if (found.tags)
                wits_report(checker->reporter, term->span, E_AMBIGUOUS, "this could be %s.%s or %s.%s; say which",
                            found.tags->declared.name, term->text, set->name, term->text);
            found = (mask_t){tags, UINT64_C(1) << k, term->span, NULL};
            set->used = true;
        }
    }
    if (!found.tags)
        wits_report(checker->reporter, term->span, E_UNKNOWN_NAME, "unknown tag '%.*s'%s", (int)term->span.length,
                    term->span.file->text + term->span.at, wits_suggestion(checker->reporter, &miss));
    return found;
}

static mask_t invert(mask_t mask) {
    if (mask.tags) mask.allowed ^= all_of(mask.tags);
    return mask;
}

static mask_t read_one_set(checker_t *checker, const term_t *term) {
    if (term->kind == TERM_NAME || term->kind == TERM_MEMBER) return find_tag(checker, term);
    if (is_operator(term, "not")) return invert(read_one_set(checker, term->operands));
    if (!is_operator(term, "or") && !is_operator(term, "and")) {
        if (term->kind != TERM_ERROR)
            wits_report(checker->reporter, term->span, E_SYNTAX,
                        "expected tags, joined by 'and', 'or' and 'not'; a condition goes after 'while'");
        return (mask_t){0};
    }
    mask_t a = read_one_set(checker, term->operands), b = read_one_set(checker, term->operands->next);
    if (a.tags && b.tags && a.tags != b.tags)
        wits_report(checker->reporter, term->word, E_TYPE,
                    "this joins tags of '%s' and of '%s'; give each set its own 'only' or 'except', or use 'while'",
                    a.tags->declared.name, b.tags->declared.name);
    return (mask_t){a.tags == b.tags ? a.tags : NULL,
                    *term->text == 'o' ? a.allowed | b.allowed : a.allowed & b.allowed, term->span, NULL};
}

static void read_tags(checker_t *checker, const term_t *term, bool is_only, const mask_t **mask) {
    // Each side of these narrows the mask by itself, so they may be of different sets.
    if (is_operator(term, is_only ? "and" : "or")) {
        read_tags(checker, term->operands, is_only, mask);
        read_tags(checker, term->operands->next, is_only, mask);
        return;
    }
    mask_t own = read_one_set(checker, term);
    if (own.tags) *mask = narrow(checker, *mask, is_only ? own : invert(own));
}

bool wits_take_mask(checker_t *checker, phrase_t *phrase, const mask_t **mask) {
    bool is_only = wits_take(phrase, "only");
    if (!is_only && !wits_take(phrase, "except")) return false;
    read_tags(checker, wits_take_term(phrase, "a tag"), is_only, mask);
    return true;
}

// ---- Building

static const runner_t mask_runner = {.name = "mask",
                                     wits_start_first,
                                     wits_tick_first,
                                     wits_halt_first,
                                     .wraps = true,
                                     .adopt = wits_adopt_as_is,
                                     .is_barred = wits_first_is_barred};

// The tags that are allowed or those that are not, whichever are fewer: that keeps both the guard and its words short.
static uint64_t fewer_of(const mask_t *mask) {
    uint32_t allowed = count_bits(mask->allowed);
    return allowed && 2 * allowed <= mask->tags->declared.type->count ? mask->allowed : invert(*mask).allowed;
}

static const expr_t *test_of(checker_t *checker, const mask_t *mask) {
    const expr_t *tags = wits_read_variable(checker, mask->span, mask->tags);
    const expr_t *any = wits_make_constant(checker, mask->span, BOOL_TYPE, NULL);
    for (uint64_t bits = fewer_of(mask); bits; bits &= bits - 1) {
        const expr_t *tag = wits_make_constant(checker, mask->span, tags->type, &(uint32_t){lowest_bit(bits)});
        const expr_t *is =
            wits_make_expr(checker, (expr_t){OP_EQUAL_WORDS, BOOL_TYPE, mask->span, OPERANDS(tags, tag)});
        any = wits_make_expr(checker, (expr_t){OP_OR, BOOL_TYPE, mask->span, OPERANDS(any, is)});
    }
    return fewer_of(mask) == mask->allowed ? any : wits_apply(checker, mask->span, "not", any, NULL);
}

// "only for driver or gunner (seat is passenger)"
static uint32_t phrasing_of(builder_t *builder, const mask_t *mask) {
    const type_t *type = mask->tags->declared.type;
    const char *text = fewer_of(mask) == mask->allowed ? "only for" : fewer_of(mask) ? "not for" : "for any tag";
    for (uint64_t bits = fewer_of(mask); bits; bits &= bits - 1)
        text = wits_bump_format(builder->checker->scratch, "%s%s %s", text, bits == fewer_of(mask) ? "" : " or",
                                type->members[lowest_bit(bits)]);
    text = wits_bump_format(builder->keep, "%s (%s is " SLOT ")", text, type->name);
    return wits_intern_phrasing(builder->compiler, KEEP(builder, (phrasing_t){text, {type, BOOL_TYPE}, .count = 2}),
                                hash_text(0, text));
}

draft_t *wits_apply_mask(builder_t *builder, const mask_t *mask, draft_t *inner) {
    if (!mask) return inner;
    checker_t *checker = builder->checker;
    uint32_t count = 0;
    for (const mask_t *each = mask; each; each = each->next) count++;
    condition_test_t *tests = BUMP_NEW(builder->keep, condition_test_t, count), *test = tests;
    const expr_t *all = NULL;
    for (const mask_t *each = mask; each; each = each->next, test++) {
        const expr_t *shown[] = {test_of(checker, each), wits_read_variable(checker, each->span, each->tags)};
        all =
            all ? wits_make_expr(checker, (expr_t){OP_AND, BOOL_TYPE, each->span, OPERANDS(all, shown[0])}) : shown[0];
        if (builder->only_checking) continue;
        *test = (condition_test_t){wits_compile_expr(builder->compiler, wits_make_tuple(checker, each->span, shown, 2)),
                                   {ENDS_FALSE, each->next ? (uint32_t)(test - tests) + 1 : ENDS_TRUE},
                                   phrasing_of(builder, each),
                                   .registers = {1}};
    }
    condition_t *condition = wits_make_unworded_condition(builder, all);
    condition->tests = tests;
    draft_t *draft = wits_end_as_first(wits_draft_part(builder, &mask_runner, NULL, inner));
    draft->node.entry = draft->node.hold = condition;
    draft->mask = mask;
    return draft;
}
