// Reading conditions, effects and the initial facts.
#include "reader.h"

static const struct {
    const char *feature;
    const char *words[16];
} lacking[] = {
    {"numbers",
     {":functions", ":metric", "increase", "decrease", "assign", "scale-up", "scale-down", "<", ">", "<=", ">="}},
    {"disjunction", {"or", "imply"}},
    {"existential quantifiers", {"exists"}},
    {"conditional effects", {"when"}},
    {"time", {":durative-action", ":durative-method", ":duration", ":process", ":event"}},
    {"derived predicates", {":derived", ":axiom"}},
    {"preferences", {"preference"}},
    {"uncertain effects", {"oneof", "probabilistic"}},
    {"causal links", {":causal-links", ":causallinks"}},
    {"constraints on the states of a plan",
     {":constraints", "always", "sometime", "at-most-once", "before", "after", "between", "hold-before", "hold-after",
      "hold-between"}},
};

static _Noreturn void refuse(const hddl_reader_t *reader, word_t word, const char *feature) {
    hddl_fail(reader->in, word, "unsupported", "Wits does not plan with %s ('%.*s')", feature, SPELLED(word));
}

void hddl_refuse_feature(const hddl_reader_t *reader, word_t word) {
    for (uint32_t i = 0; i < COUNT_OF(lacking); i++) {
        for (const char *const *keyword = lacking[i].words; *keyword; keyword++) {
            if (hddl_is(word, *keyword)) refuse(reader, word, lacking[i].feature);
        }
    }
}

// ---- Terms

static bool is_in_sight(const hddl_reader_t *reader, uint32_t variable) {
    return variable < reader->scope->parameter_count || reader->for_all >> variable & 1;
}

// The innermost of that exact spelling, or else in another letter case.
static hddl_term_t find_variable(const hddl_reader_t *reader, word_t word) {
    uint32_t found = NONE;
    for (uint32_t i = reader->scope->variables.count; i--;) {
        const char *name = reader->scope->variables.items[i].name;
        if (!is_in_sight(reader, i) || !hddl_is(word, name)) continue;
        if (!memcmp(name, word.text, word.length)) return HDDL_VARIABLE | i;
        if (found == NONE) found = i;
    }
    if (found == NONE) hddl_fail(reader->in, word, "unknown-name", "%.*s is not among the :parameters", SPELLED(word));
    return HDDL_VARIABLE | found;
}

static hddl_term_t read_term(hddl_reader_t *reader) {
    word_t word = take_word(reader->in, WORD_NAME, "an object, a variable or ')'");
    return word.text[0] == '?' ? find_variable(reader, word) : hddl_resolve(reader->in, &reader->objects, word);
}

static void read_terms_into(hddl_reader_t *reader, word_t open, word_t name, uint32_t count, hddl_term_t *terms) {
    uint32_t given = 0;
    for (; !hddl_closes(reader->in, open); given++) {
        hddl_term_t term = read_term(reader);
        if (given < count) terms[given] = term;
    }
    if (given != count)
        hddl_fail(reader->in, name, "arguments", "'%.*s' takes %u argument%s, not %u", SPELLED(name), count,
                  count == 1 ? "" : "s", given);
}

const hddl_term_t *hddl_read_terms(hddl_reader_t *reader, word_t open, word_t name, uint32_t count) {
    hddl_term_t *terms = BUMP_NEW(reader->bump, hddl_term_t, count);
    read_terms_into(reader, open, name, count, terms);
    return terms;
}

// A domain may call a predicate `between` or `after`, so its own names come first.
static uint32_t find_predicate(hddl_reader_t *reader, word_t name) {
    uint32_t predicate = hddl_find(reader->in, &reader->predicates, name);
    if (predicate != NONE) return predicate;
    hddl_refuse_feature(reader, name);
    return hddl_resolve(reader->in, &reader->predicates, name);
}

// ---- Formulas

typedef struct formula_t {
    hddl_literals_t *literals;
    bool is_effect, negated;
    uint32_t depth;
} formula_t;

static void read_formula(hddl_reader_t *reader, formula_t formula);

static void read_literal(hddl_reader_t *reader, formula_t formula, word_t open, word_t name) {
    scanner_t *in = reader->in;
    hddl_literal_t literal = {.negated = formula.negated, .for_all = reader->for_all, .line = name.line};
    if (hddl_is(name, "=")) {
        if (in->next.kind == WORD_OPEN) refuse(reader, name, "numbers");
        literal.test = HDDL_EQUALS;
        literal.term_count = 2;
        literal.terms = hddl_read_terms(reader, open, name, 2);
    } else if (hddl_is(name, "sortof")) {
        hddl_term_t term = read_term(reader);
        take_keyword(in, "-");
        literal.test = HDDL_SORT_OF;
        literal.symbol = hddl_resolve(in, &reader->types, take_word(in, WORD_NAME, "a type"));
        literal.term_count = 1;
        literal.terms = wits_bump_copy(reader->bump, &term, 1, sizeof term);
        hddl_close(in, open);
    } else {
        literal.symbol = find_predicate(reader, name);
        literal.term_count = reader->model->predicates.items[literal.symbol].arity;
        literal.terms = hddl_read_terms(reader, open, name, literal.term_count);
    }
    if (formula.is_effect && literal.test != HDDL_FACT)
        hddl_fail(in, name, "syntax", "'%.*s' is a test, and cannot be an effect", SPELLED(name));
    BUMP_PUSH(reader->bump, *formula.literals, literal);
}

