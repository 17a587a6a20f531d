// The workload with no engine: a loop that knows this one scene. Objects stay on the GPU. A frame
// sends those that moved, culls trees and then objects, and sends the numbers of what is left, for
// one instanced draw of each mesh.
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "bench/frame/player.h"
#include "bench/frame/surface.h"
#include "shaders.hpp"

namespace
{

// As in hand.vert.glsl.
struct instance {
    vela_affine world;
    vela_vec4 color;
};

struct cull_object {
    vela_vec3 centre;
    uint32_t mesh;
};

struct tree {
    vela_vec3 centre;
    float radius;
    std::array<vela_vec3, FRAME_BRANCH_OBJECTS> spinning_offsets;
};

struct batch {
    GLsizei index_count;
    size_t first_index;
    GLint first_vertex;
    GLuint first_instance, instance_count;
};

struct hand_player : frame_player {
    const frame_workload &workload;
    frame_surface surface = frame_surface_open(true);
    std::vector<tree> trees;
    std::vector<cull_object> objects; // By number.
    std::vector<instance> moving;
    std::vector<uint32_t> visible;
    std::array<batch, FRAME_MESHES> batches{};
    vela_vec4 planes[6];

    explicit hand_player(const frame_workload &given) : workload(given)
    {
        frame_workload_planes(&workload, planes);
        GLuint vertex_array;
        glCreateVertexArrays(1, &vertex_array);
        glBindVertexArray(vertex_array);
        upload_trees();
        upload_meshes();
        make_visible_list();
        use_program();
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_CULL_FACE);
    }

    // Objects are numbered a branch at a time across all trees, so those that move are together.
    uint32_t number_of(uint32_t tree_index, int place) const
    {
        uint32_t branch = place / FRAME_BRANCH_OBJECTS * workload.tree_count + tree_index;
        return branch * FRAME_BRANCH_OBJECTS + place % FRAME_BRANCH_OBJECTS;
    }

    void add_tree(uint32_t index, std::vector<instance> &instances)
    {
        tree &added = trees.emplace_back();
        std::array<vela_vec3, FRAME_TREE_OBJECTS> positions{};
        for (int place = 0; place < FRAME_TREE_OBJECTS; place++) {
            frame_object object = frame_workload_object(&workload, index, place);
            vela_vec3 parent = place ? positions[object.parent] : vela_vec3{};
            vela_vec3 at = positions[place] = vela_vec3_add(parent, object.position);
            vela_vec3 color = workload.colors[object.material];
            objects[number_of(index, place)] = {at, object.mesh};
            instances[number_of(index, place)] = {
                {{{1, 0, 0, at.x}, {0, 1, 0, at.y}, {0, 0, 1, at.z}}}, {color.x, color.y, color.z}};
            batches[object.mesh].instance_count++;
            if (object.parent == FRAME_SPINNING_BRANCH)
                added.spinning_offsets[place - FRAME_SPINNING_BRANCH] = object.position;
            // Measured in two legs, it holds however the branch turns.
            float reach = vela_vec3_length(vela_vec3_subtract(parent, positions[0])) +
                          vela_vec3_length(object.position) + workload.meshes[object.mesh].radius;
            added.radius = place ? std::max(added.radius, reach) : 0;
        }
        added.centre = positions[0];
    }

    template <typename item>
    static GLuint bind_new_buffer(GLenum target, const std::vector<item> &items, GLenum usage)
    {
        GLuint buffer;
        glCreateBuffers(1, &buffer);
        glBindBuffer(target, buffer);
        glBufferData(target, static_cast<GLsizeiptr>(items.size() * sizeof(item)), items.data(),
                     usage);
        return buffer;
    }

    template <typename item>
    static void send(GLenum target, size_t first, const item *items, size_t count)
    {
        glBufferSubData(target, static_cast<GLintptr>(first * sizeof(item)),
                        static_cast<GLsizeiptr>(count * sizeof(item)), items);
    }

