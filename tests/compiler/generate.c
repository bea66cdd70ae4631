// Every function has the same variables, and mixes what it computes into the hash h:
//   s and far    a private struct outer, and the work-item's own in global memory
//   mine         a struct inner, passed by value
//   pp, gp, lp   four words or more, which only this work-item uses, in each address space
//   i0, i1, i2   the counters of the loops, which nothing else changes
#include "generate.h"

#include "expression.h"

enum {
    HELPERS = 3,
    MOST_NESTING = 5,
    EXPRESSION_DEPTH = 2
};

struct scope {
    unsigned indent, helpers; // how many of those may be called
    unsigned loops, labels[COUNTERS];
    // The outer loops that hold barriers. Only a test that the whole group shares may leave them.
    unsigned shared_loops;
    bool may_wait; // all of the group comes here together
    bool is_helper;
    unsigned *statements_left, *next_label;
};

static void write_block(struct generator *g, struct scope scope, unsigned count);

static void begin_line(struct generator *g, struct scope scope)
{
    EMIT("%*s", 4 * scope.indent, "");
}

static void write_braces(struct generator *g, struct scope scope, unsigned count)
{
    EMIT(" {\n");
    scope.indent++;
    write_block(g, scope, count);
    scope.indent--;
    begin_line(g, scope);
    EMIT("}");
}

static void write_assignment(struct generator *g)
{
    unsigned kind = below(g, 12), k = below(g, VECTORS);
    if (kind < 5) {
        enum type type = write_place(g, 1);
        EMIT(kind < 2 ? " = " : " ^= ");
        write_scalar(g, type, EXPRESSION_DEPTH);
    } else if (kind < 8) {
        EMIT("h = h * 31 + ");
        write_scalar(g, UINT, EXPRESSION_DEPTH);
    } else if (kind < 10) {
        EMIT(kind == 8 ? "w%u = " : "w%u ^= ", k);
        write_vector(g, g->vectors[k], EXPRESSION_DEPTH);
    } else if (kind == 10) {
        write_inner(g, 1);
        EMIT(" = ");
        write_inner(g, 1);
    } else {
        static const char *const targets[] = {"uchar *)pp", "global uchar *)gp",
                                              "local uchar *)lp"};
        unsigned width = 2 + below(g, 3);
        EMIT("vstore%u(", width);
        write_vector(g, (struct vector){UCHAR, width}, 1);
        EMIT(", ");
        write_index(g, 3, 1);
        EMIT(", (%s + %u)", targets[k], below(g, 5));
    }
    EMIT(";");
}

// Each array has eight words.
static void write_aim(struct generator *g)
{
    static const char *const aims[][3] = {
        {"pp", "s->words", "words"},
        {"gp", "far->words", "tail"},
        {"lp", "near", "near + 8"},
    };
    const char *const *aim = aims[below(g, 3)];
    EMIT("%s = (", aim[0]);
    write_condition(g, 0);
    EMIT(" ? %s : %s) + ", aim[1], aim[2]);
    write_index(g, 5, 1);
    EMIT(";");
}

static void write_call(struct generator *g, struct scope scope)
{
    EMIT("h ^= helper%u(s, ", below(g, scope.helpers));
    write_inner(g, 0);
    EMIT(", pp, gp, lp, far, tail, near, ");
    write_scalar(g, UINT, 1);
    EMIT(");");
}

static void write_exit(struct generator *g, struct scope scope)
{
    unsigned free_loops = scope.loops - scope.shared_loops, kind = below(g, 6);
    if (!free_loops && !scope.is_helper) {
        write_assignment(g);
        return;
    }
    EMIT("if ");
    write_condition(g, 1);
    if (!free_loops || (kind == 0 && scope.is_helper))
        EMIT(" return h + %u;", below(g, 100));
    else if (kind < 3)
        EMIT(kind == 1 ? " continue;" : " break;");
    else
        EMIT(" goto %s%u;", kind == 3 ? "next" : "after",
             scope.labels[scope.shared_loops + below(g, free_loops)]);
}

