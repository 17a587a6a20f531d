// Bullet's collision world, with no dynamics: static objects that sleep, and its kinematic
// character controller.
#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>
#include <btBulletCollisionCommon.h>
#include <deque>
#include <memory>
#include <vector>

#include "bench/collision/workload.h"

namespace
{

btVector3 convert(vela_vec3 v)
{
    return {v.x, v.y, v.z};
}

btTransform at(const btVector3 &position)
{
    return btTransform(btQuaternion::getIdentity(), position);
}

struct Touched : btCollisionWorld::ContactResultCallback {
    const btCollisionObject *own = nullptr, *last = nullptr;
    int count = 0;

    btScalar addSingleResult(btManifoldPoint &point, const btCollisionObjectWrapper *a, int, int,
                             const btCollisionObjectWrapper *b, int, int) override
    {
        const btCollisionObject *other =
            (a->getCollisionObject() == own ? b : a)->getCollisionObject();
        if (point.getDistance() <= 0 && other != last) {
            last = other;
            count++;
        }
        return 0;
    }
};

struct Level {
    const workload &work;
    btHeightfieldTerrainShape hills;
    btBoxShape cube{btVector3(0.75f, 0.75f, 0.75f)};
    btSphereShape ball{0.75f};
    btCapsuleShape capsule{WALKER_RADIUS, WALKER_HEIGHT - 2 * WALKER_RADIUS};
    btTriangleMesh triangles;
    std::unique_ptr<btBvhTriangleMeshShape> rock;
    std::deque<btCollisionObject> objects;
    std::deque<btPairCachingGhostObject> ghosts;
    std::deque<btKinematicCharacterController> walkers;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btGhostPairCallback ghost_pairs;
    btDbvtBroadphase broadphase;
    btCollisionWorld world{&dispatcher, &broadphase, &configuration};
    uint32_t runs = 0;
    double sum = 0;

    explicit Level(const workload &given)
        : work(given), hills(int(work.side), int(work.side), work.heights, 0.0f, 1.0f, 1, true)
    {
        world.setForceUpdateAllAabbs(false);
        for (uint32_t i = 0; i < work.rock_corners; i += 3)
            triangles.addTriangle(convert(work.rock[i]), convert(work.rock[i + 1]),
                                  convert(work.rock[i + 2]));
        rock = std::make_unique<btBvhTriangleMeshShape>(&triangles, true);
        btCollisionShape *kinds[] = {&cube, &ball, rock.get()};
        for (uint32_t i = 0; i < work.thing_count; i++) {
            vela_quat q = work.things[i].rotation;
            add(kinds[i % 3],
                btTransform(btQuaternion(q.x, q.y, q.z, q.w), convert(work.things[i].position)));
        }
        hills.setLocalScaling({1, HILL_HEIGHT, 1});
        hills.buildAccelerator();
        add(&hills, at({0, HILL_HEIGHT / 2, 0}));
        broadphase.optimize();
        if (work.job == JOB_WALKS)
            add_walkers();
    }

    void add(btCollisionShape *shape, const btTransform &place)
    {
        btCollisionObject &object = objects.emplace_back();
        object.setCollisionShape(shape);
        object.setWorldTransform(place);
        object.setActivationState(ISLAND_SLEEPING);
        world.addCollisionObject(&object, btBroadphaseProxy::StaticFilter,
                                 btBroadphaseProxy::AllFilter ^ btBroadphaseProxy::StaticFilter);
    }

    void add_walkers()
    {
        broadphase.getOverlappingPairCache()->setInternalGhostPairCallback(&ghost_pairs);
        for (uint32_t i = 0; i < work.count; i++) {
            btPairCachingGhostObject &ghost = ghosts.emplace_back();
            ghost.setCollisionShape(&capsule);
            ghost.setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
            auto &walker = walkers.emplace_back(&ghost, &capsule, 0.35f, btVector3(0, 1, 0));
            walker.setGravity({0, -30, 0});
            walker.setMaxSlope(vela_radians(50));
            ghost.setWorldTransform(
                at(convert(work.starts[i]) + btVector3(0, WALKER_HEIGHT / 2, 0)));
            world.addCollisionObject(&ghost, btBroadphaseProxy::CharacterFilter,
                                     btBroadphaseProxy::AllFilter);
        }
    }

    double ask(uint32_t i)
    {
        btVector3 from = convert(work.starts[i]), to = from + convert(work.motions[i]);
        if (work.job == JOB_RAYS) {
            btCollisionWorld::ClosestRayResultCallback hit(from, to);
            world.rayTest(from, to, hit);
            return hit.m_closestHitFraction;
        }
        if (work.job == JOB_SWEEPS) {
            btCollisionWorld::ClosestConvexResultCallback hit(from, to);
            world.convexSweepTest(&capsule, at(from), at(to), hit);
            return hit.m_closestHitFraction;
        }
        btCollisionObject probe;
        probe.setCollisionShape(&capsule);
        probe.setWorldTransform(at(from));
        Touched touched;
        touched.own = &probe;
        world.contactTest(&probe, touched);
        return touched.count;
    }

    void move_things()
    {
        for (uint32_t i = 0; i < work.thing_count; i += 10) {
            btVector3 place =
                convert(work.things[i].position) + btVector3(0.1f * float(runs), 0, 0);
            objects[i].getWorldTransform().setOrigin(place);
            world.updateSingleAabb(&objects[i]);
            sum += btFabs(place.x());
        }
    }

    void walk()
    {
        for (int step = 1; step <= STEPS_IN_A_RUN; step++) {
            for (uint32_t i = 0; i < work.count; i++) {
                btVector3 before = ghosts[i].getWorldTransform().getOrigin();
                walkers[i].setWalkDirection(convert(work.motions[i]) * heading_in(runs) *
                                            STEP_SECONDS);
                walkers[i].updateAction(&world, STEP_SECONDS);
                btVector3 moved = ghosts[i].getWorldTransform().getOrigin() - before;
                sum += step < STEPS_IN_A_RUN ? std::hypot(moved.x(), moved.z()) / STEP_SECONDS : 0;
            }
            world.computeOverlappingPairs();
        }
    }

    void run()
    {
        sum = 0;
        if (work.job == JOB_MOVES)
            move_things();
        else if (work.job == JOB_WALKS)
            walk();
        else
            for (uint32_t i = 0; i < work.count; i++)
                sum += ask(i);
        runs++;
    }
};

} // namespace

const bench_contender with_bullet = {
    "bullet",
    [](const void *input) -> void * { return new Level(*static_cast<const workload *>(input)); },
    nullptr,
    [](void *state) { static_cast<Level *>(state)->run(); },
    [](void *state) { return static_cast<Level *>(state)->sum; },
    [](void *state) { delete static_cast<Level *>(state); },
};
