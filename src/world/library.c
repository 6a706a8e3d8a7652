// The library of declarations in std/.
//
//   use FILE [including NAME, NAME ...]
//
// Only what the program names is declared, and what that names in turn. So the rest costs nothing, and does not bring
// in the systems that it would need.
#include "world/compiler.h"

static const struct {
    const char *name;
    const char *const *lines;
} libraries[] = {
#include "world/library.inc"
};

typedef struct library_entry_t {
    const statement_t *statement; // null once it has been taken
    struct library_entry_t *next; // of the same name
} library_entry_t;

typedef struct shelf_t {
    compiler_t *compiler;
    void (*declare)(compiler_t *compiler, const statement_t *statement);
    const statement_t *opened[COUNT_OF(libraries)];
    map_t offers;               // by name
    const statement_t *reading; // the declaration whose names are being taken
} shelf_t;

// ---- Opening

const statement_t *wits_parse_built_in(compiler_t *compiler, const char *name, const char *text, size_t size) {
    wits_program *program = compiler->program;
    file_t *file = (file_t *)wits_open_file(&program->bump, name, program->files.count, text, size);
    file->is_library = true;
    BUMP_PUSH(&program->bump, program->files, file);
    bool whole = true;
    return wits_parse(file, &program->bump, &compiler->scratch, &compiler->reporter, &whole);
}

static const statement_t *parse_library(compiler_t *compiler, uint32_t number) {
    ARRAY(char) text = {0};
    for (const char *const *line = libraries[number].lines; *line; line++) {
        for (const char *at = *line; *at; at++) BUMP_PUSH(&compiler->scratch, text, *at);
        BUMP_PUSH(&compiler->scratch, text, '\n');
    }
    const char *name = wits_bump_format(&compiler->scratch, "std/%s.wits", libraries[number].name);
    return wits_parse_built_in(compiler, name, text.items, text.count);
}

static void offer(shelf_t *shelf, const statement_t *statement) {
    const term_t *name = statement->terms->next;
    if (term_is(statement->terms, wits_use_kind.keyword)) {
        shelf->declare(shelf->compiler, statement);
    } else if (name && name->kind != TERM_TEXT) {
        bump_t *scratch = &shelf->compiler->scratch;
        library_entry_t own = {statement, wits_map_get(&shelf->offers, hash_text(0, name->text))};
        wits_map_put(scratch, &shelf->offers, hash_text(0, name->text), wits_bump_copy(scratch, &own, 1, sizeof own));
    }
}

// The file's statements; or null, with an error.
static const statement_t *open_library(shelf_t *shelf, const symbol_t *use) {
    compiler_t *compiler = shelf->compiler;
    const char *all = "";
    for (uint32_t i = 0; i < COUNT_OF(libraries); i++) {
        all = wits_bump_format(&compiler->scratch, "%s%s'%s'", all, i ? ", " : "", libraries[i].name);
        if (strcmp(libraries[i].name, use->name) != 0) continue;
        if (shelf->opened[i]) return shelf->opened[i];
        shelf->opened[i] = parse_library(compiler, i);
        for (const statement_t *each = shelf->opened[i]; each; each = each->next) offer(shelf, each);
        return shelf->opened[i];
    }
    wits_report(&compiler->reporter, use->span, E_UNKNOWN_NAME, "the library has no file '%s'; it has %s", use->name,
                all);
    return NULL;
}

static void check_included(reporter_t *reporter, const symbol_t *use, const statement_t *file, const term_t *name) {
    near_miss_t miss = near_miss(reporter, name->text);
    for (; file; file = file->next) {
        const char *own = file->terms->next ? file->terms->next->text : "";
        if (is_use_of(reporter, name->text, own)) return;
        wits_consider_spelling(&miss, own);
    }
    wits_report(reporter, name->span, E_UNKNOWN_NAME, "'%s' declares no '%s'%s", use->name, name->text,
                wits_suggestion(reporter, &miss));
}

static void read_use(shelf_t *shelf, const symbol_t *use) {
    const statement_t *file = open_library(shelf, use);
    note_use(&shelf->compiler->reporter, use->name, "use"); // the name is one of the engine's
    phrase_t phrase = wits_declaration_phrase(&shelf->compiler->checker, use, NULL);
    for (bool more = wits_take(&phrase, "including"); more; more = wits_take(&phrase, ",")) {
        const term_t *name = wits_take_name(&phrase, "the name of a declaration");
        if (file && !phrase.failed) check_included(phrase.reporter, use, file, name);
    }
    wits_end_phrase(&phrase);
}

// ---- Taking what is named

static bool is_declared(const checker_t *checker, uint64_t key) {
    for (space_t space = 0; space < SPACE_UNNAMED; space++) {
        if (wits_map_get(&checker->declared[space], key)) return true;
    }
    return false;
}

// A tactic needs behaviors of the program's, so it is not taken for a fact, a hint or a query's test of its name.
static bool may_mean_node(const shelf_t *shelf, const term_t *term, uint64_t key) {
    if (term_is(shelf->reading->terms, wits_use_kind.keyword)) return true;
    return term->kind == TERM_CALL && !term_is(shelf->reading->terms, "query") &&
           !is_declared(&shelf->compiler->checker, key);
}

static void take(shelf_t *shelf, const term_t *term) {
    compiler_t *compiler = shelf->compiler;
    uint64_t key = hash_text(0, term->text);
    for (library_entry_t *each = wits_map_get(&shelf->offers, key); each; each = each->next) {
        const statement_t *statement = each->statement;
        if (!statement) continue;
        const declaration_kind_t *kind = wits_find_declaration_kind(compiler, statement->terms->text, NULL);
        if (kind && kind->symbol.space == SPACE_NODES && !may_mean_node(shelf, term, key)) continue;
        each->statement = NULL;
        bool is_hidden = kind && kind->symbol.space != SPACE_UNNAMED &&
                         wits_map_get(&compiler->checker.declared[kind->symbol.space], key);
        if (!is_hidden) shelf->declare(compiler, statement);
    }
}

static void take_for_terms(shelf_t *shelf, const term_t *term) {
    for (; term; term = term->next) {
        if (term->kind == TERM_NAME || term->kind == TERM_CALL) take(shelf, term);
        take_for_terms(shelf, term->operands);
        take_for_terms(shelf, term->preset);
    }
}

static void take_for_block(shelf_t *shelf, const statement_t *line) {
    for (; line; line = line->next) {
        take_for_terms(shelf, line->terms);
        take_for_block(shelf, line->body);
    }
}

// The list of symbols grows as it is read.
void wits_use_libraries(compiler_t *compiler, void (*declare)(compiler_t *compiler, const statement_t *statement)) {
    shelf_t shelf = {compiler, .declare = declare};
    for (uint32_t i = 0; i < compiler->symbols.count; i++) {
        if (compiler->symbols.items[i]->kind == &wits_use_kind.symbol) read_use(&shelf, compiler->symbols.items[i]);
    }
    for (uint32_t i = 0; shelf.offers.count && i < compiler->symbols.count; i++) {
        const statement_t *statement = shelf.reading = compiler->symbols.items[i]->statement;
        const term_t *name = statement->terms->next; // which does not name anything else
        take_for_terms(&shelf, name->operands);
        take_for_terms(&shelf, name->next);
        take_for_block(&shelf, statement->body);
    }
}

const declaration_kind_t wits_use_kind = {{.noun = "a file of the library", .space = SPACE_UNNAMED}, .keyword = "use"};