static void write_loop(struct generator *g, struct scope scope)
{
    unsigned i = scope.loops, label = (*scope.next_label)++, kind = below(g, 3);
    struct scope body = scope;
    body.labels[body.loops++] = label;
    body.may_wait = scope.may_wait && below(g, 2);
    body.shared_loops += body.may_wait;
    if (body.may_wait) {
        EMIT("for (i%u = 0; i%u < 1 + (in[%u] + group) %% 3; i%u++)", i, i, below(g, 512), i);
    } else if (kind == 0) {
        EMIT("i%u = 0; do", i);
    } else if (kind == 1) {
        EMIT("for (i%u = ", i);
        write_index(g, 6, 1);
        EMIT("; i%u > 0; i%u--)", i, i);
    } else {
        EMIT("for (i%u = 0; i%u < %u && (i%u < 2 || ", i, i, 2 + below(g, 4), i);
        write_condition(g, 0);
        EMIT("); i%u++)", i);
    }
    EMIT(" {");
    write_braces(g, body, 2 + below(g, 4));
    EMIT(" next%u:; }", label);
    if (!body.may_wait && kind == 0)
        EMIT(" while (++i%u < h %% 5);", i);
    EMIT(" h += i%u; after%u:;", i, label);
}

static void write_switch(struct generator *g, struct scope scope)
{
    unsigned cases = 2 + below(g, 3), stride = 1 + below(g, 2), fallback = below(g, cases + 1);
    EMIT("switch (");
    write_scalar(g, UINT, 1);
    EMIT(" %% %u) {\n", cases * stride + 1);
    for (unsigned i = 0; i < cases; i++) {
        begin_line(g, scope);
        if (i == fallback)
            EMIT("default:");
        else
            EMIT("case %u:", i * stride);
        write_braces(g, scope, 1 + below(g, 2));
        EMIT(below(g, 3) ? " break;\n" : "\n");
    }
    begin_line(g, scope);
    EMIT("}");
}

static void write_exchange(struct generator *g)
{
    EMIT("mail[lane] = h ^ ");
    write_scalar(g, UINT, 1);
    EMIT("; barrier(CLK_LOCAL_MEM_FENCE); h += mail[");
    write_index(g, 32, 1);
    EMIT("]; barrier(CLK_LOCAL_MEM_FENCE);");
}

static void write_statement(struct generator *g, struct scope scope)
{
    bool may_nest = scope.indent<MOST_NESTING && * scope.statements_left> 0;
    *scope.statements_left -= *scope.statements_left > 0;
    struct scope branch = scope;
    branch.may_wait = false;
    unsigned kind = below(g, 24);
    if (kind < 4 && may_nest && scope.loops + scope.is_helper < COUNTERS) {
        write_loop(g, scope);
    } else if (kind >= 4 && kind < 7 && may_nest) {
        EMIT("if ");
        write_condition(g, 1);
        write_braces(g, branch, 1 + below(g, 3));
        if (below(g, 2)) {
            EMIT(" else");
            write_braces(g, branch, 1 + below(g, 2));
        }
    } else if (kind == 7 && may_nest) {
        write_switch(g, branch);
    } else if (kind >= 8 && kind < 12) {
        write_exit(g, scope);
    } else if (kind == 12 && scope.helpers && scope.loops < 2) {
        write_call(g, scope);
    } else if (kind == 13 || kind == 14) {
        write_aim(g);
    } else if (kind >= 15 && kind < 18 && scope.may_wait) {
        write_exchange(g);
    } else {
        write_assignment(g);
    }
}

static void write_block(struct generator *g, struct scope scope, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        begin_line(g, scope);
        write_statement(g, scope);
        EMIT("\n");
    }
}

