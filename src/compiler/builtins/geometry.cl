// libclc scales a vector only once the sum of its squares underflows. Where denormals are flushed,
// the smaller squares are lost well before that.

HELPER bool needs_scaling(float squares)
{
    return squares < 0x1p-96f || squares > FLT_MAX;
}

#define GEOMETRY(n)                                                                  \
    BUILTIN float length(float##n p)                                                 \
    {                                                                                \
        float squares = dot(p, p), undo = 1;                                         \
        if (needs_scaling(squares)) {                                                \
            p *= squares < 1 ? 0x1p100f : 0x1p-66f;                                  \
            undo = squares < 1 ? 0x1p-100f : 0x1p66f;                                \
            squares = dot(p, p);                                                     \
        }                                                                            \
        return native_sqrt(squares) * undo;                                          \
    }                                                                                \
                                                                                     \
    BUILTIN float distance(float##n p, float##n q)                                   \
    {                                                                                \
        return length(p - q);                                                        \
    }                                                                                \
                                                                                     \
    BUILTIN float##n normalize(float##n p)                                           \
    {                                                                                \
        float squares = dot(p, p);                                                   \
        if (!needs_scaling(squares))                                                 \
            return p * native_rsqrt(squares);                                        \
        if (squares < 1) {                                                           \
            float##n larger = p * 0x1p100f;                                          \
            return all(p == 0) ? p : larger * native_rsqrt(dot(larger, larger));     \
        }                                                                            \
        if (any(isinf(p)))                                                           \
            p = copysign(isinf(p) ? 0x1p66f : 0.0f, p);                              \
        float##n smaller = p * 0x1p-66f;                                             \
        return p * native_rsqrt(dot(smaller, smaller)) * 0x1p-66f;                   \
    }

GEOMETRY(2)
GEOMETRY(3)
GEOMETRY(4)
