/* Messages wait for the next step, so that the order in which graphs run does not decide who hears.
 */
#include <stdlib.h>

#include "trigger/run/triggers.h"

bool vela_triggers_send(vela_triggers *triggers, const vela_trigger_message *message,
                        vela_error *error)
{
    vela_mailbox *box = &triggers->sent;
    if (!vela_trigger_check_text(message->name, error))
        return false;
    if (box->letters.count == VELA_MAX_TRIGGER_MESSAGES)
        return vela_fail(error, VELA_ERROR_LIMIT, "a frame may have %d messages",
                         VELA_MAX_TRIGGER_MESSAGES);
    vela_letter letter = {*message, box->letters.count};
    letter.message.name = vela_arena_copy_text(&box->names, message->name, strlen(message->name));
    return (letter.message.name &&
            vela_array_push(&triggers->desc.allocator, &box->letters, letter)) ||
           vela_fail_memory(error);
}

static int compare_addresses(const vela_letter *a, const vela_letter *b)
{
    if (a->message.to.id != b->message.to.id)
        return a->message.to.id < b->message.to.id ? -1 : 1;
    return strcmp(a->message.name, b->message.name);
}

static int compare_letters(const void *first, const void *second)
{
    const vela_letter *a = first, *b = second;
    int by_address = compare_addresses(a, b);
    return by_address ? by_address : (a->order > b->order) - (a->order < b->order);
}

void vela_triggers_deliver(vela_triggers *triggers)
{
    vela_mailbox emptied = triggers->delivered, *box = &triggers->delivered;
    *box = triggers->sent;
    emptied.letters.count = 0;
    vela_arena_reset(&emptied.names);
    triggers->sent = emptied;
    const vela_trigger_listener *listener = &triggers->desc.listener;
    for (uint32_t i = 0; listener->hear && i < box->letters.count; i++)
        listener->hear(listener->user, &box->letters.items[i].message);
    if (box->letters.count)
        qsort(box->letters.items, box->letters.count, sizeof(vela_letter), compare_letters);
}

static const vela_letter *first_from(const vela_mailbox *box, vela_letter key)
{
    uint32_t low = 0, high = box->letters.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (compare_letters(&box->letters.items[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < box->letters.count && !compare_addresses(&box->letters.items[low], &key)
               ? &box->letters.items[low]
               : NULL;
}

const vela_letter *vela_triggers_next_letter(const vela_triggers *triggers, vela_node node,
                                             const char *name, uint32_t order)
{
    const vela_letter *own =
        first_from(&triggers->delivered, (vela_letter){{name, .to = node}, order});
    const vela_letter *all = first_from(&triggers->delivered, (vela_letter){{name}, order});
    return own && (!all || own->order < all->order) ? own : all;
}
