// A box of bytes that lies in rows and slices. Its size is bytes in a row, rows and slices.
#ifndef CLGL_INLINE_ROWS_H
#define CLGL_INLINE_ROWS_H

#include "driver/gl/context.h"

struct rows {
    size_t offset, row_pitch, slice_pitch;
};

static inline struct rows tight_rows(const size_t box[2])
{
    return (struct rows){0, box[0], box[0] * box[1]};
}

static inline size_t row_offset(struct rows rows, size_t row, size_t slice)
{
    return rows.offset + row * rows.row_pitch + slice * rows.slice_pitch;
}

static inline size_t box_bytes(const size_t box[3])
{
    return box[0] * box[1] * box[2];
}

// Just past its last byte, or SIZE_MAX if that overflows.
size_t rows_end(struct rows rows, const size_t box[3]);

static inline bool is_tight(struct rows rows, const size_t box[3])
{
    return rows_end(rows, box) - rows.offset == box_bytes(box);
}

// Whether two boxes of one size, in one memory, have a byte in common.
bool rows_overlap(struct rows a, struct rows b, const size_t box[3]);

void copy_host_rows(const uint8_t *from, struct rows from_rows, uint8_t *to, struct rows to_rows,
                    const size_t box[3]);
void copy_gl_rows(const struct gl *gl, GLuint from, struct rows from_rows, GLuint to,
                  struct rows to_rows, const size_t box[3]);

#endif
