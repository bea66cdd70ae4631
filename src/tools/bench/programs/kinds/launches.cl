// Next to no work, but a launch that is lost or out of order shows.

kernel void advance(global uint *values, uint turn)
{
    values[get_global_id(0)] = values[get_global_id(0)] * 3 + turn;
}
