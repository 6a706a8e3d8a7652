// Blackboards: which entry a key means, through remapping.
#include <ctype.h>
#include <stdlib.h>

#include "importer.h"

static entry_t *own_entry(importer_t *importer, scope_t *scope, const char *key, const element_t *element) {
    entry_t *entry = look_up(&scope->entries, key);
    if (entry) return entry;
    entry = MAKE(importer, entry_t, .key = key, .scope = scope, .element = element);
    enter(importer, &scope->entries, key, entry);
    PUSH(importer, importer->entries, entry);
    PUSH(importer, scope->own, entry);
    return entry;
}

static scope_t *outermost(scope_t *scope) {
    while (scope->parent) scope = scope->parent;
    return scope;
}

entry_t *entry_in(importer_t *importer, scope_t *scope, const char *key, const element_t *element) {
    if (*key == '@') return own_entry(importer, outermost(scope), key + 1, element);
    if (!scope->parent || look_up(&scope->entries, key)) return own_entry(importer, scope, key, element);
    const char *outer = look_up(&scope->remaps, key);
    if (!outer && scope->autoremaps && *key != '_') outer = key;
    if (!outer) return own_entry(importer, scope, key, element);
    entry_t *entry = entry_in(importer, scope->parent, outer, element);
    entry->is_shared = true;
    return entry;
}

// ---- Ports

value_t *make_reference(importer_t *importer, entry_t *entry, const element_t *element) {
    value_t *value = MAKE(importer, value_t, ENTRY, .entry = entry, .element = element, .size = 1);
    PUSH(importer, importer->references, value);
    entry->mentions++;
    return value;
}

value_t *make_literal(importer_t *importer, const char *text, const element_t *element) {
    return MAKE(importer, value_t, LITERAL, text, .element = element, .size = 1);
}

const char *key_in(importer_t *importer, const char *port, const char *text) {
    if (same(text, "=")) return port;
    text += strspn(text, " ");
    text += text[0] == '$' && text[1] == '{'; // as early files of version 3 have it
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ') length--;
    if (length < 3 || text[0] != '{' || text[length - 1] != '}') return NULL;
    const char *key = wits_bump_text(&importer->bump, text + 1, length - 2);
    return same(key, "=") ? port : key;
}

value_t *read_port(importer_t *importer, scope_t *scope, const element_t *element, const char *port, const char *text) {
    const char *key = key_in(importer, port, text);
    return key ? make_reference(importer, entry_in(importer, scope, key, element), element)
               : make_literal(importer, text, element);
}

// ---- Subtrees

static bool is_true(importer_t *importer, const element_t *element, const char *attribute) {
    const char *text = attribute_of(element, attribute);
    double number = 0;
    if (text && *text && (read_number(text, &number) == TEXT || (number != 0 && number != 1)))
        refuse(importer, element, "%s is true or false, not '%s'", attribute, text);
    return number == 1;
}

static void remap(importer_t *importer, scope_t *scope, const element_t *element, attribute_t port, bool bare_is_key) {
    const char *key = key_in(importer, port.name, port.value);
    double number;
    if (!key && bare_is_key && (isalpha((unsigned char)*port.value) || *port.value == '_') &&
        !strchr(port.value, ' ') && read_number(port.value, &number) == TEXT) {
        key = port.value;
        if (element->document->is_guessed)
            warn_of(
                importer, element,
                "%s=\"%s\" is read as the key {%s}, as in version 3; if it is a text, put BTCPP_format=\"4\" in <root>",
                port.name, key, key);
    }
    if (key) {
        enter(importer, &scope->remaps, port.name, (void *)key);
        return;
    }
    entry_t *entry = own_entry(importer, scope, port.name, element);
    if (*port.value) entry->preset = make_literal(importer, port.value, element);
}

