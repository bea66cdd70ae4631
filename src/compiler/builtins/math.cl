// The maths that libclc lacks, or gives with more error than OpenCL allows.

#define SMOOTHSTEP(n, type)                                   \
    BUILTIN type##n smoothstep(type low, type high, type##n x) \
    {                                                         \
        return smoothstep((type##n)low, (type##n)high, x);    \
    }
FOR_WIDTHS(SMOOTHSTEP, double)

// libclc divides by a square root, and GLSL may be out in both.
BUILTIN float rsqrt(float x)
{
    return x < 0 ? NAN : __glsl_inversesqrt(x);
}
VECTOR_FORMS(float, rsqrt, float)

BUILTIN float native_rsqrt(float x)
{
    return __glsl_inversesqrt(x);
}
VECTOR_FORMS(float, native_rsqrt, float)

// For relaxed maths, where a denormal may count as zero, but not as 2^-127, as it does in llvmpipe's
// logarithms.
#define RELAXED_LOG(name)                                 \
    BUILTIN float __relaxed_##name(float x)               \
    {                                                     \
        return native_##name(fabs(x) < FLT_MIN ? 0 : x);  \
    }                                                     \
    VECTOR_FORMS(float, __relaxed_##name, float)
RELAXED_LOG(log)
RELAXED_LOG(log2)

// Gamma of a positive x under 200, as two factors, since its reciprocal may be in range where it is
// not. Stirling's series holds from 10 up, and gamma(x) = gamma(x + 1) / x leads there.
HELPER double2 gamma_factors(double x)
{
    double divisor = 1, steps = 0;
    for (; x + steps < 10; steps++)
        divisor *= x + steps;
    double y = x + steps, lost = x - (y - steps);

    double r = 1 / y, s = r * r;
    double series = 1.0 / 156 - s * (3617.0 / 122400);
    series = 1.0 / 1188 + s * (-691.0 / 360360 + s * series);
    series = r * (1.0 / 12 + s * (-1.0 / 360 + s * (1.0 / 1260 + s * (-1.0 / 1680 + s * series))));
    // The slope of log gamma makes up for the rounding of y.
    series += lost * (double)native_log((float)y - 0.5f);

    double root = pow(y, 0.5 * y - 0.25), sqrt_2pi = 0x1.40d931ff62706p+1;
    return (double2)(root * exp(-y) * exp(series) * sqrt_2pi / divisor, root);
}

// For a function so long that a copy for each lane takes GLSL's compiler minutes.
#define LOOPED_FORM(n, name, type)                       \
    BUILTIN type##n name(type##n x)                      \
    {                                                    \
        type *lanes = (type *)&x;                        \
        _Pragma("nounroll") for (int i = 0; i < n; i++)  \
            lanes[i] = name(lanes[i]);                   \
        return x;                                        \
    }

// libclc's is exp(lgamma(x)), which multiplies the error by the logarithm.
BUILTIN double tgamma(double x)
{
    if (fabs(x) < 0x1p-60)
        return 1 / x;
    if (isnan(x) || (x < 0 && x == floor(x)))
        return NAN;
    double2 factors = gamma_factors(fmin(fabs(x), 199.0));
    return x > 0 ? factors.x * factors.y : -M_PI / (x * sinpi(x) * factors.x) / factors.y;
}
FOR_WIDTHS(LOOPED_FORM, tgamma, double)

BUILTIN float tgamma(float x)
{
    return (float)tgamma((double)x);
}
FOR_WIDTHS(LOOPED_FORM, tgamma, float)
