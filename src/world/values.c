// Values on their way between the host's wits_value and an agent's words.
#include "base/bytes.h"
#include "base/status.h"
#include "base/unicode.h"
#include "base/vec3.h"
#include "world/state.h"

enum { MAX_TEXTS = 65536, MAX_TEXT_BYTES = 4096 };

const char *wits_text_of(const state_t *state, uint64_t key) {
    const char *text = key ? wits_map_get(&state->program->texts, key) : "";
    return text ? text : wits_map_get(&state->texts.by_key, key);
}

static void add_text(texts_t *texts, const char *text) {
    wits_map_put(&texts->bump, &texts->by_key, text_key(text), wits_bump_text(&texts->bump, text, strlen(text)));
}

wits_status wits_keep_text(state_t *state, const char *text, wits_error *error) {
    if (wits_text_of(state, text_key(text))) return WITS_OK;
    jmp_buf escape;
    state->texts.bump.allocator = &state->allocator;
    state->texts.bump.escape = &escape;
    if (setjmp(escape)) return FAIL(error, WITS_ERROR_MEMORY, "out of memory");
    add_text(&state->texts, text);
    return WITS_OK;
}

void wits_export_value(const state_t *state, const type_t *type, const uint32_t *words, wits_value *value,
                       wits_value **items) {
    *value = (wits_value){.type = type->kind};
    switch (type->kind) {
    case WITS_TYPE_ENUM:
        value->text = type->members[*words];
        // fall through
    case WITS_TYPE_BOOL:
    case WITS_TYPE_INT: value->integer = (int32_t)*words; break;
    case WITS_TYPE_FLOAT: value->number = float_from_bits(*words); break;
    case WITS_TYPE_DURATION: value->integer = (int64_t)load_wide(words); break;
    case WITS_TYPE_VEC3: memcpy(&value->vector, words, sizeof value->vector); break;
    case WITS_TYPE_TEXT: value->text = wits_text_of(state, load_wide(words)); break;
    case WITS_TYPE_NONE: break; // bits, which mean nothing outside the engine
    case WITS_TYPE_ENTITY: value->entity = load_wide(words); break;
    default:
        value->count = *words;
        value->items = *items;
        for (uint32_t i = 0; i < value->count; i++)
            wits_export_value(state, type->item, words + 1 + i * type->item->words, (*items)++, items);
    }
}

void wits_export_arguments(const state_t *state, const action_t *action, const uint32_t *words, wits_value *values) {
    wits_value *items = values + action->signature.count;
    for (uint32_t i = 0; i < action->signature.count; i++) {
        const type_t *type = action->signature.parameters[i].type;
        wits_export_value(state, type, words, &values[i], &items);
        words += type->words;
    }
}

static wits_status import_text(const state_t *state, state_t *keeper, const char *text, uint32_t *words,
                               wits_error *error) {
    if (!text) text = "";
    store_wide(words, text_key(text));
    if (wits_text_of(state, load_wide(words))) return WITS_OK;
    if (!keeper) return FAIL(error, WITS_ERROR_ARGUMENT, "the text is not in the source");
    size_t length = strlen(text);
    if (length > MAX_TEXT_BYTES) return FAIL(error, WITS_ERROR_LIMIT, "a text may be at most %d bytes", MAX_TEXT_BYTES);
    if (state->texts.by_key.count >= MAX_TEXTS)
        return FAIL(error, WITS_ERROR_LIMIT, "a world can know at most %d different texts", MAX_TEXTS);
    for (uint32_t at = 0, character; at < length;) {
        at += wits_utf8_decode(text + at, length - at, &character);
        if (character == BAD_CHARACTER) return FAIL(error, WITS_ERROR_ARGUMENT, "the text is not UTF-8");
    }
    return wits_keep_text(keeper, text, error);
}

static wits_status import_enum(const type_t *type, const wits_value *value, uint32_t *words, wits_error *error) {
    bool by_name = value->integer == WITS_BY_NAME && value->text;
    for (*words = 0; *words < type->count; ++*words) {
        if (by_name ? !strcmp(value->text, type->members[*words]) : value->integer == *words) return WITS_OK;
    }
    if (by_name) return FAIL(error, WITS_ERROR_ARGUMENT, "%s has no member '%s'", type->name, value->text);
    return FAIL(error, WITS_ERROR_ARGUMENT, "the members of %s are numbered 0 to %u", type->name, type->count - 1);
}

static wits_status import_list(const state_t *state, state_t *keeper, const type_t *type, const wits_value *value,
                               uint32_t *words, wits_error *error) {
    if (value->count > type->count)
        return FAIL(error, WITS_ERROR_LIMIT, "%u items do not fit in a %s", value->count, type->name);
    if (value->count && !value->items) return FAIL(error, WITS_ERROR_ARGUMENT, "the list's items are null");
    memset(words, 0, type->words * sizeof *words);
    *words = value->count;
    wits_status status = WITS_OK;
    for (uint32_t i = 0; !status && i < value->count; i++)
        status =
            wits_import_value(state, keeper, type->item, &value->items[i], words + 1 + i * type->item->words, error);
    return status;
}

wits_status wits_import_value(const state_t *state, state_t *keeper, const type_t *type, const wits_value *value,
                              uint32_t *words, wits_error *error) {
    if (value->type != type->kind) {
        const char *given =
            value->type == WITS_TYPE_LIST ? "list" : wits_types[value->type < WITS_TYPE_LIST ? value->type : 0].name;
        return FAIL(error, WITS_ERROR_TYPE, "expected %s, but the value's type is %s", type->name, given);
    }
    switch (type->kind) {
    case WITS_TYPE_BOOL: *words = value->integer != 0; return WITS_OK;
    case WITS_TYPE_INT:
        *words = (uint32_t)value->integer;
        return value->integer == (int32_t)*words ? WITS_OK : FAIL(error, WITS_ERROR_ARGUMENT, "an int has 32 bits");
    case WITS_TYPE_FLOAT:
        *words = stored_float(value->number);
        return isfinite(value->number) ? WITS_OK : FAIL(error, WITS_ERROR_ARGUMENT, "the number is NaN or infinite");
    case WITS_TYPE_DURATION: store_wide(words, (uint64_t)MAX(value->integer, -INT64_MAX)); return WITS_OK;
    case WITS_TYPE_VEC3:
        store_vec3(words, value->vector);
        return vec3_is_finite(value->vector) ? WITS_OK
                                             : FAIL(error, WITS_ERROR_ARGUMENT, "the vector is NaN or infinite");
    case WITS_TYPE_ENUM: return import_enum(type, value, words, error);
    case WITS_TYPE_TEXT: return import_text(state, keeper, value->text, words, error);
    case WITS_TYPE_ENTITY: store_wide(words, value->entity); return WITS_OK;
    default: return import_list(state, keeper, type, value, words, error);
    }
}
