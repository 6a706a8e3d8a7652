// The reasons that a story's director has given: the last of each sort, or for one of the cast those that concern him.
#include "trace/history.h"
#include "trace/stories.h"

// Leaves the reader at the heading.
static bool answers(const history_t *history, const told_reason_t *reason, story_question_t question, reader_t *news) {
    *news = reason->news;
    bool is_asked = wits_read_number(news) == question;
    wits_entity about = wits_read_number(news);
    return is_asked && (reason->is_own || (about && about == history->agent->entity));
}

static void print_reason(buffer_t *text, uint64_t step, reader_t *news, bump_t *bump) {
    const char *before = wits_bump_format(bump, "At step %llu, ", (unsigned long long)step);
    for (size_t at = news->at, end; !news->failed && at < news->size; at = end + 1, before = "  ") {
        for (end = at; end < news->size && news->bytes[end] != '\n';) end++;
        wits_print(text, "%s%s\n", before, wits_bump_text(bump, (const char *)news->bytes + at, end - at));
    }
}

void wits_print_story_reasons(buffer_t *text, const history_t *history, bump_t *bump) {
    for (story_question_t question = 0; question < STORY_QUESTIONS; question++) {
        for (uint32_t i = history->story_reasons.count; i--;) {
            const told_reason_t *reason = &history->story_reasons.items[i];
            reader_t news;
            if (!answers(history, reason, question, &news)) continue;
            print_reason(text, reason->step, &news, bump);
            break;
        }
    }
}
