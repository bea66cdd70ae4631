#include "expression.h"

#include "runner.h"

#define PICK(...) ((const char *[]){__VA_ARGS__})[below(g, COUNT(((const char *[]){__VA_ARGS__})))]

unsigned below(struct generator *g, unsigned limit)
{
    return (unsigned)(next_random(&g->state) % limit);
}

enum type any_integer(struct generator *g)
{
    return below(g, FLOAT);
}

void write_arithmetic(struct generator *g)
{
    for (enum type type = 0; type < FLOAT; type++) {
        const char *t = type_names[type];
        EMIT("static %s divide_%s(%s x, %s y, int rest) "
             "{ return y == 0 || y == (%s)-1 ? x : rest ? x %% y : x / y; }\n",
             t, t, t, t, t);
    }
}

static unsigned less(unsigned depth)
{
    return depth ? depth - 1 : 0;
}

void write_index(struct generator *g, unsigned limit, unsigned depth)
{
    unsigned kind = below(g, 4);
    if (kind == 0 || (depth == 0 && kind == 1)) {
        EMIT("%u", below(g, limit));
    } else if (depth == 0) {
        EMIT("(%s + i%u) %% %u", kind == 2 ? "h" : "id", below(g, COUNTERS), limit);
    } else {
        write_scalar(g, UINT, depth - 1);
        EMIT(" %% %u", limit);
    }
}

static void write_subscript(struct generator *g, const char *array, unsigned limit, unsigned depth)
{
    EMIT("%s[", array);
    write_index(g, limit, depth);
    EMIT("]");
}

void write_inner(struct generator *g, unsigned depth)
{
    if (below(g, 3) == 0)
        EMIT("mine");
    else
        write_subscript(g, PICK("s->inners", "s->inners", "far->inners"), 2, depth);
}

enum type write_place(struct generator *g, unsigned depth)
{
    unsigned k = below(g, 60);
    switch (below(g, 12)) {
    case 0:
        write_subscript(g, "list", 7, depth);
        return g->array;
    case 1:
    case 2:
        write_inner(g, depth);
        if (k % FIELDS == 1)
            write_subscript(g, ".f1", 3, depth);
        else if (k % FIELDS == 3)
            EMIT(".f3.s%u", k % 3);
        else
            EMIT(".f%u", k % FIELDS);
        return g->fields[k % FIELDS];
    case 3:
        write_subscript(g, PICK("pp", "gp", "lp"), 4, depth);
        return UINT;
    case 4:
        write_subscript(g, PICK("((uchar *)pp)", "((global uchar *)gp)", "((local uchar *)lp)"), 16,
                        depth);
        return UCHAR;
    case 5:
        EMIT("%s->", PICK("s", "far"));
        write_subscript(g, k % 2 ? "pun.halves" : "pun.wide", k % 2 ? 8 : 2, depth);
        return k % 2 ? SHORT : ULONG;
    case 6:
        EMIT("w%u.s%x", k % VECTORS, below(g, g->vectors[k % VECTORS].width));
        return g->vectors[k % VECTORS].type;
    default:
        EMIT("v%u", k % SCALARS);
        return g->scalars[k % SCALARS];
    }
}

static void write_leaf(struct generator *g, enum type type, unsigned depth)
{
    unsigned kind = below(g, 10);
    if (kind == 0)
        EMIT("%u", below(g, 40));
    else if (kind == 1)
        EMIT("%.0Lful", random_value(unsigned_of(type), &g->state));
    else if (kind == 2)
        EMIT("%s", PICK("h", "h", "id", "i0", "i1", "i2"));
    else if (kind == 3)
        write_subscript(g, "table", 8, depth);
    else
        write_place(g, depth);
}

static void write_pair(struct generator *g, enum type type, const char *between, unsigned depth)
{
    write_scalar(g, type, depth);
    EMIT("%s", between);
    write_scalar(g, type, below(g, 2) ? depth : 0);
}

void write_condition(struct generator *g, unsigned depth)
{
    unsigned kind = below(g, depth ? 6 : 4);
    EMIT("(");
    if (kind < 2) {
        write_pair(g, any_integer(g), PICK(" < ", " <= ", " > ", " >= ", " != "), depth);
    } else if (kind < 4) {
        write_scalar(g, UINT, depth);
        EMIT(" %% %u == 1", 2 + below(g, 5));
    } else {
        write_condition(g, depth - 1);
        EMIT(" %s", PICK("&& ", "|| ", "&& !"));
        write_condition(g, depth - 1);
    }
    EMIT(")");
}

