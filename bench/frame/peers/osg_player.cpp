// The workload on OpenSceneGraph: shared geometry, drawn in order of state, all of it marked static
// so that drawing may overlap the next frame, and no work to find the near and far planes.
#include "bench/frame/surface.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <osg/Geometry>
#include <osg/Material>
#include <osg/MatrixTransform>
#include <osgViewer/Viewer>

#include "bench/frame/player.h"
#include "shaders.hpp"

namespace
{

osg::Vec3 to_osg(vela_vec3 v)
{
    return {v.x, v.y, v.z};
}

// A context whose swap does what the frame's order asks, on whichever thread draws.
class headless_context : public osgViewer::GraphicsWindowEmbedded
{
  public:
    const frame_surface surface = frame_surface_open(false);

    headless_context() : GraphicsWindowEmbedded(0, 0, FRAME_WIDTH, FRAME_HEIGHT)
    {
        setDefaultFboId(surface.framebuffer);
        frame_surface_release(&surface);
    }

    void expect(const frame_order &order)
    {
        std::lock_guard lock(mutex);
        orders.push_back(order);
    }

    void wait_until_drawn()
    {
        std::unique_lock lock(mutex);
        drawn.wait(lock, [this] { return orders.empty(); });
    }

    bool makeCurrentImplementation() override
    {
        frame_surface_use(&surface);
        return true;
    }

    bool releaseContextImplementation() override
    {
        frame_surface_release(&surface);
        return true;
    }

    void swapBuffersImplementation() override
    {
        std::unique_lock lock(mutex);
        if (orders.empty())
            return;
        frame_order order = orders.front();
        lock.unlock();
        if (order.finish)
            glFinish();
        if (order.rgba)
            frame_surface_read(&surface, order.rgba);
        lock.lock();
        orders.pop_front();
        drawn.notify_all();
    }

  private:
    std::mutex mutex;
    std::condition_variable drawn;
    std::deque<frame_order> orders;
};

osg::ref_ptr<osg::Geometry> make_geometry(const frame_mesh &mesh, bool display_lists)
{
    osg::ref_ptr geometry = new osg::Geometry;
    osg::ref_ptr positions = new osg::Vec3Array, normals = new osg::Vec3Array;
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        positions->push_back(to_osg(mesh.positions[i]));
        normals->push_back(to_osg(mesh.normals[i]));
    }
    geometry->setVertexArray(positions);
    geometry->setNormalArray(normals, osg::Array::BIND_PER_VERTEX);
    geometry->addPrimitiveSet(
        new osg::DrawElementsUShort(GL_TRIANGLES, mesh.indices, mesh.indices + mesh.index_count));
    geometry->setUseDisplayList(display_lists);
    geometry->setUseVertexBufferObjects(!display_lists);
    geometry->setDataVariance(osg::Object::STATIC);
    return geometry;
}

// A drawable for each pair of mesh and material, sharing the mesh's arrays. Each has a state set of
// its own, which brings its instances together and leaves the transforms without any.
std::vector<osg::ref_ptr<osg::Geometry>> make_drawables(const frame_workload &workload,
                                                        bool display_lists)
{
    std::vector<osg::ref_ptr<osg::Material>> materials;
    for (vela_vec3 color : workload.colors)
        materials.emplace_back(new osg::Material)
            ->setDiffuse(osg::Material::FRONT_AND_BACK, {to_osg(color), 1});
    std::vector<osg::ref_ptr<osg::Geometry>> drawables;
    for (const frame_mesh &mesh : workload.meshes) {
        osg::ref_ptr geometry = make_geometry(mesh, display_lists);
        for (const auto &material : materials) {
            osg::Geometry *drawable = drawables.emplace_back(new osg::Geometry(*geometry));
            drawable->setUseVertexArrayObject(!display_lists);
            drawable->getOrCreateStateSet()->setAttribute(material);
            drawable->getStateSet()->setDataVariance(osg::Object::STATIC);
        }
    }
    return drawables;
}

void set_shading(osg::StateSet &state, const frame_workload &workload)
{
    osg::ref_ptr program = new osg::Program;
    program->addShader(new osg::Shader(osg::Shader::VERTEX, osg_vertex_shader));
    program->addShader(new osg::Shader(osg::Shader::FRAGMENT, diffuse_fragment_shader));
    state.setAttribute(program);
    state.setMode(GL_DEPTH_TEST, osg::StateAttribute::ON);
    state.setMode(GL_CULL_FACE, osg::StateAttribute::ON);
    osg::Matrix view(workload.view.m[0]);
    state.addUniform(
        new osg::Uniform("to_sun", osg::Matrix::transform3x3(to_osg(workload.to_sun), view)));
    state.addUniform(new osg::Uniform("sun", workload.sun));
    state.addUniform(new osg::Uniform("ambient", workload.ambient));
}

