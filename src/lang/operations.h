// Every operation on values, once. The opcodes, the checker's overloads and the machine's cases come from these lists.
//
// No operation can fail: ints wrap, durations stop at their ends, and dividing by zero gives zero. The expressions in
// the last column are compiled only in machine.c.
#ifndef WITS_LANG_OPERATIONS_H
#define WITS_LANG_OPERATIONS_H

// clang-format off
//    opcode               written      result    a         value
#define UNARY_OPERATIONS(X) \
    X(NOT,                 "not",       BOOL,     BOOL,     !a) \
    X(NEGATE_INT,          "-",         INT,      INT,      wrap(-(int64_t)a)) \
    X(NEGATE_FLOAT,        "-",         FLOAT,    FLOAT,    -a) \
    X(NEGATE_DURATION,     "-",         DURATION, DURATION, -a) \
    X(NEGATE_VEC3,         "-",         VEC3,     VEC3,     vec3_scale(a, -1)) \
    X(ABS_INT,             "abs",       INT,      INT,      wrap(a < 0 ? -(int64_t)a : a)) \
    X(ABS_FLOAT,           "abs",       FLOAT,    FLOAT,    fabsf(a)) \
    X(ABS_DURATION,        "abs",       DURATION, DURATION, a < 0 ? -a : a) \
    X(TO_FLOAT,            "float",     FLOAT,    INT,      (float)a) \
    X(FLOOR,               "floor",     INT,      FLOAT,    to_int(floorf(a))) \
    X(CEIL,                "ceil",      INT,      FLOAT,    to_int(ceilf(a))) \
    X(ROUND,               "round",     INT,      FLOAT,    to_int(roundf(a))) \
    X(SECONDS,             "seconds",   FLOAT,    DURATION, (float)((double)a / 1e6)) \
    X(SQRT,                "sqrt",      FLOAT,    FLOAT,    a > 0 ? sqrtf(a) : 0) \
    X(SIN,                 "sin",       FLOAT,    FLOAT,    wits_sin(a)) \
    X(COS,                 "cos",       FLOAT,    FLOAT,    wits_cos(a)) \
    X(EXP,                 "exp",       FLOAT,    FLOAT,    wits_exp(a)) \
    X(LOG,                 "log",       FLOAT,    FLOAT,    a > 0 ? wits_log(a) : 0) \
    X(LENGTH,              "length",    FLOAT,    VEC3,     vec3_length(a)) \
    X(NORMALIZE,           "normalize", VEC3,     VEC3,     divide_vec3(a, vec3_length(a)))

