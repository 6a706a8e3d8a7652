// The rally's referee, who goes by where the bikes were and are, and never asks the manager.
#include "rally.h"

// Progress is a float, so a step's distance is only known to about this many meters.
#define MEASURING_ERROR 0.01f
// A pass counts once it is clear by so many meters, so that riding side by side is none.
#define CLEAR_LEAD 5.0f
#define CLOSE_FINISH 3.0f // seconds

static bool is_ahead_of(const rally_racer_t *a, const rally_racer_t *b) {
    if (a->is_out != b->is_out) return b->is_out;
    if ((a->finish_time > 0) != (b->finish_time > 0)) return a->finish_time > 0;
    if (a->finish_time != b->finish_time) return a->finish_time < b->finish_time;
    return a->finish_time == 0 && a->progress != b->progress ? a->progress > b->progress : a < b;
}

static void rank_racers(rally_t *rally) {
    int32_t ahead[MAX_RACERS] = {0};
    for (uint32_t i = 0; i < rally->size; i++) {
        rally_racer_t *racer = &rally->racers[i];
        for (uint32_t other = i + 1; other < rally->size; other++)
            ahead[is_ahead_of(racer, &rally->racers[other]) ? other : i]++;
        rally->place_changes += racer->player == 1 && racer->place != ahead[i] + 1;
        racer->place = ahead[i] + 1;
    }
}

// A rider on another lap is company too, as the player sees him.
static uint32_t count_company(const rally_t *rally, const rally_racer_t *player, uint32_t oldest) {
    uint32_t count = 0;
    for (const rally_racer_t *rider = rally->racers; rider < rally->racers + rally->size; rider++) {
        float ahead = round_the_lap(rider->progress - player->progress);
        count += !rider->player && (ahead <= rider->progress - rider->wake[oldest] ||
                                    LAP_LENGTH - ahead <= player->progress - player->wake[oldest]);
    }
    return count;
}

static const rally_racer_t *find_player(const rally_t *rally, uint32_t player) {
    for (const rally_racer_t *racer = rally->racers; racer < rally->racers + rally->size; racer++) {
        if (racer->player == player) return racer;
    }
    return NULL;
}

static void count_passes(rally_t *rally, const rally_racer_t *player) {
    for (uint32_t i = 0; i < rally->size; i++) {
        const rally_racer_t *rider = &rally->racers[i];
        bool was_beaten = rally->beaten >> i & 1;
        float lead = player->progress - rider->progress;
        if (rider->player || !is_racing(rider) || (was_beaten ? -lead : lead) < CLEAR_LEAD) continue;
        rally->beaten ^= 1u << i;
        rally->passes += !was_beaten;
        rally->times_passed += was_beaten;
    }
}

static void follow_first_player(rally_t *rally, float finish) {
    const rally_racer_t *player = find_player(rally, 1);
    if (!player || !is_racing(player)) return;
    count_passes(rally, player);
    for (uint32_t i = 0; i < SPLITS; i++) {
        if (!rally->split_places[i] && player->progress >= finish * (float)(i + 1) / (SPLITS + 1))
            rally->split_places[i] = player->place;
    }
}

void arena_judge_race(const arena_t *arena, rally_t *rally, const rally_mark_t *before) {
    wits_duration step = arena->scenario->step;
    float seconds = (float)step / WITS_SECOND, finish = (float)rally->laps * LAP_LENGTH;
    int64_t last_sample = (rally->time - step) / WAKE_INTERVAL, sample = rally->time / WAKE_INTERVAL;
    bool is_anyone_racing = false;
    for (uint32_t i = 0; i < rally->size; i++) {
        rally_racer_t *racer = &rally->racers[i];
        if (!is_racing(racer)) continue;
        float gone = racer->progress - before[i].progress;
        if (racer->player) {
            uint32_t company = count_company(rally, racer, (uint32_t)((last_sample + 1) % WAKE_SAMPLES));
            rally->player_steps++;
            rally->company += company;
            rally->lonely_steps += !company;
        } else {
            float allowed = arena_full_speed(track_point_at(arena, before[i].progress), before[i].boost);
            rally->rider_steps++;
            rally->cheat_steps += gone > allowed * seconds + MEASURING_ERROR;
        }
        if (racer->progress >= finish && gone > 0)
            racer->finish_time = (float)rally->time / WITS_SECOND - seconds * (racer->progress - finish) / gone;
        is_anyone_racing |= is_racing(racer);
    }
    while (last_sample++ < sample) {
        for (uint32_t i = 0; i < rally->size; i++)
            rally->racers[i].wake[last_sample % WAKE_SAMPLES] = rally->racers[i].progress;
    }
    rank_racers(rally);
    follow_first_player(rally, finish);
    if (!is_anyone_racing)
        rally->outcome = ARENA_ARRIVED;
    else if (rally->time >= arena->scenario->time_limit)
        rally->outcome = ARENA_TIMED_OUT;
}