scope_t *open_scope(importer_t *importer, scope_t *parent, tree_t *tree, const element_t *element) {
    if (is_true(importer, element, "__shared_blackboard") && !element->children.count) {
        parent->is_shared = true;
        return parent;
    }
    scope_t *scope =
        MAKE(importer, scope_t, parent, tree, .call = element,
             .autoremaps = is_true(importer, element, "_autoremap") || is_true(importer, element, "__autoremap"));
    // Version 3's plain SubTree names the parent's keys without braces.
    bool bare_is_key =
        element->document->is_v3 && !same(element->tag, "SubTreePlus") && !attribute_of(element, "_autoremap");
    for (uint32_t i = 0; i < element->attributes.count; i++) {
        attribute_t port = element->attributes.items[i];
        if (!is_common_attribute(port.name)) remap(importer, scope, element, port, bare_is_key);
    }
    // The earliest files of version 3 remap with elements.
    for (uint32_t i = 0; i < element->children.count; i++) {
        const element_t *each = element->children.items[i];
        const char *inner = attribute_of(each, "internal"), *outer = attribute_of(each, "external");
        if (same(each->tag, "remap") && inner && outer)
            enter(importer, &scope->remaps, inner, (void *)outer);
        else
            refuse(importer, each, "a SubTree can have no child");
    }
    const model_t *model = look_up(&importer->subtree_models, tree->id);
    for (uint32_t i = 0; model && !scope->autoremaps && i < model->ports.count; i++) {
        const port_t *port = model->ports.items[i];
        if (port->preset && !attribute_of(element, port->id) && !is_common_attribute(port->id))
            remap(importer, scope, element, (attribute_t){port->id, port->preset}, false);
    }
    return scope;
}

// ---- Constants

bool is_in_capitals(const char *name) {
    return isupper((unsigned char)*name) && name[1] && !name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
}

entry_t *constant_named(importer_t *importer, const char *name, const element_t *element, bool guess) {
    entry_t *entry = look_up(&importer->enums.entries, name);
    for (uint32_t i = importer->desc->enum_count; !entry && i--;) {
        if (!same(importer->desc->enums[i].name, name)) continue;
        entry = own_entry(importer, &importer->enums, name, element);
        entry->preset = MAKE(importer, value_t, NUMBER, .number = importer->desc->enums[i].value, .kind = INT);
    }
    if (!entry && guess && is_in_capitals(name)) entry = own_entry(importer, &importer->enums, name, element);
    if (entry) entry->is_constant = true;
    return entry;
}

void find_constants(importer_t *importer) {
    for (uint32_t i = 0; i < importer->references.count; i++) {
        value_t *value = importer->references.items[i];
        entry_t *entry = value->entry;
        if (entry->is_written || entry->preset || entry->is_watched || entry->list || !is_in_capitals(entry->key))
            continue;
        entry_t *global = look_up(&outermost((scope_t *)entry->scope)->entries, entry->key);
        if (!global || !global->is_written) value->entry = constant_named(importer, entry->key, entry->element, true);
    }
}

// ---- Parameters

// A skip passes through a call only if its arguments are constant, which an enum without a value is not. What an inner
// subtree shares stays a memory, as that subtree's behavior names it.
static bool can_be_parameter(const importer_t *importer, const entry_t *entry) {
    kind_t kind = kind_of_entry(importer, entry);
    double number;
    if (!entry->preset || entry->is_written || entry->is_watched || entry->is_shared || kind & LIST) return false;
    return kind == TEXT || (kind & NUMERIC && read_number(entry->preset->text, &number) != TEXT);
}

static int compare_keys(const void *a, const void *b) {
    return strcmp((*(entry_t *const *)a)->key, (*(entry_t *const *)b)->key);
}

void find_parameters(importer_t *importer) {
    for (uint32_t i = 0; i < importer->nodes.count; i++) {
        const scope_t *scope = importer->nodes.items[i]->scope;
        // Calls may list their ports in any order.
        if (scope && scope->own.count) qsort(scope->own.items, scope->own.count, sizeof(entry_t *), compare_keys);
        for (uint32_t k = 0, count = 0; scope && k < scope->own.count && count < MAX_PARAMETERS; k++) {
            entry_t *entry = scope->own.items[k];
            entry->is_parameter = !scope->is_shared && can_be_parameter(importer, entry);
            count += entry->is_parameter;
        }
    }
}
