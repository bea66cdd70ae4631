// A case as bars: a column for each size, with a scale of its own, and a row for each method and
// variation. Lines over the sizes would hide each other, as many methods take the same time.
#include "page.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MARGIN = 12,
    TOP = 72,
    ROW = 20,
    BAR = 13,
    VALUE_WIDTH = 62,
    LETTER = 7,
    PLOT = 760
};

#define INK "#1c2430"
#define FAINT "#56606e"

enum series {
    SERIES_DEFAULT,
    SERIES_CLGL,
    SERIES_BASELINE,
    SERIES_COUNT
};

static const struct {
    const char *name, *colour;
} series[SERIES_COUNT] = {
    {"clgl's default", "#1259c3"}, {"clgl, otherwise", "#86b4f0"}, {"baseline", "#a9afb8"}};

// The distinct labels along one direction, in order of appearance.
struct axis {
    char (*labels)[2 * LABEL_SIZE];
    size_t count;
};

struct bar {
    const struct result *result;
    size_t row, column;
    double value;
};

struct chart {
    FILE *file;
    struct axis rows, columns;
    struct bar *bars;
    size_t count;
    bool bandwidth;
    bool broken; // whether a bar runs past its scale
    size_t left, column_width;
};

static size_t axis_index(struct axis *axis, const char *label)
{
    for (size_t i = 0; i < axis->count; i++) {
        if (strcmp(axis->labels[i], label) == 0)
            return i;
    }
    axis->labels = cli_grow(axis->labels, axis->count, sizeof *axis->labels);
    snprintf(axis->labels[axis->count], sizeof *axis->labels, "%s", label);
    return axis->count++;
}

static void add_bar(struct chart *chart, const struct result *result)
{
    char size[LABEL_SIZE];
    char row[2 * LABEL_SIZE];
    config_label(&result->config, size);
    char *rest = size + strcspn(size, ",");
    snprintf(row, sizeof row, "%s%s", result->method, rest);
    *rest = '\0';

    if (!chart->count)
        chart->bandwidth = !isnan(result_bandwidth(result));
    double value = chart->bandwidth ? result_bandwidth(result) : result->figure[FIGURE_ROUND];
    if (isnan(value))
        return;
    chart->bars = cli_grow(chart->bars, chart->count, sizeof *chart->bars);
    chart->bars[chart->count++] = (struct bar){result, axis_index(&chart->rows, row),
                                               axis_index(&chart->columns, size), value};
    size_t left = 2 * MARGIN + LETTER * strlen(row);
    chart->left = left > chart->left ? left : chart->left;
}

static void write_text(const struct chart *chart, size_t x, size_t y, const char *style,
                       const char *text)
{
    fprintf(chart->file, "<text x=\"%zu\" y=\"%zu\" %s>", x, y, style);
    write_escaped(chart->file, text);
    fputs("</text>\n", chart->file);
}

static void write_box(const struct chart *chart, size_t x, size_t y, size_t width,
                      const char *colour)
{
    fprintf(chart->file, "<rect x=\"%zu\" y=\"%zu\" width=\"%zu\" height=\"%d\" fill=\"%s\"/>\n", x,
            y, width, BAR, colour);
}

// One slow method must not flatten the rest, so the scale ends at a few times the median.
static double column_scale(const struct chart *chart, size_t column)
{
    double *values = cli_alloc(chart->count, sizeof *values);
    size_t count = 0;
    for (size_t i = 0; i < chart->count; i++) {
        if (chart->bars[i].column == column)
            values[count++] = chart->bars[i].value;
    }
    double median = sort_for_median(values, count);
    double scale = fmin(values[count - 1], 3 * median);
    free(values);
    return scale;
}