struct osg_player : frame_player {
    osg::ref_ptr<headless_context> context = new headless_context;
    osg::ref_ptr<osgViewer::Viewer> viewer = new osgViewer::Viewer;
    std::vector<osg::MatrixTransform *> spinning;

    osg_player(const frame_workload &workload, osgViewer::Viewer::ThreadingModel model,
               bool display_lists)
    {
        osg::Camera *camera = viewer->getCamera();
        camera->setGraphicsContext(context);
        camera->setViewport(0, 0, FRAME_WIDTH, FRAME_HEIGHT);
        camera->setViewMatrix(osg::Matrix(workload.view.m[0]));
        camera->setProjectionMatrix(osg::Matrix(workload.projection.m[0]));
        camera->setClearColor({0, 0, 0, 1});
        camera->setComputeNearFarMode(osg::CullSettings::DO_NOT_COMPUTE_NEAR_FAR);
        camera->setCullingMode(osg::CullSettings::VIEW_FRUSTUM_SIDES_CULLING);
        context->getState()->setCheckForGLErrors(osg::State::NEVER_CHECK_GL_ERRORS);

        viewer->setLightingMode(osg::View::NO_LIGHT);
        viewer->setSceneData(make_scene(workload, display_lists));
        viewer->setThreadingModel(model);
        viewer->setUseConfigureAffinity(false); // It would pin the thread that all players share.
        viewer->setReleaseContextAtEndOfFrameHint(false);
        viewer->realize();
    }

    osg::ref_ptr<osg::Group> make_scene(const frame_workload &workload, bool display_lists)
    {
        auto drawables = make_drawables(workload, display_lists);
        osg::ref_ptr root = new osg::Group;
        set_shading(*root->getOrCreateStateSet(), workload);
        for (uint32_t tree = 0; tree < workload.tree_count; tree++) {
            osg::MatrixTransform *nodes[FRAME_TREE_OBJECTS];
            for (int place = 0; place < FRAME_TREE_OBJECTS; place++) {
                frame_object object = frame_workload_object(&workload, tree, place);
                nodes[place] =
                    new osg::MatrixTransform(osg::Matrix::translate(to_osg(object.position)));
                nodes[place]->addChild(drawables[object.mesh * FRAME_MATERIALS + object.material]);
                (place ? nodes[object.parent] : root.get())->addChild(nodes[place]);
            }
            spinning.push_back(nodes[FRAME_SPINNING_BRANCH]);
        }
        return root;
    }

    void spin(float angle)
    {
        osg::Matrix matrix = osg::Matrix::rotate(angle, osg::Y_AXIS);
        for (osg::MatrixTransform *branch : spinning) {
            matrix.setTrans(branch->getMatrix().getTrans());
            branch->setMatrix(matrix);
        }
    }

    // The viewer takes its context to stay current, but other players share this thread.
    bool use_context_here() const
    {
        if (!viewer->areThreadsRunning())
            frame_surface_use(&context->surface);
        return !viewer->areThreadsRunning();
    }

    void draw_frame(const frame_order &order)
    {
        use_context_here();
        if (order.spin)
            spin(order.angle);
        context->expect(order);
        viewer->frame();
    }
};

frame_player *create(const frame_workload *workload, osgViewer::Viewer::ThreadingModel model,
                     bool display_lists)
{
    frame_player *created = new osg_player(*workload, model, display_lists);
    created->draw = [](frame_player *player, const frame_order *order) {
        static_cast<osg_player *>(player)->draw_frame(*order);
    };
    created->wait = [](frame_player *player) {
        auto *self = static_cast<osg_player *>(player);
        self->context->wait_until_drawn();
        if (self->use_context_here())
            glFinish();
    };
    created->destroy = [](frame_player *player) {
        auto *self = static_cast<osg_player *>(player);
        frame_surface surface = self->context->surface;
        delete self;
        frame_surface_close(&surface);
    };
    return created;
}

} // namespace

frame_player *frame_osg_buffers_create(const frame_workload *workload)
{
    return create(workload, osgViewer::Viewer::SingleThreaded, false);
}

frame_player *frame_osg_lists_create(const frame_workload *workload)
{
    return create(workload, osgViewer::Viewer::SingleThreaded, true);
}

frame_player *frame_osg_threaded_buffers_create(const frame_workload *workload)
{
    return create(workload, osgViewer::Viewer::DrawThreadPerContext, false);
}

frame_player *frame_osg_threaded_lists_create(const frame_workload *workload)
{
    return create(workload, osgViewer::Viewer::DrawThreadPerContext, true);
}
