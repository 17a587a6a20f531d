/* All of Vela. Each section names the CMake target that its headers need. */
#ifndef VELA_VELA_H
#define VELA_VELA_H

/* Vela::base */
#include <vela/allocator.h>
#include <vela/common.h>
#include <vela/error.h>
#include <vela/frustum.h>
#include <vela/log.h>
#include <vela/math.h>
#include <vela/motion.h>
#include <vela/sort.h>
#include <vela/uuid.h>

/* Vela::graph */
#include <vela/algorithm.h>
#include <vela/component.h>
#include <vela/edge.h>
#include <vela/edits.h>
#include <vela/graph.h>
#include <vela/graphviz.h>
#include <vela/path.h>
#include <vela/query.h>

/* Vela::jobs */
#include <vela/active.h>
#include <vela/async.h>
#include <vela/jobs.h>
#include <vela/lane.h>
#include <vela/task_graph.h>
#include <vela/trace.h>

/* Vela::assets */
#include <vela/asset_type.h>
#include <vela/assets.h>
#include <vela/content.h>
#include <vela/importer.h>
#include <vela/loading.h>
#include <vela/pack.h>
#include <vela/png.h>
#include <vela/project.h>
#include <vela/shapes.h>
#include <vela/sound_asset.h>
#include <vela/stage.h>
#include <vela/usd_assets.h>
#include <vela/usd_layer.h>
#include <vela/usd_value.h>

/* Vela::import */
#include <vela/import.h>

/* Vela::cook */
#include <vela/cook.h>

/* Vela::scene */
#include <vela/animation.h>
#include <vela/collision.h>
#include <vela/particles.h>
#include <vela/prefab.h>
#include <vela/scene.h>
#include <vela/space.h>
#include <vela/system.h>
#include <vela/terrain.h>
#include <vela/usd_scene.h>

/* Vela::render */
#include <vela/batching.h>
#include <vela/camera.h>
#include <vela/canvas.h>
#include <vela/cull.h>
#include <vela/debug_draw.h>
#include <vela/effect.h>
#include <vela/executor.h>
#include <vela/image.h>
#include <vela/pipeline.h>
#include <vela/render.h>
#include <vela/shader_graph.h>
#include <vela/sprite.h>

/* Vela::app */
#include <vela/action.h>
#include <vela/app.h>
#include <vela/input.h>
#include <vela/orbit.h>
#include <vela/sound.h>

/* Vela::trigger */
#include <vela/trigger.h>
#include <vela/trigger_graph.h>

/* Vela::script */
#include <vela/script.h>
#include <vela/script_trigger.h>
#include <vela/ui.h>

/* Vela::overlay */
#include <vela/overlay.h>

/* Vela::editor */
#include <vela/editor.h>

#endif
