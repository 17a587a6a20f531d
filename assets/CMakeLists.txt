vela_add_layer(assets
    SOURCES assets.c check.c content.c disk.c importer.c run_time.c shapes.c tree.c
            loading/choose.c loading/client.c loading/collect.c loading/load.c loading/loader.c
            loading/publish.c loading/queue.c loading/request.c loading/state.c loading/types.c
            pack/cooked.c pack/pack.c
            yaml/parse.c yaml/values.c
    KERNELS bounds.c
    USES base graph jobs
    PACKAGES libuv yaml-0.1)

add_subdirectory(import)
