#include "inline/rows.h"

#include "driver/gl/buffer.h"

#include <string.h>

size_t rows_end(struct rows rows, const size_t box[3])
{
    const size_t pitches[] = {rows.row_pitch, rows.slice_pitch};
    size_t end, step;
    bool overflows = __builtin_add_overflow(rows.offset, box[0], &end);
    for (size_t i = 0; i < 2; i++)
        overflows |= __builtin_mul_overflow(box[i + 1] - 1, pitches[i], &step) ||
                     __builtin_add_overflow(end, step, &end);
    return overflows ? SIZE_MAX : end;
}

// The rows of each box rise, so one walk through both finds any two that meet.
bool rows_overlap(struct rows a, struct rows b, const size_t box[3])
{
    const size_t count = box[1] * box[2];
    for (size_t i = 0, j = 0; i < count && j < count;) {
        const size_t in_a = row_offset(a, i % box[1], i / box[1]);
        const size_t in_b = row_offset(b, j % box[1], j / box[1]);
        if (in_a < in_b + box[0] && in_b < in_a + box[0])
            return true;
        if (in_a < in_b)
            i++;
        else
            j++;
    }
    return false;
}

void copy_host_rows(const uint8_t *from, struct rows from_rows, uint8_t *to, struct rows to_rows,
                    const size_t box[3])
{
    for (size_t z = 0; z < box[2]; z++)
        for (size_t y = 0; y < box[1]; y++)
            memcpy(to + row_offset(to_rows, y, z), from + row_offset(from_rows, y, z), box[0]);
}

void copy_gl_rows(const struct gl *gl, GLuint from, struct rows from_rows, GLuint to,
                  struct rows to_rows, const size_t box[3])
{
    if (is_tight(from_rows, box) && is_tight(to_rows, box)) {
        clgli_buffer_copy(gl, from, from_rows.offset, to, to_rows.offset, box_bytes(box));
        return;
    }
    for (size_t z = 0; z < box[2]; z++)
        for (size_t y = 0; y < box[1]; y++)
            clgli_buffer_copy(gl, from, row_offset(from_rows, y, z), to, row_offset(to_rows, y, z),
                              box[0]);
}
