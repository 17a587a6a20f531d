/* Intrusive doubly linked lists, so that queueing never allocates. A zeroed one is empty. */
#ifndef VELA_JOBS_POOL_LIST_H
#define VELA_JOBS_POOL_LIST_H

#include <stddef.h>

typedef struct vela_link {
    struct vela_link *next, *previous;
} vela_link;

typedef struct vela_list {
    vela_link *first, *last;
} vela_list;

/* The `type` whose `member` is at `pointer`. */
#define VELA_CONTAINER(pointer, type, member)                                                      \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

static inline void vela_list_append(vela_list *list, vela_link *link)
{
    *link = (vela_link){.previous = list->last};
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
}

static inline void vela_list_remove(vela_list *list, vela_link *link)
{
    *(link->previous ? &link->previous->next : &list->first) = link->next;
    *(link->next ? &link->next->previous : &list->last) = link->previous;
}

#endif
