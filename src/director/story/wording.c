// A story's texts: reading their slots, and filling them in.
//
//   {NAME}      {NAME.WORD}      {FORM|FORM ...}      {NAME: FORM|FORM ...}      {{      }}
#include "director/story/reader.h"
#include "lang/text_slots.h"

// ---- What a piece stands for

typedef struct snippet_t {
    const char *text; // null if the noun has no such word or form
    size_t length;
} snippet_t;

static snippet_t whole(const char *text) {
    return (snippet_t){text, text ? strlen(text) : 0};
}

static snippet_t form_of(const char *forms, uint32_t number) {
    for (; number; number--) {
        forms = strchr(forms, '|');
        if (!forms) return whole(NULL);
        forms++;
    }
    return (snippet_t){forms, strcspn(forms, "|")};
}

static snippet_t snippet_of(const story_piece_t *piece, const story_noun_t *noun) {
    if (piece->kind == PIECE_TITLE) return whole(noun->title);
    if (piece->kind == PIECE_FORM) return form_of(piece->text, noun->form);
    for (uint32_t i = 0; i < noun->words.count; i++) {
        if (!strcmp(noun->words.items[i].key, piece->text)) return whole(noun->words.items[i].text);
    }
    return whole(NULL);
}

// ---- Filling in

// The length of the quotation mark that the text ends with, or zero.
static size_t quote_before(const char *text, size_t end) {
    static const char *const marks[] = {
        "\"",           "'",        "\xE2\x80\x98", "\xE2\x80\x99", "\xE2\x80\x9C", "\xE2\x80\x9D",
        "\xE2\x80\x9E", "\xC2\xAB", "\xC2\xBB"};
    for (uint32_t i = 0; i < COUNT_OF(marks); i++) {
        size_t length = strlen(marks[i]);
        if (end >= length && !memcmp(text + end - length, marks[i], length)) return length;
    }
    return 0;
}

// A question in quotes may be part of a longer sentence: "Why?" you ask.
static bool begins_sentence(const char *text, size_t at) {
    at -= quote_before(text, at);
    if (!at || text[at - 1] == '\n') return true;
    if (text[--at] != ' ') return false;
    size_t quote = quote_before(text, at);
    at -= quote;
    return at && (text[at - 1] == '.' || (!quote && (text[at - 1] == '!' || text[at - 1] == '?')));
}

// In these alphabets a capital has as many bytes as its small letter.
static void capitalize(char *text, size_t length) {
    unsigned char *bytes = (unsigned char *)text;
    if (length && bytes[0] >= 'a' && bytes[0] <= 'z') bytes[0] = (unsigned char)(bytes[0] - 'a' + 'A');
    if (length < 2 || (bytes[0] & 0xE0) != 0xC0) return;
    uint32_t code = (bytes[0] & 0x1Fu) << 6 | (bytes[1] & 0x3Fu);
    bool is_latin = code >= 0xE0 && code <= 0xFE && code != 0xF7;
    bool is_greek = code >= 0x3B1 && code <= 0x3CB && code != 0x3C2;
    if (is_latin || is_greek || (code >= 0x430 && code <= 0x44F))
        code -= 0x20;
    else if (code >= 0x450 && code <= 0x45F)
        code -= 0x50;
    bytes[0] = (unsigned char)(0xC0 | code >> 6);
    bytes[1] = (unsigned char)(0x80 | (code & 0x3F));
}

uint32_t wits_fill_wording(const story_t *story, const story_wording_t *wording, const uint32_t *values, char *out) {
    size_t length = 0;
    for (uint32_t i = 0; i < wording->count; i++) {
        const story_piece_t *piece = &wording->pieces[i];
        snippet_t snippet =
            piece->kind == PIECE_PLAIN
                ? whole(piece->text)
                : snippet_of(piece, story_noun(story, piece->sort, story_value(piece->subject, values)));
        if (!snippet.text) continue;
        memcpy(out + length, snippet.text, snippet.length);
        if (piece->kind != PIECE_PLAIN && begins_sentence(out, length)) capitalize(out + length, snippet.length);
        length += snippet.length;
    }
    out[length] = 0;
    return (uint32_t)length;
}

