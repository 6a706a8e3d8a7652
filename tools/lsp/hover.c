// Hover: a name's declaration and its comment, and the values that characters give it or inherit.
#include "analysis.h"
#include "base/buffer.h"

enum { MOST_LISTED = 20, LONGEST_BLOCK = 400 };

typedef struct lsp_hover_t {
    const lsp_analysis_t *analysis;
    buffer_t text;
    bool is_markdown;
} lsp_hover_t;

// ---- Writing

// What the user wrote stays text, and never becomes a link or an image.
static void write_prose(lsp_hover_t *hover, const char *text) {
    for (; *text; text++) {
        if (hover->is_markdown && strchr("\\`*_[]<>&#!|~", *text)) put_bytes(&hover->text, "\\", 1);
        put_bytes(&hover->text, text, 1);
    }
}

static void write_code(lsp_hover_t *hover, const char *code) {
    const char *fence = "```";
    while (strstr(code, fence)) fence = wits_bump_format(hover->analysis->bump, "%s%s", fence, fence);
    if (hover->is_markdown)
        wits_print(&hover->text, "%swits\n%s\n%s\n\n", fence, code, fence);
    else
        wits_print(&hover->text, "%s\n\n", code);
}

static void print_item(buffer_t *out, const wits_program *program, const type_t *type, const uint32_t *words) {
    const char *text = type->kind == WITS_TYPE_TEXT ? wits_map_get(&program->texts, load_wide(words)) : NULL;
    switch (type->kind) {
    case WITS_TYPE_BOOL: wits_print(out, "%s", *words ? "true" : "false"); break;
    case WITS_TYPE_INT: wits_print(out, "%d", (int32_t)*words); break;
    case WITS_TYPE_FLOAT: wits_print_number(out, float_from_bits(*words)); break;
    case WITS_TYPE_ENUM: wits_print(out, "%s", *words < type->count ? type->members[*words] : "?"); break;
    case WITS_TYPE_TEXT: wits_print(out, "\"%s\"", text ? text : ""); break;
    case WITS_TYPE_ENTITY: wits_print(out, "none"); break; // the only one that is a constant
    case WITS_TYPE_DURATION:
        wits_print_number(out, (double)(int64_t)load_wide(words) / WITS_SECOND);
        wits_print(out, "s");
        break;
    case WITS_TYPE_VEC3:
        for (uint32_t i = 0; i < 3; i++) {
            wits_print(out, "%s", i ? ", " : "vec3(");
            wits_print_number(out, float_from_bits(words[i]));
        }
        wits_print(out, ")");
        break;
    default: wits_print(out, "?");
    }
}

// Null words are zeros.
static const char *value_text(const lsp_analysis_t *analysis, const variable_t *variable, const uint32_t *words) {
    const type_t *type = variable->declared.type;
    if (!words) words = BUMP_NEW(analysis->bump, uint32_t, type->words);
    buffer_t out = {.allocator = analysis->bump->allocator};
    wits_print(&out, "%s", type->item ? "[" : "");
    for (uint32_t i = 0; type->item && i < *words; i++) {
        wits_print(&out, "%s", i ? ", " : "");
        print_item(&out, analysis->program, type->item, words + 1 + i * type->item->words);
    }
    if (type->item)
        wits_print(&out, "]");
    else
        print_item(&out, analysis->program, type, words);
    const char *text = wits_bump_text(analysis->bump, (const char *)out.bytes.items, out.bytes.count);
    free_buffer(&out);
    return text;
}

// ---- The declaration

static const char *line_text(bump_t *bump, const file_t *file, uint32_t line) {
    const char *text = file->text + file->line_starts.items[line];
    text += strspn(text, " \t");
    return wits_bump_text(bump, text, strcspn(text, "\n"));
}

