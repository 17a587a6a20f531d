vela_extend_layer(editor SOURCES browser.c details.c index.c)
