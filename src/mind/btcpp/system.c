// The dialect's row in the table of systems: its switch, and the functions that imported scripts need.
//
//   dialect btcpp        bit_and(a, b)    bit_or(a, b)    bit_xor(a, b)
#include "mind/btcpp/visit.h"

// ---- The switch

static void resolve_dialect(checker_t *checker, symbol_t *symbol) {
    note_use(checker->reporter, symbol->name, "dialect"); // the name is one of the engine's
    phrase_t phrase = wits_declaration_phrase(checker, symbol, NULL);
    wits_end_phrase(&phrase);
    if (strcmp(symbol->name, "btcpp") != 0)
        wits_report(checker->reporter, symbol->span, E_UNKNOWN_NAME,
                    "there is no dialect '%s'; the only one is 'btcpp'", symbol->name);
}

static const declaration_kind_t dialect_kind = {{"a dialect", SPACE_UNNAMED, resolve_dialect, NULL, false},
                                                .keyword = "dialect"};

// The system's part of the program says, for each file, whether it has the switch.
static bool is_switched_on(const wits_program *program, const file_t *file) {
    const bool *files = program->parts[row_of(program, &wits_btcpp_system)];
    return file->index < program->files.count && files[file->index];
}

static void survey(compiler_t *compiler) {
    wits_program *program = compiler->program;
    bool *files = BUMP_NEW(&program->bump, bool, program->files.count);
    program->parts[row_of(program, &wits_btcpp_system)] = files;
    for (uint32_t i = 0; i < compiler->symbols.count; i++) {
        const symbol_t *symbol = compiler->symbols.items[i];
        if (symbol->kind == &dialect_kind.symbol) files[symbol->span.file->index] = true;
    }
    for (uint32_t i = 0; i < compiler->symbols.count; i++) {
        symbol_t *symbol = compiler->symbols.items[i];
        if (symbol->kind == &wits_composite_kind.symbol && is_switched_on(program, symbol->span.file))
            symbol->kind = &wits_dialect_composite_kind.symbol;
    }
}

void wits_require_dialect(checker_t *checker, const term_t *word) {
    if (is_switched_on(compiler_of(checker)->program, word->span.file)) return;
    wits_report(
        checker->reporter, word->word, E_UNKNOWN_KEYWORD,
        "'%s' belongs to the dialect of BehaviorTree.CPP; to switch that on, put 'dialect btcpp' in this file%s",
        word->text, *word->text <= 'Z' ? " (Wits's own keywords are in lower case)" : "");
}

// ---- Bits

static void combine_bits(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)machine;
    uint32_t a = arguments[0], b = arguments[1];
    char initial = *(const char *)data;
    *result = initial == 'a' ? a & b : initial == 'o' ? a | b : a ^ b;
}

static const expr_t *use_bits(checker_t *checker, const term_t *term) {
    wits_require_dialect(checker, term);
    const expr_t *a = wits_check_as(checker, term->operands, INT_TYPE);
    const expr_t *b = wits_check_as(checker, term->operands->next, INT_TYPE);
    return wits_make_expr(checker, (expr_t){OP_HOOK, INT_TYPE, term->span, OPERANDS(a, b),
                                            .hook = {combine_bits, term->text + strlen("bit_")},
                                            .meaning = hash_text(0, term->text)});
}

static const function_t bit_and = {"bit_and", 2, use_bits}, bit_or = {"bit_or", 2, use_bits},
                        bit_xor = {"bit_xor", 2, use_bits};

// ---- The row

static const declaration_kind_t *const declarations[] = {&dialect_kind, NULL};
static const function_t *const functions[] = {&bit_and, &bit_or, &bit_xor, NULL};
static const clause_kind_t *const clauses[] = {&wits_failure_if_kind, &wits_success_if_kind, &wits_skip_if_kind,
                                               &wits_skip_unless_kind, NULL};
static const phrasing_t *const phrasings[] = {&wits_skipped_phrasing,
                                              &wits_yielded_phrasing,
                                              &wits_spent_phrasing,
                                              &wits_undecided_phrasing,
                                              &wits_unchanged_phrasing,
                                              &wits_impossible_phrasing,
                                              NULL};

#define X(name) &wits_##name##_form.kind,
static const node_kind_t *const nodes[] = {FORMS_OF_DIALECT(X) NULL};
#undef X

const system_t wits_btcpp_system = {.declarations = declarations,
                                    .nodes = nodes,
                                    .clauses = clauses,
                                    .functions = functions,
                                    .phrasings = phrasings,
                                    .survey = survey};