static void write_body(struct generator *g, unsigned helpers, bool is_helper)
{
    EMIT("    uint i0 = 0, i1 = 0, i2 = 0, words[8] = {h, 1, 2, id};\n");
    EMIT("    %s list[7] = {h, h >> 3, 5};\n", type_names[g->array]);
    for (unsigned i = 0; i < SCALARS; i++)
        EMIT("    %s v%u = h * %uul >> %u;\n", type_names[g->scalars[i]], i, below(g, ~0U) | 1,
             3 * i);
    for (unsigned i = 0; i < VECTORS; i++) {
        const char *t = type_names[g->vectors[i].type];
        unsigned n = g->vectors[i].width;
        EMIT("    %s%u w%u = convert_%s%u(vload%u(0, table) ^ (cell)v%u);\n", t, n, i, t, n, n, i);
    }

    unsigned statements = is_helper ? 6 : 30, labels = 0;
    struct scope scope = {.indent = 1,
                          .helpers = helpers,
                          .may_wait = !is_helper,
                          .is_helper = is_helper,
                          .statements_left = &statements,
                          .next_label = &labels};
    while (statements > 0)
        write_block(g, scope, 1);

    EMIT("    h += fold(vload4(0, list + h %% 4)) + fold(vload8(0, words)) + fold_inner(mine);\n");
    for (unsigned i = 0; i < SCALARS + VECTORS; i++) {
        EMIT(is_helper ? "    h = h * 3 + fold(" : "    put(");
        EMIT(i < SCALARS ? "v%u);\n" : "w%u);\n", i < SCALARS ? i : i - SCALARS);
    }
}

static void write_types(struct generator *g)
{
    static const unsigned widths[] = {2, 3, 4, 4, 8};
    for (unsigned i = 0; i < SCALARS; i++)
        g->scalars[i] = any_integer(g);
    for (unsigned i = 0; i < VECTORS; i++) {
        g->vectors[i].type = any_integer(g);
        g->vectors[i].width = widths[below(g, 5)];
    }
    for (unsigned i = 0; i < FIELDS; i++)
        g->fields[i] = any_integer(g);
    g->array = any_integer(g);
    g->table = any_integer(g);

    EMIT("typedef %s cell;\nconstant cell table[8] = {", type_names[g->table]);
    for (unsigned i = 0; i < 8; i++)
        EMIT("(cell)%uu, ", below(g, ~0U));
    EMIT("};\nstruct inner { %s f0; %s f1[3]; %s f2; %s%u f3; };\n", type_names[g->fields[0]],
         type_names[g->fields[1]], type_names[g->fields[2]], type_names[g->fields[3]],
         3 + below(g, 2));
    EMIT("struct outer {\n"
         "    uint words[8];\n"
         "    struct inner inners[2];\n"
         "    union { ulong wide[2]; short halves[8]; } pun;\n"
         "};\n"
         "static uint fold_inner(struct inner x)\n"
         "{ return fold(x.f0) + 3 * fold(vload3(0, x.f1)) + 5 * fold(x.f2) + 7 * fold(x.f3); }\n"
         "#define PUT_OUTER(p) put(vload8(0, p->words)); put(vload2(0, p->pun.wide)); \\\n"
         "    put(fold_inner(p->inners[0])); put(fold_inner(p->inners[1]))\n");
}

void generate_kernel(FILE *file, uint32_t seed)
{
    struct generator *g = &(struct generator){.file = file, .state = seed};
    write_types(g);
    write_arithmetic(g);
    for (unsigned i = 0; i < HELPERS; i++) {
        EMIT("static uint helper%u(struct outer *s, struct inner mine, uint *pp, global uint *gp,\n"
             "    local uint *lp, global struct outer *far, global uint *tail, local uint *near, "
             "uint h)\n{\n    uint id = get_global_id(0);\n",
             i);
        write_body(g, i, true);
        EMIT("    return h;\n}\n");
    }

    EMIT("TEST(test)\n{\n    START;\n");
    EMIT("    local %s mail[GROUP];\n", type_names[any_integer(g)]);
    EMIT("    local uint shared[GROUP][16];\n"
         "    uint h = a * 3 + b * 0x9e3779b1;\n"
         "    struct inner mine = {a, {b, c, d}, h, a ^ b};\n"
         "    struct outer state = {{a, b, c, d}, {mine, {d, {c}, b, a}}, {{upsample(h, c), d}}};\n"
         "    struct outer *s = &state;\n"
         "    global struct outer *far = (global struct outer *)own;\n"
         "    global uint *tail = row + 64, *gp = tail;\n"
         "    local uint *near = shared[lane], *lp = near;\n"
         "    uint *pp = s->words;\n"
         "    *far = state;\n"
         "    vstore16(vload16(0, in + id), 0, near);\n"
         "    vstore8(vload8(0, in + 1000 + id), 0, tail);\n");
    write_body(g, HELPERS, false);
    EMIT("    put(h);\n    put(vload16(0, near));\n    PUT_OUTER(s);\n    PUT_OUTER(far);\n}\n");
}
