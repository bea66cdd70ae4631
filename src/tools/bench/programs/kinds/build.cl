// The body of a kernel whose first build is timed. The benchmark repeats it as text, and defines
// SEED anew for each build, so that no cache knows the source or its code.
{
    hash = (hash ^ hash >> 15) * 0x9e3779b1u + SEED;
    float4 other = in[(hash >> 8) % count];
    float3 apart = other.xyz - state.xyz;
    float distance = sqrt(dot(apart, apart) + 0.1f);
    state.xyz += 0.2f * apart / distance;

    float sum = 0;
    for (uint i = 0; i < 2 + (hash & 3); i++)
        sum += in[(id + i * (hash >> 20)) % count].w;
    state.w = mix(state.w, 0.2f * sum, 0.5f);

    if (hash & 16) {
        state.x = clamp(state.x + 0.1f * state.w, 0.0f, 1.0f);
        state.y *= exp(-0.1f * distance);
    } else if (hash & 32) {
        state.z = fmin(state.z, other.y) + 0.05f;
        hash += popcount(hash) + rotate(hash, 7u);
    } else {
        state = 0.5f * (state + other.wzyx);
    }

    hash = (hash ^ hash >> 13) * 0x85ebca77u;
    float angle = (float)(hash & 1023) / 1024 - 0.5f;
    float3 axis = normalize(other.xyz + 0.5f);
    state.xyz += 0.1f * sin(angle) * cross(axis, state.xyz);
    state = fmax(fmin(state, 2.0f), -2.0f);
}
