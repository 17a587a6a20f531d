/* Pipelines as YAML: those that are built in, and those that are assets. */
#ifndef VELA_RENDER_PLAN_FILE_H
#define VELA_RENDER_PLAN_FILE_H

#include <vela/importer.h>

#include "render/plan/pipeline.h"

/* Both add to a pipeline that has just been started, and leave it unchecked. Without an `import`,
 * a file can name only built-in programs. */
bool vela_pipeline_read(vela_pipeline *pipeline, const void *bytes, size_t size, const char *file,
                        vela_import *import, vela_error *error);
bool vela_pipeline_read_builtin(vela_pipeline *pipeline, const char *name, vela_error *error);

/* NULL unless the asset is a pipeline that has loaded. */
const vela_pipeline *vela_asset_pipeline(const vela_assets *assets, vela_asset asset);

#endif
