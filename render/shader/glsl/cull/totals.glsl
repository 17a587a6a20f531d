// The frame's statistics.

layout(std430) restrict buffer Totals {
    uint totals[];
};

// To a total of two words.
void add_to_total(uint total, uint low, uint high)
{
    if ((low | high) == 0u)
        return;
    uint before = atomicAdd(totals[total], low);
    high += before + low < before ? 1u : 0u;
    if (high != 0u)
        atomicAdd(totals[total + 1u], high);
}
