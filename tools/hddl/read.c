// Reading an HDDL domain and problem: their sections, and the parts of each task, action and method.
//
// Anything may be named before it is declared, so a first pass notes where each part begins, and the parts are then
// read in the order that they need one another. The initial facts are most of a large file, and are read only once.
#include "base/spelling.h"
#include "reader.h"

// The keywords of a list, in the order of an enum. Null ends them.
typedef const char *const keywords_t[];

enum { REQUIREMENTS, TYPES, CONSTANTS, PREDICATES, TASK, ACTION, METHOD };
static keywords_t domain_sections = {":requirements", ":types",  ":constants", ":predicates",
                                     ":task",         ":action", ":method",    NULL};

enum { DOMAIN_NAME = REQUIREMENTS + 1, OBJECTS, HTN, INIT, GOAL, PROBLEM_SECTIONS };
static keywords_t problem_sections = {":requirements", ":domain", ":objects", ":htn", ":init", ":goal", NULL};

enum { PARAMETERS, HEAD, PRECONDITION, EFFECT, CONSTRAINTS, ORDERING, SUBTASKS, PART_COUNT };
static const struct {
    const char *keyword;
    uint32_t part;
    bool ordered;
} part_keywords[] = {
    {":parameters", PARAMETERS, false},
    {":task", HEAD, false},
    {":precondition", PRECONDITION, false},
    {":effect", EFFECT, false},
    {":constraints", CONSTRAINTS, false},
    {":ordering", ORDERING, false},
    {":order", ORDERING, false},
    {":subtasks", SUBTASKS, false},
    {":tasks", SUBTASKS, false},
    {":ordered-subtasks", SUBTASKS, true},
    {":ordered-tasks", SUBTASKS, true},
};

enum {
    TASK_PARTS = 1 << PARAMETERS,
    ACTION_PARTS = TASK_PARTS | 1 << PRECONDITION | 1 << EFFECT,
    HTN_PARTS = TASK_PARTS | 1 << CONSTRAINTS | 1 << ORDERING | 1 << SUBTASKS,
    METHOD_PARTS = HTN_PARTS | 1 << HEAD | 1 << PRECONDITION,
};

typedef struct section_t {
    uint32_t kind;
    word_t open, keyword, name;
    word_t body; // the word after the keyword
    word_t parts[PART_COUNT];
    bool ordered;
} section_t;

typedef ARRAY(section_t) sections_t;

// ---- The first pass

static _Noreturn void fail_keyword(const hddl_reader_t *reader, word_t word, const near_miss_t *miss,
                                   const char *where) {
    hddl_refuse_feature(reader, word);
    hddl_fail(reader->in, word, "unknown-keyword", "'%s' cannot stand in %s%s", miss->written, where,
              miss->best ? wits_bump_format(reader->bump, "; did you mean '%s'?", miss->best) : "");
}

static section_t open_section(hddl_reader_t *reader, keywords_t keywords, const char *where) {
    section_t section = {.open = take_word(reader->in, WORD_OPEN, "'(' and a section, or ')'")};
    section.keyword = take_word(reader->in, WORD_NAME, "a section's keyword");
    section.body = reader->in->next;
    for (; keywords[section.kind]; section.kind++) {
        if (hddl_is(section.keyword, keywords[section.kind])) return section;
    }
    near_miss_t miss = {.written = wits_bump_format(reader->bump, "%.*s", SPELLED(section.keyword))};
    while (*keywords) wits_consider_spelling(&miss, *keywords++);
    fail_keyword(reader, section.keyword, &miss, where);
}

static uint32_t find_part(hddl_reader_t *reader, word_t word, uint32_t allowed, const char *where) {
    for (uint32_t i = 0; i < COUNT_OF(part_keywords); i++) {
        if (allowed >> part_keywords[i].part & 1 && hddl_is(word, part_keywords[i].keyword)) return i;
    }
    near_miss_t miss = {.written = wits_bump_format(reader->bump, "%.*s", SPELLED(word))};
    for (uint32_t i = 0; i < COUNT_OF(part_keywords); i++) {
        if (allowed >> part_keywords[i].part & 1) wits_consider_spelling(&miss, part_keywords[i].keyword);
    }
    fail_keyword(reader, word, &miss, where);
}

static void note_parts(hddl_reader_t *reader, section_t *section, uint32_t allowed, const char *where) {
    scanner_t *in = reader->in;
    while (!hddl_closes(in, section->open)) {
        if (in->next.kind != WORD_NAME) hddl_close(in, section->open);
        word_t word = take_word(in, WORD_NAME, "a keyword");
        uint32_t found = find_part(reader, word, allowed, where);
        word_t *part = &section->parts[part_keywords[found].part];
        if (part->text)
            hddl_fail(in, word, "duplicate", "'%.*s' repeats what line %u gives", SPELLED(word), part->line);
        if (in->next.kind != WORD_OPEN) hddl_expected(in, "'('");
        *part = in->next;
        section->ordered |= part_keywords[found].ordered;
        hddl_skip(in);
    }
}

static void skip_section(scanner_t *in, const section_t *section) {
    in->next = section->open;
    hddl_skip(in);
}