// The comment that stands right above the statement, or else the one after it on its line.
static const char *comment_on(bump_t *bump, const statement_t *statement) {
    const file_t *file = statement->span.file;
    uint32_t line = wits_line_of(statement->span) - 1, start = file->line_starts.items[line];
    bool begins_line = start + strspn(file->text + start, " \t") == statement->span.at;
    const char *comment = "";
    for (bool in_block = false; begins_line && line--;) {
        const char *text = line_text(bump, file, line);
        size_t length = strlen(text);
        bool is_line = !in_block && !strncmp(text, "//", 2);
        bool closes = !is_line && length >= 2 && !strcmp(text + length - 2, "*/");
        const char *opening = is_line ? NULL : strstr(text, "/*");
        if ((!is_line && !closes && !in_block) || (opening && opening != text)) break;
        in_block = !is_line && !opening;
        if (closes) text = wits_bump_text(bump, text, length - 2 - (length > 2 && text[length - 3] == ' '));
        text += strspn(text, "/*");
        comment = wits_bump_format(bump, "%s\n%s", text + strspn(text, " "), comment);
    }
    const char *rest = file->text + statement->span.at + statement->span.length;
    rest += strspn(rest, " \t{;");
    if (*comment || strncmp(rest, "//", 2) != 0) return comment;
    rest += strspn(rest, "/ ");
    return wits_bump_format(bump, "%.*s\n", (int)strcspn(rest, "\n"), rest);
}

// With its block, if that is short and lists members.
static const char *source_of(bump_t *bump, const statement_t *statement) {
    const char *text = statement->span.file->text + statement->span.at, *end = strchr(text, '}');
    bool lists_members = term_is(statement->terms, "enum") || term_is(statement->terms, "tags");
    bool is_whole = lists_members && end && end - text < LONGEST_BLOCK;
    return wits_bump_text(bump, text, is_whole ? (size_t)(end + 1 - text) : statement->span.length);
}

static void write_declaration(lsp_hover_t *hover, const lsp_word_t *word) {
    bump_t *bump = hover->analysis->bump;
    const statement_t *statement = lsp_statement_at(bump, word->span, !strcmp(word->noun, "a member"));
    if (statement) write_code(hover, source_of(bump, statement));
    const char *comment = statement ? comment_on(bump, statement) : "";
    if (*comment) write_prose(hover, wits_bump_format(bump, "%s\n", comment));
    write_prose(hover, wits_bump_format(bump, "%s is %s, declared at %s:%u.\n\n", word->meaning, word->noun,
                                        word->span.file->name, wits_line_of(word->span)));
}

// ---- Values

static const override_t *override_in(const character_t *character, const variable_t *variable) {
    for (uint32_t i = 0; i < character->overrides.count; i++) {
        if (character->overrides.items[i].variable == variable) return &character->overrides.items[i];
    }
    return NULL;
}

// The character, or the nearest of its ancestors, that sets the variable; or null.
static const character_t *setter_of(const character_t *character, const variable_t *variable) {
    while (character && !override_in(character, variable)) character = character->parent;
    return character;
}

// "5, inherited from veteran"
static const char *value_in(const lsp_analysis_t *analysis, const character_t *character, const variable_t *variable) {
    const character_t *setter = setter_of(character, variable);
    const char *value =
        value_text(analysis, variable, setter ? override_in(setter, variable)->words : variable->preset);
    if (setter == character) return value;
    if (!setter) return wits_bump_format(analysis->bump, "%s, as declared", value);
    return wits_bump_format(analysis->bump, "%s, inherited from %s", value, setter->declared.name);
}

static void write_value_here(lsp_hover_t *hover, const character_t *character, const variable_t *variable) {
    const lsp_analysis_t *analysis = hover->analysis;
    const char *text = wits_bump_format(analysis->bump, "In %s: %s", character->declared.name,
                                        value_in(analysis, character, variable));
    if (override_in(character, variable)) {
        character_t without = {.parent = character->parent};
        text = wits_bump_format(analysis->bump, "%s, in place of %s", text, value_in(analysis, &without, variable));
    }
    if (variable->declared.kind == WITS_KIND_PARAMETER && character->style && character->unstyled) {
        const uint32_t *styled = character->parameters + variable->place;
        if (memcmp(styled, character->unstyled + variable->place, variable->declared.type->words * sizeof *styled) != 0)
            text = wits_bump_format(analysis->bump, "%s; its style makes that %s", text,
                                    value_text(analysis, variable, styled));
    }
    write_prose(hover, wits_bump_format(analysis->bump, "%s.\n\n", text));
}

