// OpenCL C's scalar types, and values of them that find faults.
#ifndef COMPILER_TYPES_H
#define COMPILER_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Each signed integer comes just before its unsigned one.
enum type {
    CHAR,
    UCHAR,
    SHORT,
    USHORT,
    INT,
    UINT,
    LONG,
    ULONG,
    FLOAT,
    DOUBLE,
    TYPE_COUNT
};

extern const char *const type_names[TYPE_COUNT];
extern const char *const width_names[17]; // "" for 1, and NULL where there is no such vector

size_t size_of(enum type type);
bool is_signed(enum type type);
enum type signed_of(enum type type);
enum type unsigned_of(enum type type);
long double least_of(enum type integer);
long double most_of(enum type integer);

// A long double holds every value of every type. A value to store must be in the type's range.
long double get_value(enum type type, const void *array, size_t index);
void set_value(enum type type, void *array, size_t index, long double value);

long double half_value(unsigned bits);

// Zeros, infinities, NaN, the ends of ranges, and ties. They are all floats or all doubles.
size_t edge_count(void);
long double edge_value(enum type real, size_t index);

// From a mix of edges, small numbers, numbers near a power of two, and random bits.
long double random_value(enum type type, uint64_t *state);

bool is_denormal(enum type type, long double value);

// Whether the tested device may take the type's denormals for zeros.
bool may_flush(enum type type);

#endif