// `(define (KIND NAME)`. Returns its first '('.
static word_t open_definition(hddl_reader_t *reader, const char *kind, const char **name) {
    scanner_t *in = reader->in;
    hddl_advance(in);
    word_t open = take_word(in, WORD_OPEN, "'(define'");
    if (!take_keyword(in, "define")) hddl_expected(in, "'define'");
    word_t header = take_word(in, WORD_OPEN, "'('");
    if (!take_keyword(in, kind)) {
        if (hddl_is(in->next, "domain") || hddl_is(in->next, "problem"))
            hddl_fail(in, in->next, "syntax", "this is a %.*s, not a %s; name the domain first, and then the problem",
                      SPELLED(in->next), kind);
        hddl_expected(in, wits_bump_format(reader->bump, "'%s'", kind));
    }
    word_t word = take_word(in, WORD_NAME, "a name");
    *name = wits_bump_text(reader->bump, word.text, word.length);
    hddl_close(in, header);
    return open;
}

// Whether the definition ends here, as the file must then.
static bool closes_definition(scanner_t *in, word_t open) {
    uint32_t line = in->next.line;
    if (!hddl_closes(in, open)) return false;
    if (in->next.kind != WORD_END)
        hddl_fail(in, in->next, "syntax", "this is outside the definition, which the ')' on line %u ends", line);
    return true;
}

static sections_t survey_domain(hddl_reader_t *reader) {
    scanner_t *in = reader->in;
    sections_t sections = {0};
    for (word_t open = open_definition(reader, "domain", &reader->model->domain_name); !closes_definition(in, open);) {
        section_t section = open_section(reader, domain_sections, "a domain");
        if (section.kind < TASK) {
            skip_section(in, &section);
        } else {
            if (in->next.text[0] == ':') hddl_expected(in, "a name");
            section.name = take_word(in, WORD_NAME, "a name");
            if (section.kind == TASK) note_parts(reader, &section, TASK_PARTS, "a task");
            if (section.kind == ACTION) note_parts(reader, &section, ACTION_PARTS, "an action");
            if (section.kind == METHOD) note_parts(reader, &section, METHOD_PARTS, "a method");
        }
        BUMP_PUSH(reader->bump, sections, section);
    }
    return sections;
}

// ---- The second

static bool go_to(hddl_reader_t *reader, word_t word) {
    if (word.text) reader->in->next = word;
    return word.text != NULL;
}

static void enter_scope(hddl_reader_t *reader, hddl_scope_t *scope, uint32_t most_variables) {
    reader->scope = scope;
    reader->most_variables = most_variables;
}

static void read_parameters(hddl_reader_t *reader, const section_t *section) {
    if (go_to(reader, section->parts[PARAMETERS])) hddl_read_variables(reader, take_word(reader->in, WORD_OPEN, "'('"));
    reader->scope->parameter_count = reader->scope->variables.count;
}

static void read_types(hddl_reader_t *reader, const section_t *section) {
    hddl_read_types(reader, section->open);
}

static void read_objects(hddl_reader_t *reader, const section_t *section) {
    hddl_read_objects(reader, section->open);
}

static void read_predicates(hddl_reader_t *reader, const section_t *section) {
    scanner_t *in = reader->in;
    while (!hddl_closes(in, section->open)) {
        word_t open = take_word(in, WORD_OPEN, "a predicate in parentheses, or ')'");
        if (in->next.text[0] == ':') hddl_expected(in, "a predicate, as no ')' has ended :predicates");
        const char *name = hddl_declare(in, &reader->predicates, take_word(in, WORD_NAME, "a predicate"));
        enter_scope(reader, BUMP_NEW(reader->bump, hddl_scope_t, 1), HDDL_MAX_ARITY);
        hddl_read_variables(reader, open);
        BUMP_PUSH(reader->bump, reader->model->predicates,
                  (hddl_predicate_t){.name = name, .arity = reader->scope->variables.count});
    }
}

static void declare_task(hddl_reader_t *reader, const section_t *section) {
    const char *name = hddl_declare(reader->in, &reader->tasks, section->name);
    uint32_t index = BUMP_PUSH(reader->bump, reader->model->tasks,
                               (hddl_task_t){name, section->name.line, .primitive = section->kind == ACTION});
    enter_scope(reader, &reader->model->tasks.items[index].scope, HDDL_MAX_VARIABLES);
    read_parameters(reader, section);
}

static void read_action(hddl_reader_t *reader, const section_t *section) {
    hddl_task_t *action = &reader->model->tasks.items[hddl_find_exactly(&reader->tasks, section->name)];
    enter_scope(reader, &action->scope, HDDL_MAX_VARIABLES);
    if (go_to(reader, section->parts[PRECONDITION])) hddl_read_condition(reader, &action->precondition);
    if (go_to(reader, section->parts[EFFECT])) hddl_read_effects(reader, &action->effects);
}

