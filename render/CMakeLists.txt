set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

find_program(VELA_GLAD glad)
if(NOT VELA_GLAD)
    message(FATAL_ERROR "Vela needs the program 'glad', version 2. "
                        "On Debian, './dev build' installs everything in tools/packages.txt.")
endif()
add_custom_command(OUTPUT ${generated}/src/gl.c ${generated}/include/glad/gl.h
    COMMAND ${VELA_GLAD} --quiet --reproducible --api gl:core=4.5
            --extensions GL_ARB_indirect_parameters,GL_EXT_texture_filter_anisotropic,GL_EXT_texture_compression_s3tc,GL_EXT_texture_sRGB,GL_NVX_gpu_memory_info
            --out-path ${generated} c --mx
    COMMENT "Generating the OpenGL loader" VERBATIM)

# Writes NAME.c, which holds the files that match a pattern as vela_builtin_NAME.
function(embed name pattern)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${pattern})
    add_custom_command(OUTPUT ${generated}/${name}.c
        COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DNAME=${name} -DOUTPUT=${generated}/${name}.c
                -P ${CMAKE_CURRENT_SOURCE_DIR}/shader/embed.cmake
        DEPENDS ${files} shader/embed.cmake
        COMMENT "Embedding ${pattern}" VERBATIM)
endfunction()
embed(files shader/glsl/*)
embed(pipelines plan/pipelines/*.pipeline)

add_custom_target(vela_render_generated
    DEPENDS ${generated}/src/gl.c ${generated}/files.c ${generated}/pipelines.c)
add_dependencies(vela_generated vela_render_generated)

vela_add_layer(render
    SOURCES flow_graph.c renderer.c
            content/batches.c content/catalog.c content/geometry.c content/graph.c
            content/material.c content/ranges.c content/sky.c
            content/table.c content/versions.c
            cull/cull.c
            effect/effect.c effect/material_file.c effect/node_values.c effect/settings.c
            effect/reclaim.c effect/shading.c
            executor/bake.c executor/executors.c executor/file.c
            executor/show.c executor/hardware.c
            frame/camera.c frame/lights.c frame/objects.c frame/queues.c frame/visible.c
            gl/content.c gl/device.c gl/egl.c gl/textures.c gl/upload.c gl/worlds.c
            gl/buffer/buffers.c gl/buffer/staging.c
            gl/program/blocks.c gl/program/compile.c gl/program/programs.c
            gl/pipeline/choice.c gl/pipeline/side.c
            gl/pipeline/flows.c gl/pipeline/needs.c gl/pipeline/passes.c gl/pipeline/targets.c
            plan/check.c plan/file.c plan/pipeline.c plan/plan.c plan/read.c plan/steps.c
            run/events.c run/exchange.c run/frame.c run/pipelines.c run/render_graph.c
            run/resources.c
            shader/builtin.c shader/driver_log.c shader/generate.c shader/modules.c
            shader/program.c shader/scanner.c shader/uniforms.c shader/wire.c
            signature/layout.c signature/signature.c
            value/file.c value/values.c
            ${generated}/files.c ${generated}/pipelines.c ${generated}/src/gl.c
    KERNELS cull/kernel.c
    USES scene
    PACKAGES egl libuv)
add_dependencies(vela_render vela_render_generated)
target_include_directories(vela_render SYSTEM PRIVATE ${generated}/include)
# The loader has only these two symbols. Renamed, they cannot clash with a game's own glad.
target_compile_definitions(vela_render PRIVATE gladLoadGLContext=vela_glad_load
                                               gladLoadGLContextUserPtr=vela_glad_load_with_user)
set_source_files_properties(${generated}/src/gl.c PROPERTIES COMPILE_OPTIONS -w)

vela_add_subfolders()
