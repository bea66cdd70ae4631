// Black and Scholes's price of a call, averaged over several terms: exp, log, sqrt and division.

float normal_share(float d)
{
    float k = 1 / (1 + 0.2316419f * fabs(d));
    float series = 1.7814779f + k * (-1.8212560f + k * 1.3302744f);
    series = k * (0.3193815f + k * (-0.3565638f + k * series));
    float tail = 0.3989423f * exp(-0.5f * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

kernel void price(global float *calls, global const float2 *contracts, float rate, float volatility,
                  int terms)
{
    float2 contract = 1 + contracts[get_global_id(0)];
    float sum = 0;
    for (int term = 1; term <= terms; term++) {
        float years = 0.25f * term, strike = contract.y + 0.01f * term;
        float spread = volatility * sqrt(years);
        float d = (log(contract.x / strike) + rate * years) / spread + 0.5f * spread;
        sum += contract.x * normal_share(d) - strike * exp(-rate * years) * normal_share(d - spread);
    }
    calls[get_global_id(0)] = sum / terms;
}
