// A city with a tall middle, the same on every machine.
#include "deferred.h"

static struct tower make_tower(uint32_t index)
{
    float dice[7];
    for (uint32_t i = 0; i < COUNT(dice); i++)
        dice[i] = random_unit(index * 8 + i + 1);
    int x = (int)(index % SIDE) - SIDE / 2, z = (int)(index / SIDE) - SIDE / 2;
    float downtown = expf((float)(x * x + z * z) / -110);
    float height = 0.3f + 0.5f * dice[0] + 1.2f * downtown * dice[1] +
                   (1.3f + 5 * downtown) * powf(dice[2], 9 - 5 * downtown);
    struct tier base = {0.27f + 0.11f * dice[3], 0.27f + 0.11f * dice[4], height, 0};
    struct tier middle = {0.6f * base.half_x, 0.45f * base.half_z, height + 0.06f, 0};
    struct tier top = {0.05f, 0.05f, height + 0.12f, 0};
    if (height > 1.5f) { // set back twice, or once with a mast
        base.top = height * (0.55f + 0.35f * dice[5]);
        middle = (struct tier){0.76f * base.half_x, 0.76f * base.half_z, height, 0};
        top = dice[6] < 0.3f
                  ? (struct tier){0.014f, 0.014f, height * 1.17f, 0}
                  : (struct tier){0.5f * base.half_x, 0.5f * base.half_z, height * 1.07f, 0};
    }
    return (struct tower){{base, middle, top}};
}

const struct tower *city(void)
{
    static struct tower towers[TOWERS];
    static bool made;
    for (uint32_t i = 0; i < TOWERS && !made; i++)
        towers[i] = make_tower(i);
    made = true;
    return towers;
}
