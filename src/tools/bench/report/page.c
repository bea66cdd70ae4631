#include "page.h"

#include "page.css.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    TEXT_SIZE = 1024,
    MAX_COLUMNS = 12
};

void write_escaped(FILE *file, const char *text)
{
    char clean[TEXT_SIZE];
    cli_copy_text(clean, sizeof clean, text);
    for (const char *at = clean; *at; at++) {
        if (strchr("&<>\"'", *at))
            fprintf(file, "&#%d;", *at);
        else
            fputc(*at, file);
    }
}

static void write_element(FILE *file, const char *tag, const char *attributes, const char *text)
{
    fprintf(file, "<%s%s>", tag, attributes);
    write_escaped(file, text);
    fprintf(file, "</%s>\n", tag);
}

void page_begin(const struct page *page, const char *title)
{
    if (!page->html)
        return;
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
          page->file);
    write_element(page->file, "title", "", title);
    fprintf(page->file, "<style>\n%s</style>\n</head>\n<body>\n", page_css);
    write_element(page->file, "h1", "", title);
}

void page_end(const struct page *page)
{
    if (page->html)
        fputs("</body>\n</html>\n", page->file);
}

void page_heading(const struct page *page, const char *text)
{
    if (page->html)
        write_element(page->file, "h2", "", text);
    else
        fprintf(page->file, "\n%s\n", text);
}

void page_paragraph(const struct page *page, const char *text)
{
    if (page->html)
        write_element(page->file, "p", "", text);
    else
        fprintf(page->file, "  %s\n", text);
}

struct table table_start(const char *columns, const char *headings)
{
    struct table table = {.columns = columns};
    while (*headings) {
        size_t length = strcspn(headings, "|");
        table_cell(&table, "%.*s", (int)length, headings);
        headings += length + (headings[length] != '\0');
    }
    return table;
}

void table_cell(struct table *table, const char *format, ...)
{
    char text[TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char *cell = cli_alloc(strlen(text) + 1, 1);
    cli_copy_text(cell, strlen(text) + 1, text);
    table->cells = cli_grow(table->cells, table->count, sizeof *table->cells);
    table->cells[table->count++] = cell;
}

void table_number(struct table *table, double value, const char *unit)
{
    if (isnan(value))
        table_cell(table, "-");
    else
        table_cell(table, "%.*f%s", fabs(value) < 100, value, unit);
}

static void write_html_table(FILE *file, const struct table *table, size_t columns)
{
    fputs("<div class=\"wide\"><table>\n", file);
    for (size_t i = 0; i < table->count; i++) {
        size_t column = i % columns;
        fputs(column ? "" : "<tr>", file);
        write_element(file, i < columns ? "th" : "td",
                      table->columns[column] == 'r' ? " class=\"number\"" : "", table->cells[i]);
        fputs(column + 1 < columns ? "" : "</tr>\n", file);
    }
    fputs("</table></div>\n", file);
}

static void write_text_table(FILE *file, const struct table *table, size_t columns)
{
    int widths[MAX_COLUMNS] = {0};
    for (size_t i = 0; i < table->count; i++) {
        int length = (int)strlen(table->cells[i]);
        if (length > widths[i % columns])
            widths[i % columns] = length;
    }
    for (size_t i = 0; i < table->count; i++) {
        size_t column = i % columns;
        bool last = column + 1 == columns;
        int left = last ? 0 : -widths[column];
        fprintf(file, "  %*s%s", table->columns[column] == 'r' ? widths[column] : left,
                table->cells[i], last ? "\n" : "");
    }
}

void page_table(const struct page *page, struct table *table)
{
    size_t columns = strlen(table->columns);
    if (table->count > columns)
        (page->html ? write_html_table : write_text_table)(page->file, table, columns);
    for (size_t i = 0; i < table->count; i++)
        free(table->cells[i]);
    free(table->cells);
}
