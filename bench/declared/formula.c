#include "bench/declared/formula.h"

#include "bench/json/reader.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The value is worked out as the text is read. After an error, `next` is empty, which ends every loop. */
typedef struct Parser {
    const char *next;
    const FormulaScope *scope;
    unsigned used;
    bool failed;
    Error *error;
} Parser;

typedef enum Operator {
    OR,
    AND,
    EQUAL,
    UNEQUAL,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    AT_MOST,
    AT_LEAST,
    LESS,
    MORE,
    PLUS,
    MINUS,
    POWER,
    CARET,
    TIMES,
    QUOTIENT,
    OVER,
    REMAINDER,
    OPERATOR_COUNT,
} Operator;

enum { COMPARISON_RANK = 4, UNARY_RANK = 8 };

/* A sign stands before any that it starts with. */
static const struct {
    const char *sign;
    int rank;
} operators[OPERATOR_COUNT] = {
    {"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<<", 5}, {">>", 5}, {"<=", 4}, {">=", 4}, {"<", 4},
    {">", 4},  {"+", 6},  {"-", 6},  {"**", 9}, {"^", 9},  {"*", 7},  {"//", 7}, {"/", 7},  {"%", 7},
};

static double ceil_div(double a, double b) {
    return ceil(a / b);
}

static const struct {
    const char *name;
    double (*of_one)(double);
    double (*of_two)(double, double);
} functions[] = {
    {"min", NULL, fmin},    {"max", NULL, fmax},  {"ceil_div", NULL, ceil_div},
    {"floor", floor, NULL}, {"ceil", ceil, NULL}, {"abs", fabs, NULL},
    {"sqrt", sqrt, NULL},   {"log2", log2, NULL}, {"pow", NULL, pow},
};

enum { FUNCTION_COUNT = sizeof functions / sizeof *functions };

static double apply(Operator sign, double a, double b) {
    switch (sign) {
    case OR:
        return a != 0 || b != 0;
    case AND:
        return a != 0 && b != 0;
    case EQUAL:
        return a == b;
    case UNEQUAL:
        return a != b;
    case SHIFT_LEFT:
        return a * exp2(b);
    case SHIFT_RIGHT:
        return floor(a / exp2(b));
    case AT_MOST:
        return a <= b;
    case AT_LEAST:
        return a >= b;
    case LESS:
        return a < b;
    case MORE:
        return a > b;
    case PLUS:
        return a + b;
    case MINUS:
        return a - b;
    case TIMES:
        return a * b;
    case QUOTIENT:
        return floor(a / b);
    case OVER:
        return a / b;
    case REMAINDER:
        return fmod(a, b);
    default:
        return pow(a, b);
    }
}

static double give_up(Parser *parser) {
    parser->failed = true;
    parser->next = "";
    return NAN;
}

static double expected(Parser *parser, const char *what) {
    if (!parser->failed && *parser->next)
        error_set(parser->error, EXIT_INPUT, "expected %s at \"%s\"", what, parser->next);
    else if (!parser->failed)
        error_set(parser->error, EXIT_INPUT, "expected %s at the end of the formula", what);
    return give_up(parser);
}

static bool at(Parser *parser, const char *sign) {
    parser->next += strspn(parser->next, " \t\n");
    return *parser->next == *sign && text_starts_with(parser->next, sign);
}

static bool take(Parser *parser, const char *sign) {
    const bool found = at(parser, sign);
    parser->next += found ? strlen(sign) : 0;
    return found;
}

static double parse(Parser *parser, int least_rank);

static double parse_until(Parser *parser, const char *sign) {
    const double value = parse(parser, 0);
    return take(parser, sign) ? value : expected(parser, *sign == ',' ? "a comma" : sign);
}

static double parse_call(Parser *parser, const char *name) {
    const char *names[FUNCTION_COUNT];
    for (int i = 0; i < FUNCTION_COUNT; i++)
        names[i] = functions[i].name;
    const int index = word_find(name, "function", names, FUNCTION_COUNT, parser->error);
    if (index < 0)
        return give_up(parser);
    if (functions[index].of_one)
        return functions[index].of_one(parse_until(parser, ")"));
    const double first = parse_until(parser, ",");
    return functions[index].of_two(first, parse_until(parser, ")"));
}

static double parse_name(Parser *parser) {
    char name[FORMULA_MAX_LENGTH + 1];
    size_t length = 0;
    while (isalnum((unsigned char)*parser->next) || *parser->next == '_' || *parser->next == '.')
        name[length++] = *parser->next++;
    name[length] = '\0';
    if (take(parser, "("))
        return parse_call(parser, name);
    const int index = word_find(name, "name", parser->scope->names, parser->scope->count, parser->error);
    if (index < 0)
        return give_up(parser);
    parser->used |= 1U << index;
    return parser->scope->values[index];
}

static double parse_operand(Parser *parser) {
    if (take(parser, "("))
        return parse_until(parser, ")");
    if (take(parser, "-"))
        return -parse(parser, UNARY_RANK);
    if (take(parser, "!"))
        return parse(parser, UNARY_RANK) == 0;
    const unsigned char first = (unsigned char)*parser->next;
    if (isalpha(first) || first == '_')
        return parse_name(parser);
    const char *end = parser->next;
    const double number = isdigit(first) || first == '.' ? number_at(parser->next, &end) : 0;
    if (end == parser->next)
        return expected(parser, "a number or a name");
    parser->next = end;
    return number;
}

static double parse(Parser *parser, int least_rank) {
    double value = parse_operand(parser);
    for (int last_rank = 0;;) {
        Operator sign = 0;
        while (sign < OPERATOR_COUNT && !at(parser, operators[sign].sign))
            sign++;
        if (sign == OPERATOR_COUNT || operators[sign].rank < least_rank)
            return value;
        const int rank = operators[sign].rank;
        if (rank == COMPARISON_RANK && last_rank == rank) /* by C's rules, 1 < n < 9 always holds */
            return expected(parser, "&& between two comparisons");
        take(parser, operators[sign].sign);
        value = apply(sign, value, parse(parser, rank > UNARY_RANK ? rank : rank + 1));
        last_rank = rank;
    }
}

static double evaluate(Parser *parser) {
    if (strlen(parser->next) > FORMULA_MAX_LENGTH) {
        error_set(parser->error, EXIT_INPUT, "a formula has at most %d characters", FORMULA_MAX_LENGTH);
        return give_up(parser);
    }
    const double value = parse(parser, 0);
    return parser->failed || *parser->next ? expected(parser, "an operator") : value;
}

void formula_define(FormulaScope *scope, const char *name, double value) {
    if (scope->count == FORMULA_MAX_NAMES)
        return;
    scope->names[scope->count] = name;
    scope->values[scope->count++] = value;
}

bool formula_check(const char *formula, const FormulaScope *scope, unsigned *used, Error *error) {
    Parser parser = {.next = formula, .scope = scope, .error = error};
    evaluate(&parser);
    if (used)
        *used = parser.used;
    return !parser.failed;
}

double formula_value(const char *formula, const FormulaScope *scope) {
    Error ignored;
    return evaluate(&(Parser){.next = formula, .scope = scope, .error = &ignored});
}