    void upload_trees()
    {
        objects.resize(size_t{workload.tree_count} * FRAME_TREE_OBJECTS);
        std::vector<instance> instances(objects.size());
        for (uint32_t i = 0; i < workload.tree_count; i++)
            add_tree(i, instances);
        moving.assign(instances.begin() + number_of(0, FRAME_SPINNING_BRANCH),
                      instances.begin() + number_of(workload.tree_count, FRAME_SPINNING_BRANCH));
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                         bind_new_buffer(GL_SHADER_STORAGE_BUFFER, instances, GL_DYNAMIC_DRAW));
    }

    static void set_attribute(GLuint location, GLint floats, GLsizei stride, size_t offset)
    {
        glEnableVertexAttribArray(location);
        glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, stride, buffer_offset(offset));
    }

    static const void *buffer_offset(size_t bytes)
    {
        return reinterpret_cast<const void *>(bytes); // NOLINT(performance-no-int-to-ptr)
    }

    void upload_meshes()
    {
        std::vector<std::array<vela_vec3, 2>> vertices;
        std::vector<uint16_t> indices;
        for (int i = 0; i < FRAME_MESHES; i++) {
            const frame_mesh &mesh = workload.meshes[i];
            batches[i].index_count = static_cast<GLsizei>(mesh.index_count);
            batches[i].first_index = indices.size();
            batches[i].first_vertex = static_cast<GLint>(vertices.size());
            indices.insert(indices.end(), mesh.indices, mesh.indices + mesh.index_count);
            for (uint32_t vertex = 0; vertex < mesh.vertex_count; vertex++)
                vertices.push_back({mesh.positions[vertex], mesh.normals[vertex]});
        }
        bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, GL_STATIC_DRAW);
        bind_new_buffer(GL_ARRAY_BUFFER, vertices, GL_STATIC_DRAW);
        set_attribute(0, 3, sizeof vertices[0], 0);
        set_attribute(1, 3, sizeof vertices[0], sizeof(vela_vec3));
    }

    // Each mesh has room for all of its objects.
    void make_visible_list()
    {
        for (int i = 1; i < FRAME_MESHES; i++)
            batches[i].first_instance =
                batches[i - 1].first_instance + batches[i - 1].instance_count;
        visible.resize(objects.size());
        bind_new_buffer(GL_ARRAY_BUFFER, visible, GL_DYNAMIC_DRAW);
        glEnableVertexAttribArray(2);
        glVertexAttribIPointer(2, 1, GL_UNSIGNED_INT, 0, nullptr);
        glVertexAttribDivisor(2, 1);
    }

    static void attach_shader(GLuint program, GLenum stage, const char *source)
    {
        GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }

    void use_program() const
    {
        GLuint program = glCreateProgram();
        attach_shader(program, GL_VERTEX_SHADER, hand_vertex_shader);
        attach_shader(program, GL_FRAGMENT_SHADER, diffuse_fragment_shader);
        glLinkProgram(program);
        glUseProgram(program);
        vela_mat4 matrix = vela_mat4_multiply(&workload.projection, &workload.view);
        glUniformMatrix4fv(glGetUniformLocation(program, "view_projection"), 1, false, matrix.m[0]);
        glUniform3fv(glGetUniformLocation(program, "to_sun"), 1, &workload.to_sun.x);
        glUniform1f(glGetUniformLocation(program, "sun"), workload.sun);
        glUniform1f(glGetUniformLocation(program, "ambient"), workload.ambient);
    }

    void spin(float angle)
    {
        float c = std::cos(angle), s = std::sin(angle);
        uint32_t first = number_of(0, FRAME_SPINNING_BRANCH), next = 0;
        for (const tree &each : trees) {
            vela_vec3 pivot = objects[first + next].centre;
            for (vela_vec3 offset : each.spinning_offsets) {
                vela_vec3 at = {pivot.x + c * offset.x + s * offset.z, pivot.y + offset.y,
                                pivot.z - s * offset.x + c * offset.z};
                objects[first + next].centre = at;
                moving[next++].world = {{{c, 0, s, at.x}, {0, 1, 0, at.y}, {-s, 0, c, at.z}}};
            }
        }
        send(GL_SHADER_STORAGE_BUFFER, first, moving.data(), moving.size());
    }

    // How far inside the view a point is; negative if it is outside.
    float depth_in_view(vela_vec3 point) const
    {
        float least = INFINITY;
        for (const vela_vec4 &plane : planes)
            least = std::min(least, vela_vec3_dot({plane.x, plane.y, plane.z}, point) + plane.w);
        return least;
    }

    void cull()
    {
        for (batch &each : batches)
            each.instance_count = 0;
        for (uint32_t i = 0; i < trees.size(); i++) {
            float depth = depth_in_view(trees[i].centre);
            if (depth < -trees[i].radius)
                continue;
            bool all_inside = depth > trees[i].radius;
            for (int place = 0; place < FRAME_TREE_OBJECTS; place++) {
                uint32_t number = number_of(i, place);
                const cull_object &object = objects[number];
                batch &its = batches[object.mesh];
                if (all_inside ||
                    depth_in_view(object.centre) > -workload.meshes[object.mesh].radius)
                    visible[its.first_instance + its.instance_count++] = number;
            }
        }
        for (const batch &each : batches)
            send(GL_ARRAY_BUFFER, each.first_instance, visible.data() + each.first_instance,
                 each.instance_count);
    }

    void draw_frame(const frame_order &order)
    {
        frame_surface_use(&surface);
        if (order.spin)
            spin(order.angle);
        cull();
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        for (const batch &each : batches)
            glDrawElementsInstancedBaseVertexBaseInstance(
                GL_TRIANGLES, each.index_count, GL_UNSIGNED_SHORT,
                buffer_offset(each.first_index * sizeof(uint16_t)),
                static_cast<GLsizei>(each.instance_count), each.first_vertex, each.first_instance);
        if (order.finish)
            glFinish();
        if (order.rgba)
            frame_surface_read(&surface, order.rgba);
    }
};

} // namespace

frame_player *frame_hand_create(const frame_workload *workload)
{
    frame_player *created = new hand_player(*workload);
    created->draw = [](frame_player *player, const frame_order *order) {
        static_cast<hand_player *>(player)->draw_frame(*order);
    };
    created->wait = [](frame_player *player) {
        frame_surface_use(&static_cast<hand_player *>(player)->surface);
        glFinish();
    };
    created->destroy = [](frame_player *player) {
        auto *self = static_cast<hand_player *>(player);
        frame_surface_close(&self->surface);
        delete self;
    };
    return created;
}
