// Small things that every file uses.
#ifndef CLGL_UTIL_H
#define CLGL_UTIL_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

#ifdef __MINGW32__
#include <stdio.h>
#define PRINTF_LIKE(string, first) __attribute__((format(__MINGW_PRINTF_FORMAT, string, first)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#else
#define PRINTF_LIKE(string, first)
#endif

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t divide_up(size_t value, size_t step)
{
    return value / step + (value % step != 0);
}

static inline size_t round_up(size_t value, size_t step)
{
    return divide_up(value, step) * step;
}

// Whether [offset, offset + size) lies in [start, start + length), without overflow.
static inline bool range_inside(size_t offset, size_t size, size_t start, size_t length)
{
    return offset >= start && offset - start <= length && size <= length - (offset - start);
}

#endif
