#include <deque>
#include <tbb/flow_graph.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "bench/jobs/peer.hpp"

namespace
{

using tbb::flow::continue_msg;

struct threads {
    int count;
    tbb::global_control limit{tbb::global_control::max_allowed_parallelism,
                              static_cast<size_t>(count)};
    tbb::task_arena arena{count};
};

// A lightweight node runs on the thread that readied it: best for empty tasks, serial for others.
template <class... Policy> struct graph_peer : graph_data {
    threads pool{work.threads};
    std::unique_ptr<tbb::flow::graph> graph =
        pool.arena.execute([] { return std::make_unique<tbb::flow::graph>(); });
    std::deque<tbb::flow::continue_node<continue_msg, Policy...>> nodes{};

    void build()
    {
        nodes.clear();
        for (uint32_t i = 0; i < work.count; i++)
            nodes.emplace_back(*graph, [task = &tasks[i]](const continue_msg &) noexcept {
                workload_run_task(task);
                return continue_msg{};
            });
        for (uint32_t i = 0; i < work.edge_count; i++)
            tbb::flow::make_edge(nodes[work.edges[i].from], nodes[work.edges[i].to]);
    }

    void run()
    {
        pool.arena.execute([this] {
            for (uint32_t i = 0; i < work.repeats; i++) {
                if (work.rebuild || nodes.empty())
                    build();
                nodes.front().try_put(continue_msg{});
                graph->wait_for_all();
            }
        });
    }
};

struct loop_peer : loop_data {
    threads pool{work.threads};

    void run()
    {
        pool.arena.execute([this] {
            for (uint32_t i = 0; i < work.repeats; i++)
                tbb::parallel_for(tbb::blocked_range<uint32_t>(0, work.count, WORKLOAD_GRAIN),
                                  [this](const tbb::blocked_range<uint32_t> &range) {
                                      workload_run_items(items.get(), range.begin(), range.end());
                                  });
        });
    }
};

} // namespace

const bench_contender with_tbb_graph = contender_of<graph_peer<>>("tbb");
const bench_contender with_tbb_lightweight_graph =
    contender_of<graph_peer<tbb::flow::lightweight>>("tbb");
const bench_contender with_tbb_loop = contender_of<loop_peer>("tbb");