static void read_for_all(hddl_reader_t *reader, formula_t formula, word_t keyword) {
    if (formula.is_effect) refuse(reader, keyword, "quantified effects");
    if (formula.negated) refuse(reader, keyword, "negated quantifiers");
    uint64_t outer = reader->for_all;
    uint32_t first = reader->scope->variables.count;
    if (first >= HDDL_MAX_VARIABLES)
        hddl_fail(reader->in, keyword, "limit", "there are more than %d variables here", HDDL_MAX_VARIABLES);
    reader->most_variables = HDDL_MAX_VARIABLES;
    hddl_read_variables(reader, take_word(reader->in, WORD_OPEN, "'(' and the variables"));
    for (uint32_t i = first; i < reader->scope->variables.count; i++) reader->for_all |= UINT64_C(1) << i;
    read_formula(reader, formula);
    reader->for_all = outer;
}

static void read_formula(hddl_reader_t *reader, formula_t formula) {
    scanner_t *in = reader->in;
    word_t open = take_word(in, WORD_OPEN, "'('");
    if (++formula.depth > HDDL_MAX_NESTING)
        hddl_fail(in, open, "limit", "this is nested more than %d deep", HDDL_MAX_NESTING);
    if (!formula.negated && hddl_closes(in, open)) return;
    word_t name = take_word(in, WORD_NAME, "a predicate");
    if (hddl_is(name, "and")) {
        if (formula.negated) refuse(reader, name, "disjunction, which a negated conjunction is");
        while (!hddl_closes(in, open)) read_formula(reader, formula);
    } else if (hddl_is(name, "not")) {
        formula.negated = !formula.negated;
        read_formula(reader, formula);
        hddl_close(in, open);
    } else if (hddl_is(name, "forall")) {
        read_for_all(reader, formula, name);
        hddl_close(in, open);
    } else {
        read_literal(reader, formula, open, name);
    }
}

void hddl_read_condition(hddl_reader_t *reader, hddl_literals_t *literals) {
    read_formula(reader, (formula_t){.literals = literals});
}

void hddl_read_effects(hddl_reader_t *reader, hddl_literals_t *literals) {
    read_formula(reader, (formula_t){.literals = literals, .is_effect = true});
}

// ---- The initial state

static void add_fact(hddl_reader_t *reader, uint32_t index, const hddl_term_t *terms) {
    hddl_predicate_t *predicate = &reader->model->predicates.items[index];
    for (uint32_t i = 0; i < predicate->arity; i++) BUMP_PUSH(reader->bump, predicate->facts, terms[i]);
    predicate->fact_count++;
}

// Reads on for as long as the facts are right and laid out as programs write them, `(name a b)`.
static void read_usual_facts(hddl_reader_t *reader) {
    scanner_t *in = reader->in;
    const char *rest = in->next.text;
    uint32_t line = in->next.line;
    hddl_term_t terms[HDDL_MAX_ARITY] = {0};
    for (word_t word; *rest == '(' && read_usual_name(rest + 1, in->end, &word);) {
        uint32_t index = hddl_find_exactly(&reader->predicates, word), count = 0;
        if (index == NONE) break;
        uint32_t arity = reader->model->predicates.items[index].arity;
        const char *at = word.text + word.length;
        for (; count < arity && *at == ' ' && read_usual_name(at + 1, in->end, &word); at = word.text + word.length) {
            if ((terms[count] = hddl_find_exactly(&reader->objects, word)) == NONE) break;
            count++;
        }
        if (count < arity || *at != ')') break;
        add_fact(reader, index, terms);
        for (rest = at + 1; *rest == ' ' || *rest == '\n' || *rest == '\t'; rest++) line += *rest == '\n';
    }
    in->next = (word_t){.text = rest, .line = line};
    hddl_advance(in);
}

static void read_any_fact(hddl_reader_t *reader) {
    scanner_t *in = reader->in;
    word_t open = take_word(in, WORD_OPEN, "a fact or ')'"), name = take_word(in, WORD_NAME, "a predicate");
    if (hddl_is(name, "=")) refuse(reader, name, "numbers");
    if (hddl_is(name, "not") || hddl_is(name, "and"))
        hddl_fail(in, name, "syntax", ":init lists the facts that are true, with no '%.*s'", SPELLED(name));
    uint32_t index = find_predicate(reader, name);
    hddl_term_t terms[HDDL_MAX_ARITY] = {0};
    read_terms_into(reader, open, name, reader->model->predicates.items[index].arity, terms);
    add_fact(reader, index, terms);
}

void hddl_read_facts(hddl_reader_t *reader, word_t open) {
    for (read_usual_facts(reader); !hddl_closes(reader->in, open); read_usual_facts(reader)) read_any_fact(reader);
}
