// Rows of bits, in which it takes constant time to count those before any one. That count is where
// a marked item goes when they are packed, so their order owes nothing to the order of threads.
//
// A row has a record for each group of threads: a count, and then its bits. cull_scan.comp turns
// the counts into those of all groups before, and leaves the total in one more record.
#include "tables.glsl"

const uint MARK_RECORD = GROUP_WORDS + 1u;

layout(std430) restrict buffer Marks {
    uint marks[];
};

// A seat is marked in the row of its kind of instance.
uint seat_row(uint kind)
{
    return (this_view() * kind_count + kind) * (seat_groups + 1u) * MARK_RECORD;
}

// An entry is marked in row 0 if it starts a command, and in row 1 if it lengthens the last.
uint entry_row(uint row)
{
    return entry_marks + (this_view() * 2u + row) * (entry_groups + 1u) * MARK_RECORD;
}

uint marks_around(uint row, uint item)
{
    return marks[row + item / GROUP * MARK_RECORD + 1u + item % GROUP / 32u];
}

bool is_marked(uint row, uint item)
{
    return (marks_around(row, item) >> (item % 32u) & 1u) != 0u;
}

uint marked_before(uint row, uint item)
{
    uint record = row + item / GROUP * MARK_RECORD, count = marks[record];
    for (uint word = 0u; word < item % GROUP / 32u; word++)
        count += uint(bitCount(marks[record + 1u + word]));
    if (item % 32u != 0u)
        count += uint(bitCount(marks_around(row, item) << (32u - item % 32u)));
    return count;
}

// Instances lie by view, then by kind, and then by seat.
uint instance_at(uint kind, uint seat)
{
    uint place = this_view() * instance_room + marked_before(seat_row(kind), seat);
    for (uint before = 0u; before < kind; before++)
        place += marks[seat_row(before) + seat_groups * MARK_RECORD];
    return place;
}

void store_marks(uint row, uint words[GROUP_WORDS])
{
    uint record = row + gl_WorkGroupID.x * MARK_RECORD, count = 0u;
    for (uint word = 0u; word < GROUP_WORDS; word++) {
        marks[record + 1u + word] = words[word];
        count += uint(bitCount(words[word]));
    }
    marks[record] = count;
}
