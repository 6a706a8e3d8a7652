// An agent's own body language in expressions: body.NAME and face.SHAPE.
#include "base/spelling.h"
#include "mind/body/body.h"

#define MEMBER(name, type) \
    { #name, type, offsetof(wits_body, name) / 4, FIELD_VALUE }

static const field_t members[] = {
    MEMBER(target, ENTITY_TYPE),      MEMBER(target_position, VEC3_TYPE), MEMBER(attention, &wits_attention_type),
    MEMBER(is_on_target, BOOL_TYPE),  MEMBER(is_in_saccade, BOOL_TYPE),   MEMBER(head_yaw, FLOAT_TYPE),
    MEMBER(head_pitch, FLOAT_TYPE),   MEMBER(eye_yaw, FLOAT_TYPE),        MEMBER(eye_pitch, FLOAT_TYPE),
    MEMBER(blink, FLOAT_TYPE),        MEMBER(eyelids, FLOAT_TYPE),        MEMBER(lean, FLOAT_TYPE),
    MEMBER(upright, FLOAT_TYPE),      MEMBER(openness, FLOAT_TYPE),       MEMBER(tension, FLOAT_TYPE),
    MEMBER(gesture_size, FLOAT_TYPE), MEMBER(gesture_tempo, FLOAT_TYPE),  MEMBER(voice_rate, FLOAT_TYPE),
    MEMBER(voice_pitch, FLOAT_TYPE),  MEMBER(voice_volume, FLOAT_TYPE),
};

static void read_member(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)arguments;
    const field_t *member = data;
    const think_t *think = think_of(machine);
    wits_body body;
    wits_show_body(think->state, think->index, &body);
    memcpy(result, (const char *)&body + member->offset * sizeof *result, member->type->words * sizeof *result);
    if (member->type == FLOAT_TYPE) *result = stored_float(float_from_bits(*result));
}

static bool find_member(const char *name, bool is_of_face, field_t *found, near_miss_t *miss) {
    for (uint32_t i = 0; i < (is_of_face ? WITS_FACE_SHAPES : COUNT_OF(members)); i++) {
        *found = is_of_face ? (field_t){wits_face_shape_name(i), FLOAT_TYPE,
                                        (uint32_t)offsetof(wits_body, face) / 4 + i, FIELD_VALUE}
                            : members[i];
        if (!strcmp(found->name, name)) return true;
        wits_consider_spelling(miss, found->name);
    }
    return false;
}

static const expr_t *use_member(checker_t *checker, symbol_t *symbol, const term_t *term) {
    bool is_of_face = !strcmp(symbol->name, "face");
    if (term->kind != TERM_MEMBER)
        return wits_refuse(checker, term->span, E_TYPE, "'%s' has many values; name one, as in %s", symbol->name,
                           is_of_face ? "face.jawOpen" : "body.lean");
    field_t member;
    near_miss_t miss = near_miss(checker->reporter, term->text);
    if (!find_member(term->text, is_of_face, &member, &miss))
        return wits_refuse(checker, term->word, E_UNKNOWN_NAME, "'%s' has no '%s'%s", symbol->name, term->text,
                           wits_suggestion(checker->reporter, &miss));
    hook_t hook = {read_member, wits_bump_copy(checker->keep, &member, 1, sizeof member)};
    return wits_make_expr(checker,
                          (expr_t){OP_HOOK, member.type, term->span, .hook = hook,
                                   .meaning = hash_text(hash_text(0, symbol->name), term->text), .traits = POLLED});
}

void wits_declare_body_values(checker_t *checker) {
    static const symbol_kind_t kind = {"a part of body language", SPACE_VALUES, NULL, use_member, true};
    wits_declare_built_in(checker, &kind, "body", NULL);
    wits_declare_built_in(checker, &kind, "face", NULL);
}
