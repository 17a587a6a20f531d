// Everything runs inside one of the executor's workers, with corun: that is Taskflow's fastest
// way, as no outside thread sleeps and wakes for each graph.
#include <taskflow/algorithm/for_each.hpp>
#include <taskflow/taskflow.hpp>

#include "bench/jobs/peer.hpp"

namespace
{

struct graph_peer : graph_data {
    tf::Executor executor{static_cast<size_t>(work.threads)};
    tf::Taskflow flow{};
    std::vector<tf::Task> handles = std::vector<tf::Task>(work.count);

    void build()
    {
        flow.clear();
        for (uint32_t i = 0; i < work.count; i++)
            handles[i] = flow.emplace([task = &tasks[i]] { workload_run_task(task); });
        for (uint32_t i = 0; i < work.edge_count; i++)
            handles[work.edges[i].from].precede(handles[work.edges[i].to]);
    }

    void run()
    {
        executor
            .async([this] {
                for (uint32_t i = 0; i < work.repeats; i++) {
                    if (work.rebuild || flow.empty())
                        build();
                    executor.corun(flow);
                }
            })
            .get();
    }
};

struct loop_peer : loop_data {
    tf::Executor executor{static_cast<size_t>(work.threads)};
    tf::Taskflow flow{};

    void run()
    {
        if (flow.empty())
            flow.for_each_by_index(
                tf::IndexRange<uint32_t>(0, work.count, 1),
                [this](const tf::IndexRange<uint32_t> &range) {
                    workload_run_items(items.get(), range.begin(), range.end());
                },
                tf::GuidedPartitioner(WORKLOAD_GRAIN));
        executor
            .async([this] {
                for (uint32_t i = 0; i < work.repeats; i++)
                    executor.corun(flow);
            })
            .get();
    }
};

} // namespace

const bench_contender with_taskflow_graph = contender_of<graph_peer>("taskflow");
const bench_contender with_taskflow_loop = contender_of<loop_peer>("taskflow");
