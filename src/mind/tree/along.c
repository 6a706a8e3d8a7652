// A block whose walks and queries keep to a corridor.
//
//   along CORRIDOR { ... }
#include "mind/tree/tree.h"
#include "space/regions/regions.h"

static const expr_t *check_corridor(checker_t *checker, const term_t *term) {
    const expr_t *corridor = wits_check(checker, term, &wits_corridor_type);
    if (corridor->traits & DRAWS_RANDOM)
        return wits_refuse(checker, term->span, E_NOT_PURE,
                           "a corridor is worked out many times, so it cannot draw a random number");
    if (corridor->type->item != VEC3_TYPE) corridor = wits_convert(checker, corridor, &wits_corridor_type);
    return wits_make_finite(checker, corridor);
}

static draft_t *build_along(builder_t *builder, phrase_t *phrase) {
    draft_t *draft = wits_draft_along(builder, check_corridor(builder->checker, wits_take_term(phrase, "a corridor")));
    extent_t base = builder->base;
    builder->base = draft->end;
    wits_adopt(draft, wits_build_body(builder, wits_take_block(phrase)));
    builder->base = base;
    return wits_end_as_first(draft);
}

const node_kind_t wits_along_kind = {"along", build_along};
