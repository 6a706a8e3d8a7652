// Characters: each names its parent and states only what differs.
//
//   character NAME [: PARENT] {
//     runs BEHAVIOR[(ARGUMENTS)]
//     style STYLE
//     BLOCK { PARAMETER = CONSTANT ... }
//     BLOCK.PARAMETER = CONSTANT
//     FACT = CONSTANT
//     EDIT (see edits.c)
//     A SYSTEM'S OWN LINE (see character_line_t)
//   }
//
// `object` is the same, for things that are there to be perceived and mostly have no mind.
#include "world/edits.h"
#include "world/mail/mail.h"
#include "world/styles.h"

typedef struct pending_character_t {
    character_t *character;
    const term_t *runs; // its own, or the nearest ancestor's
    edits_t edits;
    map_t overridden; // the variables that it sets itself, by a hash of their addresses
    uint32_t depth;
} pending_character_t;

// The phrase stands after the name.
static void read_override(checker_t *checker, pending_character_t *pending, phrase_t *phrase,
                          const variable_t *variable) {
    span_t name = phrase->last ? phrase->last->span : phrase->statement->span;
    phrase->failed |= !variable;
    wits_expect(phrase, "=");
    const term_t *value = wits_take_term(phrase, "a value");
    wits_end_phrase(phrase);
    if (!variable) return;
    character_t *character = pending->character;
    if (wits_map_get(&pending->overridden, address_key(variable)))
        wits_report(checker->reporter, name, E_DUPLICATE, "'%s' already sets %s", character->declared.name,
                    variable->declared.name);
    wits_map_put(checker->scratch, &pending->overridden, address_key(variable), character);
    override_t override = {variable, wits_check_constant(checker, value, variable->declared.type), false};
    BUMP_PUSH(checker->keep, character->overrides, override);
}

// Reports `name: value`, and says whether the line was that.
static bool refuse_colon(phrase_t *phrase) {
    const term_t *label = phrase->statement->label;
    if (label)
        wits_report(phrase->reporter, label->span, E_SYNTAX, "a character changes a value with '%s = ...'",
                    label->text);
    return label != NULL;
}

static void read_block(checker_t *checker, pending_character_t *pending, phrase_t *phrase, const symbol_t *block) {
    for (const statement_t *line = wits_take_block(phrase); line; line = line->next) {
        phrase_t inner = wits_phrase(checker->reporter, line);
        if (refuse_colon(&inner)) continue;
        const variable_t *parameter =
            wits_check_parameter(checker, block, wits_take_name(&inner, "the name of a parameter"));
        read_override(checker, pending, &inner, parameter);
    }
    wits_end_phrase(phrase);
}

static void read_values(checker_t *checker, pending_character_t *pending, phrase_t *phrase) {
    bool dotted = phrase->next->kind == TERM_MEMBER && phrase->next->operands->kind == TERM_NAME;
    const term_t *term = dotted ? wits_take_term(phrase, "") : wits_take_name(phrase, "'runs', or a value to change");
    const variable_t *inside = wits_variable_inside(checker, term);
    if (inside) {
        read_override(checker, pending, phrase, inside);
        return;
    }
    const symbol_t *symbol =
        wits_look_up(checker, SPACE_VALUES, dotted ? term->operands : term, "parameter block, fact or memory");
    if (!symbol) return;
    if (symbol->kind == &wits_params_kind.symbol && dotted)
        read_override(checker, pending, phrase, wits_check_parameter(checker, symbol, term));
    else if (symbol->kind == &wits_params_kind.symbol)
        read_block(checker, pending, phrase, symbol);
    else if (wits_variable_of(symbol) && !dotted)
        read_override(checker, pending, phrase, wits_variable_of(symbol));
    else
        wits_report(checker->reporter, term->span, E_NOT_WRITABLE,
                    "a character can change only a parameter, or the first value of a whole fact or memory");
}

// A keyword gives way to a value of its name: `order = 2`, or a block of parameters.
static const character_line_t *kind_of_line(checker_t *checker, const statement_t *line) {
    const wits_program *program = compiler_of(checker)->program;
    const term_t *first = line->terms, *second = first->next;
    bool is_value = second ? term_is(second, "=") : line->brace.file && wits_peek(checker, SPACE_VALUES, first->text);
    for (uint32_t i = 0; i < program->system_count; i++) {
        for (const character_line_t *const *kind = program->systems[i]->character_lines; kind && *kind; kind++) {
            if ((*kind)->keyword) note_keyword(checker->reporter, first->text, (*kind)->keyword);
            if ((*kind)->keyword ? !is_value && term_is(first, (*kind)->keyword) : (*kind)->matches(checker, line))
                return *kind;
        }
    }
    return NULL;
}

