// Making names that Wits accepts, each given once.
#include <ctype.h>

#include "base/unicode.h"
#include "importer.h"

enum { LONGEST_NAME = 200 };

// The lexer takes more, but these are the alphabets.
static bool is_letter(uint32_t c) {
    if (c < 0x80) return isalnum((int)c) || c == '_';
    return (c >= 0xC0 && c < 0x2000 && c != 0xD7 && c != 0xF7) || (c >= 0x3040 && c < 0xD800);
}

static bool is_reserved(const importer_t *importer, const map_t *taken, const char *name) {
    static const char everywhere[] = " and or not in if then else ";
    // A memory of one of these names would hide what the import itself writes.
    static const char among_values[] = " true false none abs min max round nearly bit_and bit_or bit_xor skip_if "
                                       "skip_unless success_if failure_if ";
    char word[16] = {' '};
    size_t length = strlen(name);
    if (length + 3 > sizeof word) return false;
    memcpy(word + 1, name, length + 1);
    word[length + 1] = ' ';
    return strstr(everywhere, word) || (taken == &importer->value_names && strstr(among_values, word));
}

static const char *make_valid(importer_t *importer, const map_t *taken, const char *text) {
    char name[LONGEST_NAME + 8];
    size_t length = 0, left = strlen(text);
    if (isdigit((unsigned char)*text)) name[length++] = '_';
    for (uint32_t c, size; left && length < LONGEST_NAME; text += size, left -= size) {
        size = wits_utf8_decode(text, left, &c);
        if (is_letter(c))
            length += wits_utf8_encode(name + length, c);
        else if (!length || (name[length - 1] != '_' && left > size))
            name[length++] = '_';
    }
    name[length] = 0;
    return FORMAT(importer, is_reserved(importer, taken, name) ? "%s_" : "%s", length ? name : "unnamed");
}

// Each name that is taken has the last number that was put after it.
const char *claim_name(importer_t *importer, map_t *taken, const char *text) {
    const char *base = make_valid(importer, taken, text), *name = base;
    uint32_t *number = look_up(taken, base);
    while (number && look_up(taken, name)) name = FORMAT(importer, "%s_%u", base, ++*number);
    enter(importer, taken, name, MAKE(importer, uint32_t, 1));
    return name;
}

static const char *claim_if_plain(importer_t *importer, map_t *taken, const char *text) {
    return same(make_valid(importer, taken, text), text) && !look_up(taken, text) ? claim_name(importer, taken, text)
                                                                                  : NULL;
}

void claim_plain_names(importer_t *importer) {
    for (uint32_t i = 0; i < importer->models.count; i++) {
        model_t *model = importer->models.items[i];
        model->name = claim_if_plain(importer, &importer->node_names, model->id);
    }
    for (uint32_t i = 0; i < importer->trees.count; i++) {
        tree_t *tree = importer->trees.items[i];
        tree->name = claim_if_plain(importer, &importer->node_names, tree->id);
    }
    for (uint32_t i = 0; i < importer->references.count; i++) importer->references.items[i]->entry->is_used = true;
    for (uint32_t i = 0; i < importer->entries.count; i++) {
        entry_t *entry = importer->entries.items[i];
        if (!entry->scope->parent && (entry->is_used || entry->is_written))
            entry->name = claim_if_plain(importer, &importer->value_names, entry->key);
        entry->is_used = false;
    }
}

// A subtree's own entry is named for the subtree, and so is that of a second root whose key the first has too.
const char *name_of_entry(importer_t *importer, entry_t *entry) {
    entry->is_used = true;
    if (entry->name) return entry->name;
    const scope_t *scope = entry->scope;
    // Every call's parameter has the same name, so that they can share a behavior.
    if (entry->is_parameter) entry->name = look_up(&scope->tree->parameter_names, entry->key);
    if (entry->name) return entry->name;
    bool is_prefixed = scope->parent || (scope->tree && look_up(&importer->value_names, entry->key));
    entry->name = claim_name(importer, &importer->value_names,
                             is_prefixed ? FORMAT(importer, "%s_%s", scope->tree->id, entry->key) : entry->key);
    if (entry->is_parameter) enter(importer, &scope->tree->parameter_names, entry->key, (void *)entry->name);
    return entry->name;
}

const char *counter_of_entry(importer_t *importer, entry_t *entry) {
    if (!entry->counter && entry->is_watched && (entry->is_assigned || entry->preset))
        entry->counter =
            claim_name(importer, &importer->value_names, FORMAT(importer, "%s_writes", name_of_entry(importer, entry)));
    return entry->counter;
}
