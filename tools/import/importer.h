// What the importer's passes share: read the XML, expand it into nodes, infer types, and write the source.
//
// Each use of a subtree is expanded with a blackboard of its own, as BehaviorTree.CPP does, so that after that pass
// a key is simply one entry. Everything lives in one bump.
#ifndef WITS_IMPORTER_H
#define WITS_IMPORTER_H

#include "base/map.h"
#include "import.h"

enum { MAX_NESTING = 256, MAX_FILE_BYTES = 16 << 20, MAX_EXPANDED_BYTES = 32 << 20, MAX_SHOWN_ERRORS = 100 };
enum { MAX_PARAMETERS = 16, MAX_PORTS = 256 };

typedef ARRAY(const char *) texts_t;

// ---- XML

typedef struct document_t {
    const char *path;
    bool is_v3, is_open;
    bool is_guessed; // nothing in it shows its version
} document_t;

typedef struct attribute_t {
    const char *name, *value;
} attribute_t;

typedef struct element_t {
    const char *tag;
    ARRAY(attribute_t) attributes;
    ARRAY(struct element_t *) children;
    texts_t before, after; // comments above it; comments and text at the end of what is in it
    const document_t *document;
    uint32_t line, column;
    size_t weight; // about how many bytes it adds each time that it is expanded
} element_t;

// ---- Values

// Each is a bit, so that evidence can pile up. A list is LIST with the kind of its items.
typedef uint32_t kind_t;
enum { UNKNOWN = 0, BOOL = 1, INT = 2, FLOAT = 4, TEXT = 8, HANDLE = 16, LIST = 32, NUMERIC = BOOL | INT | FLOAT };

// Of a blackboard.
typedef struct entry_t {
    const char *key;
    const struct scope_t *scope;
    const element_t *element; // its first use
    const struct value_t *preset;
    bool is_written, is_assigned; // by anything; by a script, which can count its writes
    bool is_watched, is_unset;    // by a node that waits for updates; by UnsetBlackboard
    bool is_used;
    bool is_created, is_bound; // for certain, by `:=` or an output; to a port of one of the host's nodes
    bool is_shared;            // a subtree of its blackboard's tree reaches it
    bool is_parameter;         // of its subtree's behavior, in place of a memory
    const element_t *change;   // the first script that assigns to it in a way that needs it to exist
    uint32_t mentions;
    bool is_constant, is_fixed; // an enum or a setting; one that a starting value needs, so that it cannot be a fact
    bool is_quoted;   // a text that is put in it was meant as one, or would not survive being read as a number
    bool is_compared; // or copied, as an enum is
    kind_t given;     // what is put in it
    kind_t spelled;   // what the texts that are put in it could be read as
    kind_t wanted;    // what it is used as
    kind_t suggested; // what the ports without a type that it is bound to are given elsewhere
    kind_t list;      // its type, if a loop goes through it
    uint32_t longest; // list
    const char *name, *counter;
} entry_t;

typedef enum shape_t { NUMBER, LITERAL, ENTRY, UNARY, BINARY, CHOICE, ASSIGNMENT } shape_t;

// An expression of a script, or what a port is given. A LITERAL is text, which is converted where it is used.
typedef struct value_t {
    shape_t shape;
    const char *text; // of a literal, or the operator
    double number;
    kind_t kind;    // of a number
    entry_t *entry; // also what is assigned
    struct value_t *operands[3];
    const element_t *element;
    uint32_t depth, size;
    bool is_quoted; // a literal of a script, whose author meant text
} value_t;

typedef ARRAY(value_t *) script_t;

// A blackboard: that of a tree which stands alone, or of one use of a subtree.
typedef struct scope_t {
    struct scope_t *parent;
    struct tree_t *tree;
    map_t entries, remaps; // by key: an entry_t; the key in the parent
    bool autoremaps;
    bool is_shared;        // whole, by a subtree of version 3
    const element_t *call; // null for a tree that stands alone
    ARRAY(entry_t *) own;
} scope_t;

// ---- Trees and models

typedef struct tree_t {
    const char *id;
    const element_t *element;
    const char *name; // kept for its first behavior, or null
    bool is_called, is_expanded, is_written;
    map_t parameter_names; // by key
} tree_t;

typedef struct port_t {
    const char *id, *name;
    const element_t *element; // in the model, or null
    const char *preset;
    kind_t declared; // or UNKNOWN
    kind_t seen;     // what it is given, if it has no type
    bool is_input_only, is_output_only;
} port_t;