void wits_read_character_lines(compiler_t *compiler) {
    for (uint32_t i = 0; i < compiler->program->characters.count; i++) {
        character_t *character = compiler->program->characters.items[i];
        if (character->parent) memcpy(character->parts, character->parent->parts, sizeof character->parts);
        for (const statement_t *line = character->symbol->statement->body; line; line = line->next) {
            const character_line_t *kind =
                wits_is_edit(line) || line->label ? NULL : kind_of_line(&compiler->checker, line);
            if (!kind) continue;
            phrase_t phrase = wits_phrase(&compiler->reporter, line);
            if (kind->keyword) wits_take(&phrase, kind->keyword);
            kind->read(compiler, character, &phrase);
            wits_end_phrase(&phrase);
        }
    }
}

static void read_lines(checker_t *checker, pending_character_t *pending, const statement_t *lines) {
    static const char *const other_keywords[] = {"style", "insert", "replace", "remove", "on"};
    bool has_own_mind = false;
    for (const statement_t *line = lines; line; line = line->next) {
        phrase_t phrase = wits_phrase(checker->reporter, line);
        if (wits_is_edit(line) || refuse_colon(&phrase) || kind_of_line(checker, line)) continue;
        for (uint32_t i = 0; i < COUNT_OF(other_keywords); i++)
            note_keyword(checker->reporter, line->terms->text, other_keywords[i]);
        if (wits_read_own_style(checker, pending->character, line)) continue;
        const term_t *second = line->terms->next;
        if (second && second->kind != TERM_MARK && line->terms->kind == TERM_NAME) {
            wits_expect(&phrase, "runs");
        } else if (second || line->brace.file || !wits_take(&phrase, "runs")) {
            read_values(checker, pending, &phrase);
            continue;
        }
        pending->runs = wits_take_term(&phrase, "a behavior");
        wits_end_phrase(&phrase);
        if (has_own_mind) wits_report(checker->reporter, line->span, E_DUPLICATE, "a character runs one behavior");
        has_own_mind = true;
    }
}

// Its ancestors' edits are kept for as long as it runs the behavior that they were written for.
static void read_edits(checker_t *checker, pending_character_t *own, const pending_character_t *parent,
                       const statement_t *lines) {
    own->edits = (edits_t){0};
    if (parent && parent->runs && own->runs && !strcmp(parent->runs->text, own->runs->text)) {
        for (uint32_t i = 0; i < parent->edits.all.count; i++)
            BUMP_PUSH(checker->scratch, own->edits.all, parent->edits.all.items[i]);
        own->edits.inherited = parent->edits.all.count;
        own->edits.meaning = parent->edits.meaning;
    }
    for (const statement_t *line = lines; line; line = line->next) {
        if (!wits_is_edit(line)) continue;
        if (!own->runs)
            wits_report(checker->reporter, line->terms->span, E_SYNTAX, "'%s' runs no behavior that this could change",
                        own->character->declared.name);
        wits_read_edit(checker, line, &own->edits);
    }
}

void wits_resolve_character(checker_t *checker, symbol_t *symbol) {
    wits_program *program = compiler_of(checker)->program;
    pending_character_t *pending = BUMP_NEW(checker->scratch, pending_character_t, 1);
    character_t *character = BUMP_NEW(checker->keep, character_t, 1);
    phrase_t phrase = wits_declaration_phrase(checker, symbol, NULL);
    const symbol_t *parent = wits_take(&phrase, ":") ? wits_look_up(checker, SPACE_CHARACTERS,
                                                                    wits_take_name(&phrase, "its parent"), "character")
                                                     : NULL;
    if (parent) *pending = *(const pending_character_t *)parent->data;
    *character = (character_t){{WITS_KIND_CHARACTER, .name = symbol->name, NULL}, .parent = pending->character};
    character->symbol = symbol;
    if (character->parent) {
        character->dispatcher_kind = character->parent->dispatcher_kind;
        character->is_collective = character->parent->is_collective;
        character->is_bodiless = character->parent->is_bodiless;
        character->style = character->parent->style;
    }
    pending->character = character;
    pending->overridden = (map_t){0};
    if (++pending->depth == MAX_DEPTH + 1)
        wits_report(checker->reporter, symbol->span, E_LIMIT, "characters may inherit at most %d deep", MAX_DEPTH);
    // A parent has been resolved by now, so it comes before its children in this list.
    character->index = BUMP_PUSH(checker->keep, program->characters, character);
    if (character->index == MAX_CHARACTERS)
        wits_report(checker->reporter, symbol->span, E_LIMIT, "a program may have at most %d characters",
                    MAX_CHARACTERS);
    wits_publish(compiler_of(checker), &character->declared, symbol->span);
    if (symbol->statement->brace.file) read_lines(checker, pending, wits_take_block(&phrase));
    read_edits(checker, pending, parent ? parent->data : NULL, symbol->statement->body);
    wits_end_phrase(&phrase);
    symbol->data = pending;
}