// The functions whose result is defined for all operands.
static const char *any_function(struct generator *g)
{
    return PICK("min", "max", "add_sat", "sub_sat", "hadd", "rhadd", "mul_hi", "rotate");
}

static void write_operation(struct generator *g, enum type type, unsigned depth)
{
    switch (below(g, 14)) {
    case 0:
    case 1:
    case 2:
        // Only unsigned arithmetic may overflow.
        write_pair(g, type >= LONG ? ULONG : UINT, PICK(" + ", " - ", " * "), depth);
        break;
    case 3:
        write_pair(g, below(g, 3), PICK(" + ", " - ", " * "), depth);
        break;
    case 4:
        write_pair(g, type, PICK(" ^ ", " ^ ", " | ", " & ", " ^ ~"), depth);
        break;
    case 5:
        write_pair(g, type, PICK(" << ", " >> "), depth);
        break;
    case 6:
        EMIT("divide_%s(", type_names[type]);
        write_pair(g, type, ", ", depth);
        EMIT(", %u)", below(g, 2));
        break;
    case 7:
        write_condition(g, depth);
        EMIT(" ? ");
        write_pair(g, type, " : ", depth);
        break;
    case 8:
        EMIT("%s(", any_function(g));
        write_pair(g, type, ", ", depth);
        EMIT(")");
        break;
    case 9:
        EMIT("%s(", PICK("clz", "popcount", "~", "~"));
        write_scalar(g, any_integer(g), depth);
        EMIT(")");
        break;
    case 10:
        write_vector(g, (struct vector){any_integer(g), 2}, depth);
        EMIT(".%s", PICK("x", "y"));
        break;
    case 11:
        // Exact, and in range.
        EMIT("(int)(0.25f * ");
        write_pair(g, below(g, 2), PICK(" * ", " - 0.5 * ", " + 1.5f * "), depth);
        EMIT(")");
        break;
    default:
        write_scalar(g, any_integer(g), depth);
    }
}

void write_scalar(struct generator *g, enum type type, unsigned depth)
{
    EMIT("(%s)(", type_names[type]);
    if (depth == 0 || below(g, 4) == 0)
        write_leaf(g, type, less(depth));
    else
        write_operation(g, type, depth - 1);
    EMIT(")");
}

static void write_vectors(struct generator *g, struct vector type, const char *between,
                          unsigned depth)
{
    write_vector(g, type, depth);
    EMIT("%s", between);
    write_vector(g, type, 0);
}

void write_vector(struct generator *g, struct vector type, unsigned depth)
{
    unsigned k = below(g, VECTORS);
    struct vector bits = {unsigned_of(type.type), type.width}, other = {any_integer(g), type.width};
    EMIT("convert_%s%u%s(", type_names[type.type], type.width, below(g, 12) ? "" : "_sat");
    switch (below(g, depth ? 11 : 4)) {
    case 0:
        EMIT("vload%u(0, (%s + ", type.width,
             PICK("char *)pp", "global uchar *)gp", "local char *)lp", "constant uchar *)table"));
        write_index(g, type.width < 8 ? 9 - type.width : 1, less(depth));
        EMIT(")");
        break;
    case 1:
    case 2:
    case 3:
        EMIT("w%u.s", k);
        for (unsigned i = 0; i < type.width; i++)
            EMIT("%x", below(g, g->vectors[k].width));
        break;
    case 4:
        EMIT("(%s%u)(", type_names[other.type], type.width);
        for (unsigned i = 0; i < type.width; i++) {
            EMIT(i ? ", " : " ");
            write_scalar(g, other.type, i ? 0 : depth - 1);
        }
        EMIT(")");
        break;
    case 5:
    case 6:
        write_vectors(g, bits, PICK(" + ", " - ", " * ", " ^ "), depth - 1);
        break;
    case 7:
        write_vectors(g, type, PICK(" << ", " >> ", " | ", " < "), depth - 1);
        break;
    case 8:
        write_vectors(g, type, PICK(" < ", " >= "), 0);
        EMIT(" ? ");
        write_vectors(g, type, " : ", depth - 1);
        break;
    case 9:
        EMIT("%s(", any_function(g));
        write_vectors(g, other, ", ", depth - 1);
        EMIT(")");
        break;
    default:
        write_vector(g, other, depth - 1);
        EMIT(" %s (%s)%u", k ? "/" : "%", type_names[other.type], 2 + below(g, 100));
    }
    EMIT(")");
}
