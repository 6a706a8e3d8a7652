// The evening in words: what is said and done, and how each guest takes an event.
#include <string.h>

#include "tavern.h"

typedef struct line_t {
    char text[320];
} line_t;

static const char *const feeling_names[WITS_EMOTION_COUNT] = {
    "admiration", "anger",         "disappointment", "disliking", "distress", "fear",    "fears_confirmed",
    "gloating",   "gratification", "gratitude",      "happy_for", "hate",     "hope",    "joy",
    "liking",     "love",          "pity",           "pride",     "relief",   "remorse", "reproach",
    "resentment", "satisfaction",  "shame"};

static const char *const mood_names[] = {"exuberant", "dependent", "relaxed",    "docile",
                                         "hostile",   "anxious",   "disdainful", "bored"};

// What does not fit is left out.
#define APPEND(line, ...) \
    snprintf((line).text + strlen((line).text), sizeof(line).text - strlen((line).text), __VA_ARGS__)

static void tell(const arena_t *arena, line_t *line) {
    for (char *letter = line->text; *letter; letter++) {
        if ((unsigned char)*letter < ' ') *letter = ' ';
    }
    if (arena->chronicler) arena->chronicler(arena->chronicler_context, line->text);
}

static line_t timed_line(const tavern_t *tavern) {
    line_t line = {{0}};
    long long seconds = tavern->time / WITS_SECOND;
    APPEND(line, "%lld:%02lld  ", seconds / 60, seconds % 60);
    return line;
}

void tavern_tell_deed(const arena_t *arena, const tavern_t *tavern, const guest_t *guest, const char *verb,
                      const char *object) {
    line_t line = timed_line(tavern);
    APPEND(line, "%s %s%s.", guest->name, verb, object);
    tell(arena, &line);
}

void tavern_tell_line(const arena_t *arena, const tavern_t *tavern, const guest_t *guest, const char *words) {
    line_t line = timed_line(tavern);
    APPEND(line, "%s: \"%s\"", guest->name, words);
    tell(arena, &line);
}

void tavern_tell_event(const arena_t *arena, const tavern_t *tavern) {
    line_t line = timed_line(tavern);
    APPEND(line, "== %s ==", tavern->title);
    tell(arena, &line);
}

static float weight_of(const wits_body *body, const char *shape) {
    for (uint32_t i = 0; i < WITS_FACE_SHAPES; i++) {
        if (!strcmp(wits_face_shape_name(i), shape)) return body->face[i];
    }
    return 0;
}

// The most marked of a few shapes.
static const char *describe_face(const wits_body *body) {
    static const struct {
        const char *shape, *words;
    } looks[] = {{"mouthSmileLeft", "smiling"},
                 {"mouthFrownLeft", "downcast"},
                 {"browDownLeft", "scowling"},
                 {"eyeWideLeft", "wide-eyed"},
                 {"noseSneerLeft", "sneering"}};
    const char *words = "straight-faced";
    float most = 0.2f;
    for (uint32_t i = 0; i < LENGTH_OF(looks); i++) {
        float weight = weight_of(body, looks[i].shape);
        if (weight <= most) continue;
        most = weight;
        words = looks[i].words;
    }
    return words;
}

// Near the middle, the octant says nothing.
static const char *describe_mood(const wits_affect *affect) {
    wits_vec3 mood = {affect->pleasure, affect->arousal, affect->dominance};
    return distance_between(mood, (wits_vec3){0, 0, 0}) < 0.3f ? "even" : mood_names[affect->octant];
}

static const char *either(float value, float margin, const char *below, const char *above) {
    return value < -margin ? below : value > margin ? above : "";
}

void tavern_tell_reaction(const arena_t *arena, const guest_t *guest, const wits_affect *affect, const wits_body *body,
                          bool is_first) {
    if (!arena->chronicler) return;
    line_t line = {{0}}, feelings = {{0}};
    if (is_first) {
        APPEND(line, "%18s%-37s%-11s%s", "", "feels", "mood", "looks");
        tell(arena, &line);
        line.text[0] = 0;
    }
    wits_affect rest = *affect;
    for (uint32_t i = 0; i < 2; i++) {
        wits_emotion strongest = tavern_strongest(&rest);
        if (strongest == WITS_EMOTION_COUNT) break;
        APPEND(feelings, "%s%s %.2f", i ? ", " : "", feeling_names[strongest], (double)rest.feelings[strongest]);
        rest.feelings[strongest] = 0;
    }
    APPEND(line, "        %-9s %-36.64s %-11s", guest->name, feelings.text[0] ? feelings.text : "-",
           describe_mood(affect));
    if (body->agent)
        APPEND(line, "%s%s%s%s", describe_face(body), either(body->upright, 0.3f, ", slumped", ", drawn up"),
               either(body->tension, 0.3f, ", at ease", ", tense"),
               either(body->voice_volume - 1, 0.15f, ", quiet", ", loud"));
    tell(arena, &line);
}

void tavern_tell_likings(const arena_t *arena, const tavern_t *tavern) {
    line_t line = timed_line(tavern);
    APPEND(line, "== Closing time: how their likings have changed ==");
    tell(arena, &line);
    for (uint32_t i = 0; i < tavern->size; i++) {
        const char *comma = "";
        line.text[0] = 0;
        APPEND(line, "        %-9s ", tavern->guests[i].name);
        for (uint32_t other = 0; other < tavern->size; other++) {
            float before = tavern->first_likings[i][other], now = tavern_liking(arena, &tavern->guests[i], other + 1);
            if (fabsf(now - before) < CHANGE_OF_HEART) continue;
            APPEND(line, "%s%s %.2f to %.2f", comma, tavern->guests[other].name, (double)before, (double)now);
            comma = ", ";
        }
        if (*comma) tell(arena, &line);
    }
}
