# cmake -DFILES=a.glsl;b.glsl -DNAME=files -DOUTPUT=file.c -P embed.cmake
#
# Writes the definition of vela_builtin_NAME.
set(source "#include \"render/shader/builtin.h\"\n\nconst vela_shader_file vela_builtin_${NAME}[] = {\n")
foreach(path ${FILES})
    get_filename_component(name ${path} NAME)
    file(READ ${path} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND source "    {\"${name}\", \"${bytes}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${source}    {0},\n};\n")
