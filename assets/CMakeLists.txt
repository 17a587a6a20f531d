vela_add_layer(assets
    SOURCES assets.c check.c content.c disk.c importer.c load.c run_time.c shapes.c tree.c
            loading/types.c
            pack/cooked.c pack/pack.c
    KERNELS bounds.c
    USES base graph jobs
    PACKAGES libuv)

add_subdirectory(import)