static void read_body(hddl_reader_t *reader, const section_t *section, hddl_method_t *method) {
    if (go_to(reader, section->parts[PRECONDITION])) hddl_read_condition(reader, &method->precondition);
    if (go_to(reader, section->parts[CONSTRAINTS])) hddl_read_condition(reader, &method->precondition);
    hddl_read_network(reader, method, section->parts[SUBTASKS], section->ordered, section->parts[ORDERING]);
}

static void read_method(hddl_reader_t *reader, const section_t *section) {
    hddl_model_t *model = reader->model;
    const char *name = hddl_declare(reader->in, &reader->methods, section->name);
    uint32_t index = BUMP_PUSH(reader->bump, model->methods, (hddl_method_t){name, .line = section->name.line});
    hddl_method_t *method = &model->methods.items[index];
    enter_scope(reader, &method->scope, HDDL_MAX_VARIABLES);
    read_parameters(reader, section);
    if (!go_to(reader, section->parts[HEAD]))
        hddl_fail(reader->in, section->name, "syntax", "the method '%s' does not say which :task it is for", name);
    method->head = hddl_read_call(reader);
    hddl_task_t *task = &model->tasks.items[method->head.task];
    if (task->primitive)
        hddl_fail(reader->in, section->parts[HEAD], "type", "'%s' is an action, so it can have no method", task->name);
    BUMP_PUSH(reader->bump, task->methods, index);
    read_body(reader, section, method);
}

static void read_each(hddl_reader_t *reader, sections_t sections, uint32_t kind,
                      void (*read)(hddl_reader_t *, const section_t *)) {
    for (uint32_t i = 0; i < sections.count; i++) {
        if (sections.items[i].kind == kind && go_to(reader, sections.items[i].body)) read(reader, &sections.items[i]);
    }
}

static void read_problem(hddl_reader_t *reader) {
    scanner_t *in = reader->in;
    hddl_model_t *model = reader->model;
    section_t found[PROBLEM_SECTIONS] = {0};
    enter_scope(reader, &model->goal_scope, HDDL_MAX_VARIABLES);
    word_t open = open_definition(reader, "problem", &model->problem_name);
    while (!closes_definition(in, open)) {
        section_t section = open_section(reader, problem_sections, "a problem");
        if (found[section.kind].open.text)
            hddl_fail(in, section.keyword, "duplicate", "'%.*s' repeats what line %u gives", SPELLED(section.keyword),
                      found[section.kind].open.line);
        if (section.kind == OBJECTS) {
            hddl_read_objects(reader, section.open);
        } else if (section.kind == HTN) {
            note_parts(reader, &section, HTN_PARTS, "an :htn");
        } else if (section.kind == INIT && found[OBJECTS].open.text) {
            hddl_read_facts(reader, section.open);
            section.body.text = NULL;
        } else {
            skip_section(in, &section);
        }
        found[section.kind] = section;
    }
    if (go_to(reader, found[INIT].body)) hddl_read_facts(reader, found[INIT].open);
    if (go_to(reader, found[GOAL].body) && !hddl_closes(in, found[GOAL].open)) {
        hddl_read_condition(reader, &model->goal);
        hddl_close(in, found[GOAL].open);
    }
    if (!found[HTN].open.text)
        hddl_fail(in, open, "unsupported", "Wits does not plan for a goal alone, and this problem has no :htn");
    model->root = (hddl_method_t){.line = found[HTN].open.line, .head = {.task = NONE}};
    enter_scope(reader, &model->root.scope, HDDL_MAX_ROOT_VARIABLES);
    read_parameters(reader, &found[HTN]);
    read_body(reader, &found[HTN], &model->root);
}

static const hddl_model_t *read_both(scanner_t blank, hddl_file_t domain_file, hddl_file_t problem_file) {
    scanner_t domain = blank, problem = blank;
    hddl_reader_t reader = {
        .bump = blank.bump,
        .in = &domain,
        .model = BUMP_NEW(blank.bump, hddl_model_t, 1),
        .types = {.what = "type"},
        .objects = {.what = "object"},
        .predicates = {.what = "predicate"},
        .tasks = {.what = "task or action"},
        .methods = {.what = "method"},
    };
    hddl_open(&domain, domain_file);
    hddl_open(&problem, problem_file);
    hddl_add_type(&reader, hddl_word_of("object"));
    sections_t sections = survey_domain(&reader);
    read_each(&reader, sections, TYPES, read_types);
    read_each(&reader, sections, CONSTANTS, read_objects);
    read_each(&reader, sections, PREDICATES, read_predicates);
    read_each(&reader, sections, TASK, declare_task);
    read_each(&reader, sections, ACTION, declare_task);
    // The problem comes in between, since domains name objects that they leave to it to declare.
    reader.in = &problem;
    read_problem(&reader);
    reader.in = &domain;
    read_each(&reader, sections, ACTION, read_action);
    read_each(&reader, sections, METHOD, read_method);
    hddl_fill_types(&reader);
    return reader.model;
}

const hddl_model_t *hddl_read(bump_t *bump, hddl_file_t domain, hddl_file_t problem, hddl_error_t *error) {
    jmp_buf failed;
    if (setjmp(failed)) return NULL;
    return read_both((scanner_t){.bump = bump, .error = error, .failed = &failed}, domain, problem);
}
