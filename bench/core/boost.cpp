#include "bench/core/peer.hpp"

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/topological_sort.hpp>
#include <boost/graph/two_bit_color_map.hpp>
#include <vector>

namespace
{

using Graph =
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                       boost::no_property, uint32_t, uint32_t>;

// A queue in one array, which also knows the depth of the vertex last taken.
struct LevelQueue {
    std::vector<uint32_t> &items;
    uint32_t head = 0, tail = 0, level_end = 1, depth = 0;

    void push(uint32_t vertex)
    {
        items[tail++] = vertex;
    }

    uint32_t &top()
    {
        return items[head];
    }

    void pop()
    {
        if (head++ == level_end) {
            depth++;
            level_end = tail;
        }
    }

    bool empty() const
    {
        return head == tail;
    }
};

struct DepthSum : boost::default_bfs_visitor {
    const LevelQueue *queue;
    uint64_t *sum;

    void examine_vertex(uint32_t vertex, const Graph &) const
    {
        *sum += uint64_t{vertex + 1} * queue->depth;
    }
};

struct Dag {
    const dag_input &input;
    Graph graph;
    std::vector<uint32_t> order;
    uint64_t sum = 0;

    explicit Dag(const dag_input &dag) : input(dag), order(dag.vertex_count)
    {
        std::vector<std::pair<uint32_t, uint32_t>> edges(input.edge_count);
        for (uint32_t i = 0; i < input.edge_count; i++)
            edges[i] = {input.edges[i].parent, input.edges[i].node};
        graph = Graph(boost::edges_are_unsorted_multi_pass, edges.begin(), edges.end(),
                      input.vertex_count);
    }

    // Two bits a vertex stay in the cache, where the default map's four bytes would not.
    auto colors() const
    {
        return boost::make_two_bit_color_map(input.vertex_count, get(boost::vertex_index, graph));
    }

    void search()
    {
        LevelQueue queue{order};
        sum = 0;
        boost::breadth_first_visit(graph, input.source, queue, DepthSum{{}, &queue, &sum},
                                   colors());
    }

    double depth_sum()
    {
        return static_cast<double>(sum);
    }

    void sort()
    {
        boost::topological_sort(graph, order.rbegin(), boost::color_map(colors()));
    }

    double forward_edges()
    {
        std::vector<uint32_t> places(order.size());
        for (uint32_t i = 0; i < order.size(); i++)
            places[order[i]] = i;
        return dag_forward_edges(&input, places.data());
    }
};

} // namespace

const bench_contender with_boost_bfs =
    contender<Dag, dag_input, &Dag::search, &Dag::depth_sum>("boost");
const bench_contender with_boost_toposort =
    contender<Dag, dag_input, &Dag::sort, &Dag::forward_edges>("boost");