//    opcode               written      result    a         b         value
#define BINARY_OPERATIONS(X) \
    X(ADD_INT,             "+",         INT,      INT,      INT,      wrap((int64_t)a + b)) \
    X(ADD_FLOAT,           "+",         FLOAT,    FLOAT,    FLOAT,    a + b) \
    X(ADD_DURATION,        "+",         DURATION, DURATION, DURATION, add_durations(a, b)) \
    X(ADD_VEC3,            "+",         VEC3,     VEC3,     VEC3,     vec3_add(a, b)) \
    X(SUBTRACT_INT,        "-",         INT,      INT,      INT,      wrap((int64_t)a - b)) \
    X(SUBTRACT_FLOAT,      "-",         FLOAT,    FLOAT,    FLOAT,    a - b) \
    X(SUBTRACT_DURATION,   "-",         DURATION, DURATION, DURATION, add_durations(a, -b)) \
    X(SUBTRACT_VEC3,       "-",         VEC3,     VEC3,     VEC3,     vec3_subtract(a, b)) \
    X(MULTIPLY_INT,        "*",         INT,      INT,      INT,      wrap((int64_t)a * b)) \
    X(MULTIPLY_FLOAT,      "*",         FLOAT,    FLOAT,    FLOAT,    (a * b)) \
    X(SCALE_DURATION,      "*",         DURATION, DURATION, FLOAT,    to_duration((double)a * b)) \
    X(TIMES_DURATION,      "*",         DURATION, FLOAT,    DURATION, to_duration((double)b * a)) \
    X(SCALE_VEC3,          "*",         VEC3,     VEC3,     FLOAT,    vec3_scale(a, b)) \
    X(TIMES_VEC3,          "*",         VEC3,     FLOAT,    VEC3,     vec3_scale(b, a)) \
    X(DIVIDE_FLOAT,        "/",         FLOAT,    FLOAT,    FLOAT,    b != 0 ? a / b : 0) \
    X(DIVIDE_DURATION,     "/",         DURATION, DURATION, FLOAT,    b != 0 ? to_duration((double)a / b) : 0) \
    X(DURATION_RATIO,      "/",         FLOAT,    DURATION, DURATION, b ? (float)((double)a / (double)b) : 0) \
    X(DIVIDE_VEC3,         "/",         VEC3,     VEC3,     FLOAT,    divide_vec3(a, b)) \
    X(MODULO_INT,          "%",         INT,      INT,      INT,      wrap(modulo(a, b))) \
    X(MODULO_DURATION,     "%",         DURATION, DURATION, DURATION, modulo(a, b)) \
    X(LESS_INT,            "<",         BOOL,     INT,      INT,      a < b) \
    X(LESS_FLOAT,          "<",         BOOL,     FLOAT,    FLOAT,    a < b) \
    X(LESS_DURATION,       "<",         BOOL,     DURATION, DURATION, a < b) \
    X(AT_MOST_INT,         "<=",        BOOL,     INT,      INT,      a <= b) \
    X(AT_MOST_FLOAT,       "<=",        BOOL,     FLOAT,    FLOAT,    a <= b) \
    X(AT_MOST_DURATION,    "<=",        BOOL,     DURATION, DURATION, a <= b) \
    X(EQUAL_INT,           "==",        BOOL,     INT,      INT,      a == b) \
    X(EQUAL_FLOAT,         "==",        BOOL,     FLOAT,    FLOAT,    a == b) \
    X(EQUAL_DURATION,      "==",        BOOL,     DURATION, DURATION, a == b) \
    X(EQUAL_VEC3,          "==",        BOOL,     VEC3,     VEC3,     a.x == b.x && a.y == b.y && a.z == b.z) \
    X(MIN_INT,             "min",       INT,      INT,      INT,      MIN(a, b)) \
    X(MIN_FLOAT,           "min",       FLOAT,    FLOAT,    FLOAT,    MIN(a, b)) \
    X(MIN_DURATION,        "min",       DURATION, DURATION, DURATION, MIN(a, b)) \
    X(MAX_INT,             "max",       INT,      INT,      INT,      MAX(a, b)) \
    X(MAX_FLOAT,           "max",       FLOAT,    FLOAT,    FLOAT,    MAX(a, b)) \
    X(MAX_DURATION,        "max",       DURATION, DURATION, DURATION, MAX(a, b)) \
    X(ATAN2,               "atan2",     FLOAT,    FLOAT,    FLOAT,    wits_atan2(a, b)) \
    X(DISTANCE,            "distance",  FLOAT,    VEC3,     VEC3,     vec3_length(vec3_subtract(a, b))) \
    X(DOT,                 "dot",       FLOAT,    VEC3,     VEC3,     vec3_dot(a, b)) \
    X(CROSS,               "cross",     VEC3,     VEC3,     VEC3,     vec3_cross(a, b))

// The machine's other instructions. `to` is a register, as are `a` and `b` unless it or their bank_t says otherwise.
// `width` counts words. For the four on lists, `width` is an item's and `capacity` the list's.
#define INSTRUCTIONS(X) \
    X(RETURN,      "end") \
    X(CONSTANT,    "to = the first `width` of the words a and b") \
    X(MOVE,        "to = a") \
    X(VARIABLE,    "to = the agent's columns from a on") \
    X(PARAMETER,   "to = the parameters from word a on") \
    X(LOCAL,       "to = the frames from word a on") \
    X(NOW,         "to = the game time") \
    X(HOOK,        "to = hook number b, of the arguments from a on") \
    X(JUMP,        "skip b instructions") \
    X(JUMP_IF,     "skip b instructions if a") \
    X(JUMP_UNLESS, "skip b instructions unless a") \
    X(EQUAL_WORDS, "to = a == b, word for word") \
    X(EXPIRE,      "a grows with time and b does not: set the alarm for when their order changes") \
    X(FINITE,      "make the floats at `to` finite, and turn -0 to 0") \
    X(ITEM,        "to = a[b], or zero") \
    X(CONTAINS,    "to = b in a") \
    X(WITH,        "to = a and then b; when a is full its first item goes") \
    X(WITHOUT,     "to = a without any b")

// These stand in expressions, and become the instructions above.
#define FORMS(X) \
    X(AND,   "the second operand is worked out only if the first is true") \
    X(OR,    "the second operand is worked out only if the first is false") \
    X(IF,    "the second operand or the third") \
    X(PART,  "some words of the operand") \
    X(TUPLE, "the operands side by side")
// clang-format on

typedef enum opcode_t {
#define X(name, ...) OP_##name,
    INSTRUCTIONS(X) UNARY_OPERATIONS(X) BINARY_OPERATIONS(X) FORMS(X)
#undef X
} opcode_t;

#endif
