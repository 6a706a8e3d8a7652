// The metrics of a story. Stakes and kinds are taken from the rules, and never from what the director says of them.
#include "critic.h"

#include <string.h>

#include "games.h"

// The model is scored on the player's decisions after this many.
enum { LESSONS = 10 };
// The share of the tension that outlasts the next event or dilemma.
#define LINGERING 0.5f

static uint32_t bit_of_kind(const char *kind) {
    static const char *const kinds[] = {"betrayal", "sacrifice", "greater_good", "take_down", "favor"};
    for (uint32_t i = 0; i < LENGTH_OF(kinds); i++) {
        if (!strcmp(kind, kinds[i])) return 1u << i;
    }
    return 0;
}

// Whether it was among the recent ones, which it then joins.
static bool comes_again(uint64_t *recent, uint32_t count, uint64_t digest) {
    bool is_found = false;
    for (uint32_t i = 0; i < count; i++) is_found |= recent[i] == digest;
    memmove(recent + 1, recent, (count - 1) * sizeof *recent);
    recent[0] = digest;
    return is_found;
}

static void feel_stakes(critic_t *critic, float stakes) {
    critic->tension = LINGERING * critic->tension + (1 - LINGERING) * stakes;
    if (critic->tension <= critic->peak) return;
    critic->peak = critic->tension;
    critic->peak_at = critic->events + critic->dilemmas;
}

static void note_dilemma(critic_t *critic, const wits_clause *head, verdict_t verdict) {
    critic->dilemmas++;
    critic->chosen_dilemmas += verdict.is_chosen;
    critic->kinds |= bit_of_kind(head->text);
    critic->sequence = digest_text(critic->sequence, head->name);
    feel_stakes(critic, head->number);
}

static void note_decision(critic_t *critic, bool has_acted) {
    if (++critic->decisions <= LESSONS) return;
    critic->predictions++;
    critic->hits += (critic->prediction > 0.5f) == has_acted;
}

bool critic_watch(critic_t *critic, const replay_t *replay, const wits_entry *entry) {
    critic->lapses += entry->kind == WITS_ENTRY_LAPSE;
    bool is_empty_lapse = entry->kind == WITS_ENTRY_LAPSE && !entry->outcome;
    if (entry->kind == WITS_ENTRY_OPENING || entry->kind == WITS_ENTRY_ACT || is_empty_lapse) return true;
    verdict_t verdict = replay_entry(replay, entry);
    critic->invalid += !verdict.is_valid;
    const wits_clause *head = rulebook_find(replay->book, entry->name).head;
    if (!head) return false;

    bool is_players = entry->values[0] == replay->book->player, is_repeat = false;
    switch (entry->kind) {
    case WITS_ENTRY_EVENT:
        critic->events++;
        critic->players_events += is_players;
        feel_stakes(critic, head->number);
        // What the player likes to repeat is his own affair.
        if (is_players) return verdict.is_valid;
        break;
    case WITS_ENTRY_DILEMMA:
        note_dilemma(critic, head, verdict);
        is_repeat = comes_again(critic->recent_dilemmas, RECENT_DILEMMAS, digest_text(0, head->name));
        if (is_players) critic->prediction = entry->prediction;
        break;
    case WITS_ENTRY_CHOICE:
        if (is_players) note_decision(critic, entry->outcome == 0);
        break;
    case WITS_ENTRY_LAPSE: break;
    default: critic->has_ended = true;
    }
    if (*entry->text) is_repeat |= comes_again(critic->recent_texts, RECENT_TEXTS, digest_text(0, entry->text));
    critic->repeats += is_repeat;
    return verdict.is_valid;
}

void critic_report(const critic_t *critic, arena_report_t *report) {
    uint32_t kinds = 0;
    for (uint32_t bits = critic->kinds; bits; bits &= bits - 1) kinds++;
    uint64_t length = (uint64_t)critic->events + critic->dilemmas;
    add_metric(report, "ended", critic->has_ended != 0);
    add_metric(report, "events", critic->events);
    add_metric(report, "invalid_events", critic->invalid);
    add_metric(report, "dilemmas", critic->dilemmas);
    add_metric(report, "dilemma_kinds", kinds);
    add_metric(report, "dilemmas_from_choices", critic->chosen_dilemmas);
    // Nine digits, which every output prints in full.
    add_metric(report, "dilemma_sequence", (double)(critic->sequence % 1000000000));
    add_metric(report, "repeats", critic->repeats);
    add_metric(report, "tension_peak_at", round(share_of(critic->peak_at, length) * 1000) / 1000);
    add_metric(report, "peak_in_last_third", 3 * (uint64_t)critic->peak_at > 2 * length);
    add_metric(report, "player_events", critic->players_events);
    add_metric(report, "player_decisions", critic->decisions);
    add_metric(report, "player_lapses", critic->lapses);
    add_metric(report, "predictions", critic->predictions);
    add_metric(report, "predictions_right", critic->hits);
}
