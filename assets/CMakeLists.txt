vela_add_layer(assets
    SOURCES assets.c check.c content.c importer.c png_writer.c run_time.c shapes.c
            identity/disk.c identity/find.c identity/listings.c identity/mount.c identity/path.c
            identity/sidecar.c identity/tree.c identity/uuids.c identity/write.c
            identity/project/edit.c identity/project/inventory.c identity/project/links.c
            identity/project/project.c identity/project/search.c identity/project/survey.c
            identity/project/relink.c identity/project/settings.c identity/project/transfer.c
            identity/scan/catalog.c identity/scan/identify.c identity/scan/inspect.c
            identity/scan/review.c identity/scan/scan.c identity/scan/settle.c
            identity/scan/stored.c identity/scan/walk.c
            loading/choose.c loading/load.c loading/loader.c loading/publish.c loading/queue.c
            loading/request.c loading/state.c loading/types.c
            loading/reload/reload.c loading/reload/stand_ins.c loading/reload/watcher.c
            loading/use/client.c loading/use/collect.c loading/use/forget.c
            pack/cooked.c pack/decode.c pack/encode.c pack/pack.c pack/packed.c pack/schema.c
            yaml/parse.c yaml/relink.c yaml/values.c
    KERNELS bounds.c
    USES base graph jobs
    PACKAGES libuv libutf8proc libzstd spng yaml-0.1)

vela_add_subfolders()
