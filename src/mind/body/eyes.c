// The eyes and the head: blinks, glances away and back, the saccades between them, and the head that follows.
//
// Blinks and glances happen at their own times within a step, so their rates do not depend on its length.
#include "mind/body/body.h"

// By attention. The blinks are Bentivoglio's, and the shares in conversation those of "Eyes Alive".
static const struct {
    float blinks; // a minute
    float share;  // of the time that the eyes are on the target
    float cycle;  // the seconds of a look and of the glance away after it
} habits[] = {
    [WITS_ATTENTION_IDLE] = {17, 0.5f, 5},       //
    [WITS_ATTENTION_WATCHING] = {17, 0.85f, 5},  //
    [WITS_ATTENTION_LISTENING] = {26, 0.75f, 4}, //
    [WITS_ATTENTION_SPEAKING] = {26, 0.41f, 4},  //
    [WITS_ATTENTION_READING] = {4.5f, 1, 0.25f}, // the cycle is one fixation
};

// In seconds.
#define CLOSING 0.07f
#define SHUT 0.04f
#define OPENING 0.14f
#define HEAD_LAG 0.18f

#define NECK_YAW (70 * DEGREE)
#define NECK_PITCH (40 * DEGREE)
#define EYE_YAW (40 * DEGREE)
#define EYE_PITCH (30 * DEGREE)
#define PURSUIT (60 * DEGREE) // a second; the eyes jump after anything faster
#define WORD (2 * DEGREE)
#define HALF_LINE (5 * DEGREE)

static float draw(bearing_t *bearing, const moment_t *moment, float low, float high) {
    return low + (high - low) * random_fraction(hash_word(moment->stream, bearing->draws++));
}

// It averages 1, and bunches round that without ever being very short.
static float draw_interval(bearing_t *bearing, const moment_t *moment) {
    float first = draw(bearing, moment, 0.1f, 0.9f);
    return first + draw(bearing, moment, 0.1f, 0.9f);
}

static wits_duration time_before(const moment_t *moment, float seconds) {
    return moment->now - (wits_duration)((double)seconds * WITS_SECOND);
}

// ---- Blinks

static void blink(bearing_t *bearing, const moment_t *moment) {
    const demeanor_t *demeanor = &bearing->demeanor;
    float agitation = 1 + 0.3f * demeanor->arousal + 0.6f * demeanor->displays[SHOWS_FEAR];
    float rate = habits[bearing->attention].blinks / 60 * agitation * moment->manner.blinking;
    bearing->blink_left -= rate * seconds_in(moment->elapsed);
    while (bearing->blink_left < 0) {
        bearing->blinked_at = time_before(moment, -bearing->blink_left / rate);
        bearing->blink_left += draw_interval(bearing, moment);
    }
}

static float smooth_step(float x) {
    return x <= 0 ? 0 : x >= 1 ? 1 : x * x * (3 - 2 * x);
}

static float closure_of(const bearing_t *bearing, wits_duration now) {
    float since = seconds_in(now - bearing->blinked_at);
    return smooth_step(since / CLOSING) - smooth_step((since - CLOSING - SHUT) / OPENING);
}

// ---- Saccades

static float size_of(angles_t angles) {
    return sqrtf(angles.yaw * angles.yaw + angles.pitch * angles.pitch);
}

// The latest takes 25 ms, and 2.4 ms for each degree.
static float saccade_seconds(const bearing_t *bearing) {
    return 0.025f + 0.0024f * size_of(bearing->saccade) / DEGREE;
}

// From 0 as it begins to 1 as it ends.
static float saccade_progress(const bearing_t *bearing, wits_duration time) {
    return seconds_in(time - bearing->saccade_at) / saccade_seconds(bearing);
}

// Where the eyes are to rest, as far as they and the neck can turn.
static angles_t goal_of(const bearing_t *bearing) {
    float yaw = bearing->aim.yaw + bearing->offset.yaw, pitch = bearing->aim.pitch + bearing->offset.pitch;
    return (angles_t){CLAMP(yaw, -NECK_YAW - EYE_YAW, NECK_YAW + EYE_YAW),
                      CLAMP(pitch, -NECK_PITCH - EYE_PITCH, NECK_PITCH + EYE_PITCH)};
}