// ---- Reading

typedef struct wording_draft_t {
    story_reader_t *reader;
    span_t span;
    ARRAY(story_piece_t) pieces;
    story_piece_t last; // of the slots that name somebody or something
    size_t longest;
} wording_draft_t;

static void add_plain(wording_draft_t *draft, const char *text, size_t length) {
    bump_t *keep = draft->reader->checker->keep;
    if (length)
        BUMP_PUSH(keep, draft->pieces, (story_piece_t){PIECE_PLAIN, .text = wits_bump_text(keep, text, length)});
    draft->longest += length;
}

// Whatever the slot may come to stand for must have its word or its form.
static void add_slot(wording_draft_t *draft, story_piece_t piece) {
    const story_sort_t *sort = draft->reader->story->sorts.items[piece.sort];
    size_t longest = 0;
    for (uint32_t i = 0; i < sort->nouns.count; i++) {
        const story_noun_t *noun = &sort->nouns.items[i];
        if (piece.subject.kind == STORY_CONSTANT && piece.subject.value != i) continue;
        snippet_t snippet = snippet_of(&piece, noun);
        longest = MAX(longest, snippet.length);
        if (snippet.text) continue;
        if (piece.kind == PIECE_WORD)
            COMPLAIN(draft->reader, draft->span, E_UNKNOWN_NAME, "'%s' has no word '%s'", noun->name, piece.text);
        else
            COMPLAIN(draft->reader, draft->span, E_ARGUMENTS, "'%s' takes form %u, which {%s} does not have",
                     noun->name, noun->form + 1, piece.text);
    }
    draft->longest += longest;
    BUMP_PUSH(draft->reader->checker->keep, draft->pieces, piece);
}

// `offset` is that of the slot in its text.
static void read_slot(wording_draft_t *draft, const char *slot, size_t offset) {
    story_reader_t *reader = draft->reader;
    size_t head = strcspn(slot, strchr(slot, '|') ? ":|" : ".");
    story_piece_t piece = draft->last;
    if (slot[head] == '|') {
        piece.kind = PIECE_FORM;
        piece.text = slot;
        if (piece.subject.kind == STORY_ANY)
            COMPLAIN(reader, draft->span, E_SYNTAX, "nothing before {%s} says whose it is; write {NAME: %s}", slot,
                     slot);
    } else {
        piece.kind = slot[head] == ':' ? PIECE_FORM : slot[head] == '.' ? PIECE_WORD : PIECE_TITLE;
        piece.text = slot[head] ? slot + head + 1 : "";
        piece.text += strspn(piece.text, " ");
        const char *name = wits_bump_text(reader->checker->scratch, slot, head);
        note_slot(reader->checker->reporter, name, draft->span, offset);
        piece.subject = wits_check_story_term(reader, name, draft->span, &piece.sort);
        draft->last = piece;
    }
    if (piece.subject.kind != STORY_ANY && piece.sort != NONE) add_slot(draft, piece);
}

story_wording_t wits_read_wording(story_reader_t *reader, const term_t *text) {
    wording_draft_t draft = {reader, .span = text->span};
    for (const char *at = text->text; *at;) {
        size_t length = strcspn(at, "{}");
        add_plain(&draft, at, length);
        at += length;
        if (!*at) break;
        if (at[1] == *at) {
            add_plain(&draft, at, 1);
            at += 2;
            continue;
        }
        length = strcspn(at + 1, "{}");
        if (*at == '}' || at[1 + length] != '}') {
            COMPLAIN(reader, text->span, E_UNCLOSED, "a '%c' in this text has no partner; for a brace, write it twice",
                     *at);
            break;
        }
        read_slot(&draft, wits_bump_text(reader->checker->keep, at + 1, length), (size_t)(at + 1 - text->text));
        at += length + 2;
    }
    if (draft.longest >= MAX_STORY_TEXT)
        COMPLAIN(reader, text->span, E_LIMIT, "a text may come to at most %d bytes; use several lines",
                 MAX_STORY_TEXT - 1);
    return (story_wording_t){draft.pieces.items, draft.pieces.count, reader->story->wording_count++,
                             hash_text(0, text->text)};
}
