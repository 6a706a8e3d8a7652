// Perception's row in the table of systems.
#include "sense/sense.h"
#include "world/compiler.h"

static const target_t *check_target(checker_t *checker, const term_t *term) {
    wits_report(checker->reporter, term->span, E_NOT_WRITABLE, "only a whole memory, or a writable fact, can be set");
    return NULL;
}

static void declare(checker_t *checker, symbol_t *symbol, const type_t *type, const uint32_t *preset) {
    symbol->data =
        wits_add_variable(compiler_of(checker), symbol->span, (declared_t){0, .name = symbol->name, type}, preset);
    wits_report(checker->reporter, symbol->span, E_SYNTAX, "there are no props");
}

static void prepare(compiler_t *compiler) {
    static const props_t props = {declare, check_target};
    compiler->props = &props;
}

const system_t wits_sense_system = {.prepare = prepare};