static angles_t gaze_at(const bearing_t *bearing, wits_duration time) {
    float left = 1 - smooth_step(saccade_progress(bearing, time));
    angles_t goal = goal_of(bearing);
    return (angles_t){goal.yaw + bearing->saccade.yaw * left, goal.pitch + bearing->saccade.pitch * left};
}

static void begin_saccade(bearing_t *bearing, wits_duration time, angles_t aim, angles_t offset) {
    angles_t from = gaze_at(bearing, time);
    bearing->aim = aim;
    bearing->offset = offset;
    angles_t to = goal_of(bearing);
    bearing->saccade = (angles_t){from.yaw - to.yaw, from.pitch - to.pitch};
    bearing->saccade_at = time;
}

// ---- Glances

// The dominant, the fond and the angry hold a gaze, and the ashamed and the sad avoid it. They scale the odds, so the
// share stays between 0 and 1.
static float share_on_target(const bearing_t *bearing, const moment_t *moment) {
    const float *shows = bearing->demeanor.displays;
    float boldness = 0.8f * bearing->demeanor.dominance + 1.5f * shows[SHOWS_ANGER] + shows[SHOWS_WARMTH] +
                     shows[SHOWS_SURPRISE] - 2.5f * shows[SHOWS_SHAME] - 1.2f * shows[SHOWS_SADNESS];
    float usual = habits[bearing->attention].share, on = usual * wits_exp(boldness) * moment->manner.eye_contact;
    return CLAMP(on / (on + 1 - usual), 0.02f, 0.98f);
}

// The average seconds of the look, or of the glance away, that is going on.
static float usual_stay(const bearing_t *bearing, const moment_t *moment) {
    float cycle = habits[bearing->attention].cycle;
    if (bearing->attention == WITS_ATTENTION_READING) return cycle;
    float share = share_on_target(bearing, moment);
    return cycle * (bearing->is_averted ? 1 - share : share);
}

// To either side, and the further down the lower it feels.
static angles_t draw_aversion(bearing_t *bearing, const moment_t *moment) {
    float low = MAX(bearing->demeanor.displays[SHOWS_SHAME], bearing->demeanor.displays[SHOWS_SADNESS]);
    float side = draw(bearing, moment, -1, 1), height = draw(bearing, moment, -10, 6);
    return (angles_t){(side * 14 + (side < 0 ? -8.0f : 8.0f)) * DEGREE, (height - 18 * low) * DEGREE};
}

static angles_t next_offset(bearing_t *bearing, const moment_t *moment) {
    if (bearing->attention == WITS_ATTENTION_READING)
        return (angles_t){bearing->offset.yaw - WORD < -HALF_LINE ? HALF_LINE : bearing->offset.yaw - WORD, 0};
    bearing->is_averted = !bearing->is_averted;
    return bearing->is_averted ? draw_aversion(bearing, moment) : (angles_t){0};
}

static void glance(bearing_t *bearing, const moment_t *moment) {
    for (float seconds = seconds_in(moment->elapsed);;) {
        float stay = usual_stay(bearing, moment);
        if (seconds <= bearing->glance_left * stay) {
            bearing->glance_left -= seconds / stay;
            return;
        }
        seconds -= bearing->glance_left * stay;
        begin_saccade(bearing, time_before(moment, seconds), bearing->aim, next_offset(bearing, moment));
        bearing->glance_left = draw_interval(bearing, moment);
    }
}

// A turn in a conversation begins with the eyes on the partner only as often as they are there later. If it began with
// a look, or went on from the last turn, short turns would not have their share.
static void begin_turn(bearing_t *bearing, const focus_t *focus, const moment_t *moment) {
    bool was_averted = bearing->is_averted;
    bearing->is_averted = draw(bearing, moment, 0, 1) >= share_on_target(bearing, moment);
    angles_t offset = {0};
    if (bearing->is_averted) offset = was_averted ? bearing->offset : draw_aversion(bearing, moment);
    begin_saccade(bearing, moment->now - moment->elapsed, focus->aim, offset);
    // The jump to the partner is no part of the look.
    if (!bearing->is_averted) bearing->glance_left += saccade_seconds(bearing) / usual_stay(bearing, moment);
}

