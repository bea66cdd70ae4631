// Random expressions, on the variables that every generated function has. None has a side effect.
#ifndef COMPILER_EXPRESSION_H
#define COMPILER_EXPRESSION_H

#include "types.h"

#include <stdio.h>

enum {
    SCALARS = 5,
    VECTORS = 3,
    FIELDS = 4,
    COUNTERS = 3
};

struct vector {
    enum type type;
    unsigned width;
};

// The types of the variables, which a seed chooses.
struct generator {
    FILE *file;
    uint64_t state;
    enum type scalars[SCALARS];     // v0, v1...
    struct vector vectors[VECTORS]; // w0, w1...
    enum type fields[FIELDS];       // of struct inner: f0, f1[3], f2 and the lanes of f3
    enum type array, table;         // list[7], and the constant table[8]
};

#define EMIT(...) fprintf(g->file, __VA_ARGS__)

unsigned below(struct generator *g, unsigned limit);
enum type any_integer(struct generator *g);

// What the expressions call.
void write_arithmetic(struct generator *g);

void write_scalar(struct generator *g, enum type type, unsigned depth);
void write_vector(struct generator *g, struct vector type, unsigned depth);
void write_index(struct generator *g, unsigned limit, unsigned depth);
void write_condition(struct generator *g, unsigned depth);

// A scalar that can be assigned to, of the type that it returns.
enum type write_place(struct generator *g, unsigned depth);
void write_inner(struct generator *g, unsigned depth);

#endif