static void write_entry(lsp_hover_t *hover, uint32_t *count, const char *name, const char *value) {
    if (++*count <= MOST_LISTED) write_prose(hover, wits_bump_format(hover->analysis->bump, "- %s: %s\n", name, value));
    if (*count == MOST_LISTED + 1) write_prose(hover, "- and more\n");
}

// Outside a character: its value in each that does not have the declared one.
static void write_all_values(lsp_hover_t *hover, const variable_t *variable) {
    const wits_program *program = hover->analysis->program;
    for (uint32_t i = 0, count = 0; i < program->characters.count; i++) {
        const character_t *character = program->characters.items[i];
        if (setter_of(character, variable))
            write_entry(hover, &count, character->declared.name, value_in(hover->analysis, character, variable));
    }
}

// Everything that it, or an ancestor, sets.
static void write_character(lsp_hover_t *hover, const character_t *character) {
    uint32_t count = 0;
    for (const character_t *setter = character; setter; setter = setter->parent) {
        for (uint32_t i = 0; i < setter->overrides.count; i++) {
            const variable_t *variable = setter->overrides.items[i].variable;
            if (variable->declared.kind && setter_of(character, variable) == setter)
                write_entry(hover, &count, variable->declared.name, value_in(hover->analysis, character, variable));
        }
    }
}

// What the program has published under the very text that the word stands for, or null.
static const declared_t *published_as(const wits_program *program, const char *meaning) {
    for (uint32_t i = 0; meaning && i < program->declared.count; i++) {
        if (program->declared.items[i] && program->declared.items[i]->name == meaning)
            return program->declared.items[i];
    }
    return NULL;
}

static void write_values(lsp_hover_t *hover, const lsp_word_t *word, const lsp_word_t *declaration) {
    const lsp_analysis_t *analysis = hover->analysis;
    const wits_program *program = analysis->program;
    const declared_t *declared = published_as(program, (declaration ? declaration : word)->meaning);
    if (declared && declared->kind == WITS_KIND_CHARACTER) write_character(hover, (const character_t *)declared);
    const variable_t *variable = NULL;
    for (uint32_t i = 0; i < program->parameters.count + program->variables.count; i++) {
        const variable_t *each = i < program->parameters.count
                                     ? program->parameters.items[i]
                                     : program->variables.items[i - program->parameters.count];
        if (&each->declared == declared) variable = each;
    }
    if (!variable) return;
    if (!declaration)
        write_code(hover,
                   wits_bump_format(analysis->bump, "%s: %s = %s", variable->declared.name,
                                    variable->declared.type->name, value_text(analysis, variable, variable->preset)));
    const character_t *character = lsp_character_at(analysis, word->span);
    if (character)
        write_value_here(hover, character, variable);
    else
        write_all_values(hover, variable);
}

json_t *lsp_hover(lsp_request_t *request) {
    lsp_hover_t hover = {.text.allocator = request->bump->allocator, .is_markdown = request->server->likes_markdown};
    const lsp_word_t *word = lsp_word_asked(request, true, &hover.analysis);
    if (!word) return NULL;
    const lsp_word_t *declaration = lsp_declaration_of(hover.analysis, word);
    const char *noun = word->meaning ? lsp_built_in_noun(hover.analysis, word->meaning) : NULL;
    if (declaration)
        write_declaration(&hover, declaration);
    else if (noun)
        write_prose(&hover, wits_bump_format(request->bump, "%s is %s, built into Wits.", word->meaning, noun));
    write_values(&hover, word, declaration);
    while (hover.text.bytes.count && hover.text.bytes.items[hover.text.bytes.count - 1] == '\n')
        hover.text.bytes.count--;
    const char *text = hover.text.bytes.count ? wits_buffer_text(&hover.text) : NULL;
    json_t *result =
        text ? json_pack("{s:{s:s, s:o}, s:o}", "contents", "kind", hover.is_markdown ? "markdown" : "plaintext",
                         "value", json_text(text), "range", range_of_span(word->span))
             : NULL;
    free_buffer(&hover.text);
    return result;
}