// Out of conversation, a new target is looked at at once.
static void attend(bearing_t *bearing, const focus_t *focus, const moment_t *moment) {
    wits_duration began = moment->now - moment->elapsed;
    angles_t move = {focus->aim.yaw - bearing->aim.yaw, focus->aim.pitch - bearing->aim.pitch};
    wits_attention before = bearing->attention, after = focus->attention;
    bool is_other = focus->entity != bearing->target;
    bool is_talk = after == WITS_ATTENTION_SPEAKING || after == WITS_ATTENTION_LISTENING;
    bool is_new = is_other || (after == WITS_ATTENTION_READING) != (before == WITS_ATTENTION_READING) ||
                  (after == WITS_ATTENTION_WATCHING && before == WITS_ATTENTION_IDLE);
    bearing->attention = after;
    if (is_talk && (is_other || after != before)) {
        begin_turn(bearing, focus, moment);
    } else if (is_new) {
        begin_saccade(bearing, began, focus->aim, (angles_t){0});
        bearing->is_averted = false;
        bearing->glance_left = draw_interval(bearing, moment);
    } else if (size_of(move) > DEGREE + PURSUIT * seconds_in(moment->elapsed)) {
        begin_saccade(bearing, began, focus->aim, bearing->offset);
    }
    bearing->aim = focus->aim;
    bearing->target = focus->entity;
    bearing->target_position = focus->position;
}

// ---- The head

// It takes most of a turn to the target and less of a glance, and is carried as the character feels.
static void turn_head(bearing_t *bearing, const moment_t *moment) {
    const demeanor_t *demeanor = &bearing->demeanor;
    const float *shows = demeanor->displays;
    float carriage = 5 * demeanor->dominance + 10 * shows[SHOWS_PRIDE] + 6 * shows[SHOWS_CONTEMPT] -
                     14 * shows[SHOWS_SHAME] - 8 * shows[SHOWS_SADNESS] - 7 * shows[SHOWS_ANGER];
    float yaw = 0.8f * bearing->aim.yaw + (bearing->is_averted ? 0.4f * bearing->offset.yaw : 0);
    float pitch = 0.6f * bearing->aim.pitch + 0.4f * bearing->offset.pitch + carriage * DEGREE;
    float share = share_of_way(moment, HEAD_LAG / bearing->tempo);
    bearing->head.yaw = eased(bearing->head.yaw, CLAMP(yaw, -NECK_YAW, NECK_YAW), share);
    bearing->head.pitch = eased(bearing->head.pitch, CLAMP(pitch, -NECK_PITCH, NECK_PITCH), share);
}

void wits_move_eyes(bearing_t *bearing, const focus_t *focus, const moment_t *moment) {
    if (!bearing->draws) { // so that a crowd does not blink as one
        bearing->blink_left = draw(bearing, moment, 0, 1);
        bearing->glance_left = draw_interval(bearing, moment);
    }
    attend(bearing, focus, moment);
    glance(bearing, moment);
    blink(bearing, moment);
    turn_head(bearing, moment);
}

void wits_show_eyes(const bearing_t *bearing, wits_duration now, wits_body *body) {
    angles_t gaze = gaze_at(bearing, now), eye = {gaze.yaw - bearing->head.yaw, gaze.pitch - bearing->head.pitch};
    body->head_yaw = bearing->head.yaw;
    body->head_pitch = bearing->head.pitch;
    body->eye_yaw = CLAMP(eye.yaw, -EYE_YAW, EYE_YAW);
    body->eye_pitch = CLAMP(eye.pitch, -EYE_PITCH, EYE_PITCH);
    body->is_in_saccade = saccade_progress(bearing, now) < 1 && size_of(bearing->saccade) > 0;
    angles_t miss = {body->head_yaw + body->eye_yaw - bearing->aim.yaw,
                     body->head_pitch + body->eye_pitch - bearing->aim.pitch};
    body->is_on_target = size_of(miss) < HALF_LINE + DEGREE / 2;
    body->blink = closure_of(bearing, now);
}