character_t *wits_character_of(const symbol_t *symbol) {
    return ((const pending_character_t *)symbol->data)->character;
}

void wits_emit_character(compiler_t *compiler, symbol_t *symbol) {
    pending_character_t *pending = (pending_character_t *)symbol->data;
    const term_t *runs = pending->runs;
    const character_t *reader = wits_nearest_with_handlers(compiler, pending->character);
    if (!runs && !reader) return;
    bool is_plain = runs && !runs->count && runs->kind != TERM_ERROR;
    uint64_t key = is_plain ? hash_text(1, runs->text) : hash_word(0, (uintptr_t)runs);
    key = hash_word(hash_word(key, pending->edits.meaning), (uintptr_t)reader);
    tree_t *tree = wits_map_get(&compiler->trees, key);
    if (!tree) {
        wits_index_edits(&compiler->checker, &pending->edits);
        tree = wits_build_tree(compiler, reader, runs, pending->edits.all.count ? &pending->edits : NULL);
        wits_map_put(&compiler->scratch, &compiler->trees, key, tree);
    }
    pending->character->tree = tree->nodes ? tree : NULL; // after an error it has none, and later passes still run
}

const declaration_kind_t wits_character_kind = {
    {"a character", SPACE_CHARACTERS, wits_resolve_character, NULL, false}, "character", wits_emit_character, NULL};
const declaration_kind_t wits_object_kind = {
    {"an object", SPACE_CHARACTERS, wits_resolve_character, NULL, false}, "object", wits_emit_character, NULL};

// ---- Inheritance

// A character shares its parent's arrays until it differs.
static void apply(wits_program *program, character_t *character, const character_t *parent, override_t override) {
    const variable_t *variable = override.variable;
    bool parameter = variable->declared.kind == WITS_KIND_PARAMETER;
    const uint32_t **values = parameter ? &character->parameters : &character->columns;
    size_t bytes = variable->declared.type->words * sizeof(uint32_t);
    if (!override.words || !memcmp(*values + variable->place, override.words, bytes)) return;
    if (parent && *values == (parameter ? parent->parameters : parent->columns))
        *values = wits_bump_copy(&program->bump, *values, parameter ? program->parameter_words : program->column_count,
                                 sizeof(uint32_t));
    memcpy((uint32_t *)*values + variable->place, override.words, bytes);
    if (variable->mirror) apply(program, character, parent, (override_t){variable->mirror, override.words, false});
}

// A setting wins over the source, for its character and for all that descend from it.
static void apply_overrides(compiler_t *compiler, character_t *character, const character_t *parent) {
    for (uint32_t i = 0; i < compiler->settings.count; i++) {
        const setting_t *setting = &compiler->settings.items[i];
        const character_t *ancestor = character;
        while (ancestor && ancestor != setting->character) ancestor = ancestor->parent;
        if (ancestor == setting->character)
            BUMP_PUSH(&compiler->program->bump, character->overrides, setting->override);
    }
    for (uint32_t i = 0; i < character->overrides.count; i++)
        apply(compiler->program, character, parent, character->overrides.items[i]);
}

void wits_inherit_values(compiler_t *compiler) {
    wits_program *program = compiler->program;
    character_t *defaults = &program->defaults;
    defaults->parameters = BUMP_NEW(&program->bump, uint32_t, program->parameter_words);
    defaults->columns = BUMP_NEW(&program->bump, uint32_t, program->column_count);
    for (uint32_t i = 0; i < program->variables.count; i++)
        apply(program, defaults, NULL,
              (override_t){program->variables.items[i], program->variables.items[i]->preset, false});
    for (uint32_t i = 0; i < program->parameters.count; i++)
        apply(program, defaults, NULL,
              (override_t){program->parameters.items[i], program->parameters.items[i]->preset, false});
    apply_overrides(compiler, defaults, NULL);

    for (uint32_t i = 0; i < program->characters.count; i++) {
        character_t *character = program->characters.items[i];
        const character_t *parent = character->parent ? character->parent : defaults;
        character->parameters = parent->parameters;
        character->columns = parent->columns;
        apply_overrides(compiler, character, parent);
    }
}
