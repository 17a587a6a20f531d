/* The content of an ".executors" file: rules, of which later ones win. */
#ifndef VELA_RENDER_EXECUTOR_FILE_H
#define VELA_RENDER_EXECUTOR_FILE_H

#include <vela/executor.h>

#define VELA_EXECUTORS_TYPE "executors"

enum {
    VELA_MOST_DEVICES = 32,
    VELA_MOST_DEVICE_QUEUES = 8,
    VELA_EXECUTOR_NAME_SIZE = 32,
    VELA_LEAST_UPLOAD_BUDGET = 4096,
};

typedef struct vela_queue_rule {
    char name[VELA_EXECUTOR_NAME_SIZE];
    char lane[VELA_EXECUTOR_NAME_SIZE]; /* Empty for one of its own. */
} vela_queue_rule;

typedef struct vela_device_rule {
    /* Which devices it is for. Each that is not empty must match. */
    char device[VELA_EXECUTOR_NAME_SIZE], name[128];

    uint32_t tier;          /* VELA_TIER_COUNT if it does not say. */
    uint64_t upload_budget; /* Zero if it does not. */
    bool has_queues;
    uint32_t queue_count;
    vela_queue_rule queues[VELA_MOST_DEVICE_QUEUES];
} vela_device_rule;

typedef struct vela_executor_file {
    uint32_t rule_count;
    vela_device_rule rules[];
} vela_executor_file;

#endif