// One declaration of a model. A port that is given values of two types needs two.
typedef struct variant_t {
    const char *name;
    kind_t *kinds; // by port; UNKNOWN for one that no use gives
    bool *writes, is_live;
} variant_t;

// A kind of node that the host defines, or what a subtree says of its ports.
typedef struct model_t {
    const char *id, *name;
    const element_t *element; // in TreeNodesModel, or null
    const element_t *first_use;
    bool is_composite;
    ARRAY(port_t *) ports;
    ARRAY(variant_t *) variants;
} model_t;

typedef struct argument_t {
    uint32_t port;
    value_t *value;
} argument_t;

// Part of a statement: words, and then perhaps a value as some type.
typedef struct piece_t {
    const char *words;
    value_t *value;
    kind_t kind;
    bool is_milliseconds;
} piece_t;

enum { HOOK_COUNT = 4 };

// One of `keyword`, `model` and `tree` is set, unless it is a script.
typedef struct node_t {
    const element_t *element;
    const char *keyword;
    ARRAY(piece_t) pieces;
    model_t *model;
    ARRAY(argument_t) arguments;
    tree_t *tree;         // of a subtree, whose root is the only child
    const scope_t *scope; // likewise, unless it shares its caller's
    script_t script;
    value_t *condition; // after the script
    value_t *tests[HOOK_COUNT];
    script_t posts[HOOK_COUNT];
    texts_t remarks;
    ARRAY(struct node_t *) children;
} node_t;

// The attribute, and what the dialect calls it.
typedef struct hook_t {
    const char *attribute, *words;
} hook_t;

extern const hook_t test_hooks[HOOK_COUNT], post_hooks[HOOK_COUNT];

// ---- Source

typedef struct line_t {
    const char *text;
    const element_t *element; // that it came from, or null
} line_t;

typedef ARRAY(line_t) lines_t;

typedef struct behavior_t {
    const char *name;
    const tree_t *tree;
    const char *parameters;
    lines_t body;
    bool is_copy;
} behavior_t;

typedef struct importer_t {
    const import_desc_t *desc;
    bump_t bump;
    uint32_t errors;
    map_t said;

    map_t documents, trees_by_id, models_by_id, subtree_models;
    ARRAY(tree_t *) trees;
    ARRAY(model_t *) models;
    ARRAY(const element_t *) roots_of_files;

    ARRAY(node_t *) roots; // each stands for a use of its tree; the main one is first
    ARRAY(node_t *) nodes;
    ARRAY(entry_t *) entries;
    ARRAY(value_t *) references; // every value that names an entry
    scope_t enums;
    size_t expanded_bytes;

    uint32_t certainty; // see types.c
    map_t value_names, node_names, behaviors_by_text;
    ARRAY(behavior_t *) behaviors;
    uint32_t longest_list;
    bool needs_nearly;
} importer_t;

#define FORMAT(importer, ...) wits_bump_format(&(importer)->bump, __VA_ARGS__)
#define PUSH(importer, array, ...) BUMP_PUSH(&(importer)->bump, array, __VA_ARGS__)
#define MAKE(importer, type, ...) ((type *)wits_bump_copy(&(importer)->bump, &(type){__VA_ARGS__}, 1, sizeof(type)))

static inline bool same(const char *a, const char *b) {
    return a && b && !strcmp(a, b);
}

// ---- errors.c

// The same words about the same element are said once, however often it is expanded.
void refuse(importer_t *importer, const element_t *element, const char *format, ...) PRINTF_LIKE(3, 4);
void warn_of(importer_t *importer, const element_t *element, const char *format, ...) PRINTF_LIKE(3, 4);

// ---- import.c

void *look_up(const map_t *map, const char *name);
void enter(importer_t *importer, map_t *map, const char *name, void *item);

// ---- encodings.c

// The text as UTF-8, if it declares one of the encodings of Western Europe; otherwise as it is.
const char *to_utf8(importer_t *importer, const char *text);
// Writes the next character, taking a byte that is not UTF-8 for Windows-1252. Returns how many bytes it has read.
uint32_t read_leniently(const char *text, char character[5]);

// ---- mending.c

typedef ARRAY(char) characters_t;

// Well-formed, as far as it can be made so, and with no zero after it.
characters_t mend_xml(importer_t *importer, const char *text);
// A comment of the mended text, as it was written.
const char *unmend_comment(importer_t *importer, const char *text);

// ---- xml.c

// Null after an error.
element_t *parse_xml(importer_t *importer, const document_t *document, const char *bytes, size_t size);
// Null if it has none.
const char *attribute_of(const element_t *element, const char *name);

// ---- project.c