static void write_bar(struct chart *chart, const struct bar *bar, double scale)
{
    enum series kind = result_is_clgl(bar->result) ? SERIES_CLGL : SERIES_BASELINE;
    size_t x = chart->left + bar->column * chart->column_width;
    size_t y = TOP + bar->row * ROW;
    double share = scale > 0 ? fmin(bar->value / scale, 1) : 0;
    size_t width = 1 + (size_t)(share * (double)(chart->column_width - VALUE_WIDTH));
    write_box(chart, x, y, width, series[bar->result->is_default ? SERIES_DEFAULT : kind].colour);
    chart->broken |= bar->value > scale;
    if (bar->value > scale)
        fprintf(chart->file, "<path d=\"M%zu %zul-5 %d\" stroke=\"#fff\" stroke-width=\"3\"/>\n",
                x + width - 8, y - 1, BAR + 2);
    char value[32];
    snprintf(value, sizeof value, "%.*f", bar->value < 10, bar->value);
    write_text(chart, x + width + 4, y + BAR - 2, "font-size=\"11\"", value);
}

static void write_chart(struct chart *chart, const cJSON *machine, const char *title)
{
    size_t shared = PLOT / chart->columns.count;
    chart->column_width = shared < 130 ? 130 : shared > 560 ? 560 : shared;
    size_t width = chart->left + chart->columns.count * chart->column_width;
    size_t bottom = TOP + chart->rows.count * ROW + MARGIN;
    size_t height = bottom + BAR + MARGIN;
    fprintf(chart->file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%zu\" height=\"%zu\" "
            "viewBox=\"0 0 %zu %zu\" font-family=\"sans-serif\" font-size=\"12\" fill=\"" INK
            "\">\n<title>",
            width, height, width, height);
    write_escaped(chart->file, title);
    fputs("</title>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n", chart->file);
    write_text(chart, MARGIN, 20, "font-size=\"13\" font-weight=\"bold\"",
               chart->bandwidth ? "Gigabytes read and written per second (longer is better)"
                                : "Microseconds per round (shorter is better)");
    write_text(chart, MARGIN, 38, "fill=\"" FAINT "\"",
               cli_get_text(cJSON_GetObjectItemCaseSensitive(machine, "gl"), "renderer", ""));

    for (size_t row = 0; row < chart->rows.count; row++)
        write_text(chart, chart->left - MARGIN, TOP + row * ROW + BAR - 2, "text-anchor=\"end\"",
                   chart->rows.labels[row]);
    for (size_t column = 0; column < chart->columns.count; column++) {
        double scale = column_scale(chart, column);
        write_text(chart, chart->left + column * chart->column_width, TOP - 9,
                   "font-weight=\"bold\"", chart->columns.labels[column]);
        for (size_t i = 0; i < chart->count; i++) {
            if (chart->bars[i].column == column)
                write_bar(chart, &chart->bars[i], scale);
        }
    }
    size_t x = MARGIN;
    for (size_t s = 0; s < SERIES_COUNT; s++) {
        write_box(chart, x, bottom, BAR, series[s].colour);
        write_text(chart, x + BAR + 5, bottom + BAR - 2, "fill=\"" FAINT "\"", series[s].name);
        x += 2 * BAR + LETTER * strlen(series[s].name);
    }
    char note[80];
    snprintf(note, sizeof note, "%s%s",
             chart->columns.count > 1 ? "Each size has its own scale. " : "",
             chart->broken ? "A broken bar is cut short." : "");
    write_text(chart, x + MARGIN, bottom + BAR - 2, "fill=\"" FAINT "\"", note);
    fputs("</svg>\n", chart->file);
}

void chart_write(FILE *file, const struct report *report, const char *case_name)
{
    struct chart chart = {.file = file};
    for (size_t i = 0; i < report->count; i++) {
        const struct result *result = &report->results[i];
        if (result->outcome == OUTCOME_VERIFIED && strcmp(result->case_name, case_name) == 0)
            add_bar(&chart, result);
    }
    if (chart.columns.count)
        write_chart(&chart, report->machine, case_title(case_name));
    free(chart.rows.labels);
    free(chart.columns.labels);
    free(chart.bars);
}
