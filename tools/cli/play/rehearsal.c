// Compiling a program for a dry run: once as it is, and again with one more system, which makes its actions native.
#include "cli/play/rehearsal.h"

#include <stdio.h>
#include <stdlib.h>

#include "cli/files.h"
#include "cli/readers/sources.h"
#include "mind/tree/tree.h"

#define UNDERSTUDY "dry_run_"

static bool is_called_in(const statement_t *statements, const char *name) {
    for (const statement_t *each = statements; each; each = each->next) {
        if ((each->terms->kind == TERM_CALL && !strcmp(each->terms->text, name)) || is_called_in(each->body, name))
            return true;
    }
    return false;
}

static const char *first_uncalled_behavior(compiler_t *compiler) {
    for (uint32_t i = 0; i < compiler->symbols.count; i++) {
        const symbol_t *symbol = compiler->symbols.items[i];
        bool is_root = symbol->kind == &wits_behavior_kind.symbol;
        for (uint32_t k = 0; is_root && k < compiler->symbols.count; k++)
            is_root = !is_called_in(compiler->symbols.items[k]->statement->body, symbol->name);
        if (is_root) return wits_bump_format(&compiler->program->bump, "%s", symbol->name);
    }
    return NULL;
}

// Its part of the program is the name of that behavior.
static void survey(compiler_t *compiler) {
    compiler->program->parts[compiler->program->system_count - 1] = (void *)first_uncalled_behavior(compiler);
    for (uint32_t i = 0; i < compiler->symbols.count; i++) {
        symbol_t *symbol = compiler->symbols.items[i];
        if (symbol->kind == &wits_action_kind.symbol && wits_resolve(&compiler->checker, symbol, symbol->span))
            ((action_t *)symbol->data)->native = true;
    }
}

static const system_t rehearsal_system = {.survey = survey};

// `behavior` is given a character, unless it is null.
static bool recompile(rehearsal_t *rehearsal, const wits_program *plain, const char *behavior) {
    wits_source *sources = must_allocate(plain->files.count + 1, sizeof *sources);
    uint32_t count = 0;
    for (uint32_t i = 0; i < plain->files.count; i++) {
        const file_t *file = plain->files.items[i];
        if (!file->is_library) sources[count++] = (wits_source){file->name, file->text, file->size};
    }
    char *extra = behavior ? format_text("character " UNDERSTUDY " { runs %s }", behavior) : format_text("%s", "");
    sources[count] = (wits_source){"--run", extra, strlen(extra)};
    memcpy(rehearsal->systems, plain->systems, plain->system_count * sizeof *plain->systems);
    rehearsal->systems[plain->system_count] = &rehearsal_system;
    wits_program_destroy(rehearsal->program);
    wits_diagnostics *diagnostics;
    wits_program_desc desc = {.size = sizeof desc, count + 1, sources};
    wits_status status =
        wits_compile_with(rehearsal->systems, plain->system_count + 1, &desc, &rehearsal->program, &diagnostics);
    if (status) fputs(diagnostics ? wits_diagnostics_text(diagnostics) : "wits: out of memory\n", stderr);
    wits_diagnostics_destroy(diagnostics);
    free(extra);
    free(sources);
    return !status;
}

static const character_t *find_character(const wits_program *program, const char *name) {
    const character_t *first = NULL;
    for (uint32_t i = 0; i < program->characters.count; i++) {
        const character_t *each = program->characters.items[i];
        span_t span = each->declared.span, best = first ? first->declared.span : span;
        bool is_earlier = !first || (span.file == best.file ? span.at < best.at : span.file->index < best.file->index);
        if (each->tree && is_earlier && (!name || !strcmp(name, each->declared.name))) first = each;
    }
    return first;
}

static bool cast(rehearsal_t *rehearsal, const wits_program *plain, const char *path, const char *name) {
    if (!recompile(rehearsal, plain, NULL)) return false;
    rehearsal->character = find_character(rehearsal->program, name);
    if (rehearsal->character) return true;
    if (!name) name = rehearsal->program->parts[plain->system_count];
    if (!name) return !complain("%s has no behavior to run", path);
    if (!recompile(rehearsal, plain, name)) return false;
    rehearsal->character = find_character(rehearsal->program, UNDERSTUDY);
    return rehearsal->character != NULL;
}

bool prepare_rehearsal(rehearsal_t *rehearsal, const char *path, const char *name) {
    *rehearsal = (rehearsal_t){0};
    project_t *project = find_projects(&path, 1);
    wits_program *plain = NULL;
    wits_diagnostics *diagnostics = NULL;
    if (project && project->next)
        complain("%s holds several programs; name one", path);
    else if (project && compile_project(project, NULL, &plain, &diagnostics) && !plain)
        fputs(wits_diagnostics_text(diagnostics), stderr);
    bool ready = plain && cast(rehearsal, plain, path, name);
    if (!ready) wits_program_destroy(rehearsal->program);
    wits_diagnostics_destroy(diagnostics);
    wits_program_destroy(plain);
    free_projects(project);
    return ready;
}