// Reads the file and those that it includes. `from` is the <include>, or null.
void read_document(importer_t *importer, const char *path, const element_t *from);
model_t *model_named(importer_t *importer, const char *id);
// Adds the port if it is new. NONE if there are too many.
uint32_t port_named(importer_t *importer, model_t *model, const char *name);

// ---- blackboard.c

entry_t *entry_in(importer_t *importer, scope_t *scope, const char *key, const element_t *element);
value_t *make_reference(importer_t *importer, entry_t *entry, const element_t *element);
value_t *make_literal(importer_t *importer, const char *text, const element_t *element);
// The key, if the port's text is `{key}` or `{=}`; otherwise null.
const char *key_in(importer_t *importer, const char *port, const char *text);
value_t *read_port(importer_t *importer, scope_t *scope, const element_t *element, const char *port, const char *text);
// The blackboard of the subtree that the element calls.
scope_t *open_scope(importer_t *importer, scope_t *parent, tree_t *tree, const element_t *element);
bool is_in_capitals(const char *name);
// Names in capitals that nothing writes are taken for enums or settings, which every subtree sees.
void find_constants(importer_t *importer);
// The enum of that name, or null. With `guess`, any name in capitals is one.
entry_t *constant_named(importer_t *importer, const char *name, const element_t *element, bool guess);
// Makes a parameter of each entry that a subtree is given as a literal, and only reads.
void find_parameters(importer_t *importer);

// ---- slips.c: warnings of what is probably a mistake in the XML

void warn_of_keys(importer_t *importer);
// Of one of the host's nodes, whose ports have been read.
void warn_of_names(importer_t *importer, const node_t *node);

// ---- script.c

// Its assignments, and last its value. Empty if there is no script.
script_t parse_script(importer_t *importer, scope_t *scope, const element_t *element, const char *attribute);
value_t *make_operation(importer_t *importer, shape_t shape, const char *text, value_t *a, value_t *b);
value_t *make_assignment(importer_t *importer, entry_t *entry, value_t *value);

// ---- nodes.c and builtins.c

void expand_trees(importer_t *importer);
// Whether it is no port, but something that any node may have.
bool is_common_attribute(const char *name);
// False if there is no such built-in node.
bool read_builtin(importer_t *importer, scope_t *scope, node_t *node, const char *id);
bool is_builtin(const char *id);
// The built-in node that is spelled nearly so and can have that many children, or null.
const char *builtin_like(const char *id, uint32_t child_count);

// ---- types.c

void infer_types(importer_t *importer);
kind_t kind_of_entry(const importer_t *importer, const entry_t *entry);
kind_t kind_of(importer_t *importer, const value_t *value);
// The type in which two values are compared or chosen between.
kind_t common_kind(importer_t *importer, const value_t *a, const value_t *b);
kind_t widest(kind_t kinds);
kind_t kind_of_cpp_type(const char *type);
// What the text can be read as: BOOL, INT or FLOAT, with its value; or else TEXT.
kind_t read_number(const char *text, double *number);
// The same, but TEXT if that would lose anything, as with "007", "1.10" or "True".
kind_t spelled_kind(const char *text);

// ---- names.c

// A name that Wits accepts, made from the text, and not yet in `taken`.
const char *claim_name(importer_t *importer, map_t *taken, const char *text);
// Gives out first the names that can stay as they are.
void claim_plain_names(importer_t *importer);
const char *name_of_entry(importer_t *importer, entry_t *entry);
// The memory that counts its writes, or null if it needs none.
const char *counter_of_entry(importer_t *importer, entry_t *entry);

// ---- values.c

const char *write_value(importer_t *importer, const value_t *value, kind_t kind);
const char *write_piece(importer_t *importer, const piece_t *piece);
const char *write_text(importer_t *importer, const char *text, const element_t *element);
const char *write_zero(kind_t kind);
const char *write_type(importer_t *importer, kind_t kind, uint32_t capacity);

// ---- behaviors.c, models.c and declarations.c

void add_line(importer_t *importer, lines_t *lines, const element_t *element, const char *format, ...)
    PRINTF_LIKE(4, 5);
void add_comment(importer_t *importer, lines_t *lines, const char *text);
void add_comments(importer_t *importer, lines_t *lines, texts_t texts);
// With the characters that run them.
lines_t write_behaviors(importer_t *importer);
// Chooses the declaration that fits the node, and words the call.
const char *write_call(importer_t *importer, const node_t *node);
void describe_model(importer_t *importer, lines_t *lines, const model_t *model);
void write_models(importer_t *importer, lines_t *lines);
// Of all that the behaviors have used.
lines_t write_declarations(importer_t *importer);

#endif
