vela_extend_layer(assets
    SOURCES binary.c file.c number.c read.c read_value.c scanner.c write.c write_value.c)