// Whether he and the best rider crossed the line close together, whichever was first.
static bool has_fought_for_win(const rally_t *rally, const rally_racer_t *player) {
    float best = INFINITY;
    for (const rally_racer_t *rider = rally->racers; rider < rally->racers + rally->size; rider++) {
        if (!rider->player && rider->finish_time > 0) best = lesser(best, rider->finish_time);
    }
    return player->finish_time > 0 && fabsf(player->finish_time - best) <= CLOSE_FINISH;
}

void arena_report_race(const arena_t *arena, const void *block, arena_report_t *report) {
    static const char *const places[MAX_PLAYERS] = {"player_place", "player2_place", "player3_place", "player4_place"};
    (void)arena;
    const rally_t *rally = block;
    const rally_racer_t *first = find_player(rally, 1);
    uint32_t finishers = 0;
    for (uint32_t i = 0; i < rally->size; i++) finishers += rally->racers[i].finish_time > 0;
    report->steps = rally->steps;
    add_metric(report, "seconds", (double)rally->time / WITS_SECOND);
    add_metric(report, "lonely_share", share_of(rally->lonely_steps, rally->player_steps));
    add_metric(report, "cheat_share", share_of(rally->cheat_steps, rally->rider_steps));
    for (uint32_t i = 0; i < MAX_PLAYERS; i++) {
        const rally_racer_t *player = find_player(rally, i + 1);
        if (player || !i) add_metric(report, places[i], player ? player->place : 0);
    }
    add_metric(report, "player_won", first && first->place == 1 && first->finish_time > 0);
    add_metric(report, "close_finish", first && has_fought_for_win(rally, first));
    add_metric(report, "place_at_third", rally->split_places[0]);
    add_metric(report, "place_at_two_thirds", rally->split_places[1]);
    add_metric(report, "place_changes", rally->place_changes);
    add_metric(report, "passes", rally->passes);
    add_metric(report, "times_passed", rally->times_passed);
    add_metric(report, "company", share_of(rally->company, rally->player_steps));
    add_metric(report, "finishers", finishers);
    add_metric(report, "mistakes", rally->mistakes);
    add_metric(report, "crashes", rally->crashes);
    add_metric(report, "tricks", rally->tricks);
    add_metric(report, "swerves", rally->swerves);
}

// The start line, the jumps, and then a headline for each player.
bool arena_get_race_sign(const arena_t *arena, const void *block, uint32_t index, arena_sign_t *sign) {
    const rally_t *rally = block;
    if (index <= JUMPS) {
        float progress = index ? (float)((const rally_match_t *)arena)->jumps[index - 1] * POINT_SPACING : 0;
        *sign = index ? (arena_sign_t){.text = "jump"} : (arena_sign_t){.text = "start"};
        sign->team = ARENA_TEAMS;
        sign->position = arena_place_on_track(arena, progress, (LANES - 1) / 2.0f);
        sign->radius = LANES * LANE_WIDTH / 2;
        return true;
    }
    const rally_racer_t *player = find_player(rally, index - JUMPS);
    if (!player) return false;
    float laps = lesser(greater(player->progress / LAP_LENGTH, 0), (float)rally->laps);
    // In whole percents, as a sign that stays the same takes no room in a recording.
    *sign = (arena_sign_t){.team = ARENA_TEAMS, .share = floorf(100 * laps / (float)rally->laps) / 100};
    snprintf(sign->text, sizeof sign->text, "Lap %u, place %d", (uint32_t)laps + (laps < (float)rally->laps),
             player->place);
    return true;
}
