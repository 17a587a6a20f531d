foreach(name large occlusion paths)
    vela_add_test(${name} USES vela_test_stage)
endforeach()
vela_add_test(detail USES test_render_detail_models)
