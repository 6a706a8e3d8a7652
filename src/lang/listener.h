// What the compiler tells an editor: which declaration each name stands for, and what else could stand in its place.
//
// A name is known by the address of its text. The lexer makes a copy for each token, and the compiler passes those
// copies on, so a system that has matched two names needs only to say so. Without a listener none of this does
// anything.
#ifndef WITS_LANG_LISTENER_H
#define WITS_LANG_LISTENER_H

#include "lang/diagnostic.h"

struct compiler_t;

typedef struct listener_t listener_t;
struct listener_t {
    offers_t offers;   // hears of the words that could stand in place of `probe`
    const char *probe; // the text of one token, or null
    void (*placed)(listener_t *listener, const char *name, span_t span);
    void (*declared)(listener_t *listener, const char *name, const char *noun);
    void (*used)(listener_t *listener, const char *use, const char *name);
    void (*sought)(listener_t *listener, const char *by, const char *name); // which need not be a use
    void (*finished)(listener_t *listener, struct compiler_t *compiler);    // even after errors
};

// The name stands here. For a token, and for a name that is made from one, as `aim.burst` is from `burst`.
static inline void note_place(const reporter_t *reporter, const char *name, span_t span) {
    if (reporter->listener) reporter->listener->placed(reporter->listener, name, span);
}

// `noun` has its article: "a label".
static inline void note_declaration(const reporter_t *reporter, const char *name, const char *noun) {
    if (reporter->listener) reporter->listener->declared(reporter->listener, name, noun);
}

// `use` stands for `name`, which is a declaration or another use. A name that has no place is the engine's own.
static inline void note_use(const reporter_t *reporter, const char *use, const char *name) {
    if (reporter->listener) reporter->listener->used(reporter->listener, use, name);
}

// The declaration `name` has been looked for. If `by` has no place, then the engine knows it by its name.
static inline void note_search(const reporter_t *reporter, const char *by, const char *name) {
    if (reporter->listener) reporter->listener->sought(reporter->listener, by, name);
}

// Compares them, and notes the use if they are alike.
static inline bool is_use_of(const reporter_t *reporter, const char *use, const char *name) {
    if (strcmp(use, name) != 0) return false;
    note_use(reporter, use, name);
    return true;
}

// Begins a search for what `written` was meant to be. Its candidates are what an editor offers there.
static inline near_miss_t near_miss(const reporter_t *reporter, const char *written) {
    listener_t *listener = reporter->listener;
    return (near_miss_t){written, .offers = listener && listener->probe == written ? &listener->offers : NULL};
}

// The keyword could stand in place of `written`.
static inline void note_keyword(const reporter_t *reporter, const char *written, const char *keyword) {
    listener_t *listener = reporter->listener;
    if (listener && listener->probe == written) listener->offers.offer(&listener->offers, keyword);
}

#endif
