#include "bench/core/peer.hpp"

#include <osg/PositionAttitudeTransform>
#include <string_view>
#include <vector>

namespace
{

struct Numbered : osg::PositionAttitudeTransform {
    uint32_t number = 0;
};

// OpenSceneGraph has no index of names, so each step compares the children's.
struct Paths {
    const paths_input &input;
    osg::ref_ptr<Numbered> top = new Numbered;
    uint64_t sum = 0;

    explicit Paths(const paths_input &paths) : input(paths)
    {
        std::vector<Numbered *> nodes = {top.get()};
        for (uint32_t i = 1; i <= input.tree->count; i++) {
            nodes.push_back(new Numbered);
            nodes[i]->number = i;
            nodes[i]->setName(input.tree->names[i]);
            nodes[input.tree->parents[i]]->addChild(nodes[i]);
        }
    }

    static Numbered *child_named(Numbered *parent, std::string_view name)
    {
        for (unsigned i = 0, count = parent->Group::getNumChildren(); i < count; i++)
            if (parent->getChild(i)->getName() == name)
                return static_cast<Numbered *>(parent->getChild(i));
        return nullptr;
    }

    void find()
    {
        sum = 0;
        for (uint32_t i = 0; i < input.count; i++) {
            Numbered *node = top.get();
            for (std::string_view rest = input.paths[i]; node && !rest.empty();) {
                size_t end = std::min(rest.find('/', 1), rest.size());
                node = child_named(node, rest.substr(1, end - 1));
                rest.remove_prefix(end);
            }
            sum += node ? node->number : 0;
        }
    }

    double checksum()
    {
        return static_cast<double>(sum);
    }
};

} // namespace

const bench_contender with_osg_paths =
    contender<Paths, paths_input, &Paths::find, &Paths::checksum>("osg");
