// A document that comes out as plain text or as HTML. Everything given to it stays text.
#ifndef CLGL_BENCH_PAGE_H
#define CLGL_BENCH_PAGE_H

#include "cli.h"
#include "report.h"

struct page {
    FILE *file;
    bool html;
};

// Cells are added row by row, the headings first.
struct table {
    const char *columns; // 'l' or 'r' for each, to align it
    char **cells;
    size_t count;
};

void page_begin(const struct page *page, const char *title);
void page_heading(const struct page *page, const char *text);
void page_paragraph(const struct page *page, const char *text);
void page_end(const struct page *page);

// `headings` has '|' between them.
struct table table_start(const char *columns, const char *headings);
void table_cell(struct table *table, const char *format, ...) PRINTF_LIKE(2, 3);

// Three digits or more, or a dash for NaN.
void table_number(struct table *table, double value, const char *unit);

// Writes the table and frees its cells.
void page_table(const struct page *page, struct table *table);

void write_escaped(FILE *file, const char *text);

// The whole report. `old` may be NULL.
void summary_write(const struct page *page, const struct report *report, const struct report *old);

// One case as an SVG element, which is also a valid file. Nothing if it has no verified result.
void chart_write(FILE *file, const struct report *report, const char *case_name);

// The case's title, or its name if this release does not know it.
const char *case_title(const char *name);

#endif
