#include "program/printed.h"

#include "base/util.h"
#include "program/shader.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

// The host's printf gets one conversion at a time, which is checked here.
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

struct conversion {
    char start[32]; // the percent sign, the flags, the width and the precision
    unsigned long lanes;
    unsigned bytes; // of an integer
    char letter;
};

struct value {
    const uint8_t *bytes; // NULL if there is none
    unsigned lanes, lane_bytes;
    bool is_float;
};

// NULL unless a whole text lies at that address of the constants.
static const char *text_at(const struct module *module, uint64_t address)
{
    const uint64_t offset = address - CONSTANTS_ADDRESS;
    if (offset >= module->constants_size ||
        !memchr(module->constants + offset, '\0', module->constants_size - offset))
        return NULL;
    return (const char *)module->constants + offset;
}

// Returns its end. The letter is zero if OpenCL C has no such conversion.
static const char *read_conversion(const char *start, struct conversion *conversion)
{
    static const char digits[] = "0123456789";
    // OpenCL C has neither ll nor z, but vendors' compilers take them.
    static const struct {
        const char *name;
        unsigned bytes;
    } lengths[] = {{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8}, {"l", 8}, {"z", 8}, {"", 4}};
    *conversion = (struct conversion){.lanes = 1};
    const char *at = start + 1 + strspn(start + 1, "-+ #0");
    at += strspn(at, digits);
    if (*at == '.')
        at += 1 + strspn(at + 1, digits);
    if ((size_t)(at - start) >= sizeof conversion->start)
        return at;
    memcpy(conversion->start, start, (size_t)(at - start));
    if (*at == 'v') {
        conversion->lanes = strtoul(at + 1, NULL, 10);
        at += 1 + strspn(at + 1, digits);
    }
    size_t i = 0;
    while (strncmp(at, lengths[i].name, strlen(lengths[i].name)) != 0)
        i++;
    at += strlen(lengths[i].name);
    conversion->bytes = lengths[i].bytes;
    if (*at && strchr("diouxXfFeEgGaAcsp%", *at))
        conversion->letter = *at++;
    return at;
}

static struct value take_value(const uint32_t **at, const uint32_t *end)
{
    if (*at == end)
        return (struct value){0};
    const uint32_t tag = *(*at)++;
    const struct value value = {(const uint8_t *)*at, tag / TAG_LANES, tag % TAG_FLOAT,
                                tag & TAG_FLOAT};
    const size_t words = divide_up((size_t)value.lanes * value.lane_bytes, sizeof **at);
    if (!words || words > (size_t)(end - *at) || value.lane_bytes > sizeof(uint64_t))
        return (struct value){0};
    *at += words;
    return value;
}

static double to_double(uint64_t bits, unsigned bytes)
{
    float narrow;
    double wide;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return bytes == sizeof narrow ? (double)narrow : wide;
}

static void write_integer(FILE *out, const struct conversion *conversion, uint64_t bits,
                          unsigned bytes)
{
    char pattern[sizeof conversion->start + 3];
    snprintf(pattern, sizeof pattern, "%sll%c", conversion->start, conversion->letter);
    const size_t unused = 64 - 8 * min_size(bytes, conversion->bytes);
    if (strchr("di", conversion->letter))
        fprintf(out, pattern, (long long)(bits << unused) >> unused);
    else
        fprintf(out, pattern, (unsigned long long)(bits << unused >> unused));
}

static const char *write_value(FILE *out, const struct module *module,
                               const struct conversion *conversion, struct value value)
{
    const char letter = conversion->letter;
    if (!value.bytes)
        return "a format has more conversions than arguments";
    if (value.lanes != conversion->lanes || value.is_float != !!strchr("fFeEgGaA", letter))
        return "an argument's type does not suit its conversion";
    char pattern[sizeof conversion->start + 1], address[24];
    snprintf(pattern, sizeof pattern, "%s%c", conversion->start, letter == 'p' ? 's' : letter);
    for (size_t lane = 0; lane < value.lanes; lane++) {
        uint64_t bits = 0;
        memcpy(&bits, value.bytes + lane * value.lane_bytes, value.lane_bytes);
        if (lane)
            fputc(',', out);
        if (value.is_float) {
            fprintf(out, pattern, to_double(bits, value.lane_bytes));
        } else if (letter == 'c') {
            fprintf(out, pattern, (uint8_t)bits);
        } else if (letter == 'p') {
            snprintf(address, sizeof address, "0x%08llx", (unsigned long long)bits);
            fprintf(out, pattern, address);
        } else if (letter != 's') {
            write_integer(out, conversion, bits, value.lane_bytes);
        } else if (text_at(module, bits)) {
            fprintf(out, pattern, text_at(module, bits));
        } else {
            return "%s takes only a string of the program's own";
        }
    }
    return NULL;
}

static const char *write_record(FILE *out, const struct module *module, const uint32_t *at,
                                const uint32_t *end)
{
    const char *format = text_at(module, *at++), *first_fault = NULL;
    if (!format)
        return "a format must be a string of the program's own";
    for (const char *percent; (percent = strchr(format, '%'));) {
        fwrite(format, 1, (size_t)(percent - format), out);
        struct conversion conversion;
        format = read_conversion(percent, &conversion);
        const char *fault = NULL;
        if (conversion.letter == '%')
            fputc('%', out);
        else if (conversion.letter)
            fault = write_value(out, module, &conversion, take_value(&at, end));
        else
            fault = "a format has a conversion that OpenCL C lacks";
        if (fault)
            fwrite(percent, 1, (size_t)(format - percent), out);
        // Which argument belongs to a later conversion is now unknown.
        if (!conversion.letter)
            at = end;
        first_fault = first_fault ? first_fault : fault;
    }
    fputs(format, out);
    return first_fault;
}

const char *printed_write(FILE *out, const struct module *module, const uint32_t *records,
                          size_t words)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        return "the host is out of memory";
    const locale_t before = uselocale(plain);
    const char *first_fault = NULL;
    flockfile(out);
    for (size_t at = 0; at < words && records[at] > 1 && records[at] <= words - at;
         at += records[at]) {
        const char *fault = write_record(out, module, records + at + 1, records + at + records[at]);
        first_fault = first_fault ? first_fault : fault;
    }
    fflush(out);
    funlockfile(out);
    uselocale(before);
    freelocale(plain);
    return first_fault;
}
