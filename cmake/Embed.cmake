# cmake -DNAME=name -DBASE=folder -DFILES=a.ts;b.ts -P Embed.cmake
#
# Writes NAME.c, with the definitions of vela_embedded_NAME and its hash.
set(items "")
foreach(path ${FILES})
    file(RELATIVE_PATH name ${BASE} ${path})
    file(READ ${path} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND items "    {\"${name}\", \"${bytes}\"},\n")
endforeach()
string(MD5 hash "${items}")
string(SUBSTRING ${hash} 0 8 hash)
file(WRITE ${NAME}.c "#include <stdint.h>\n\nstruct vela_embedded_file {\n    const char *name, *text;\n};\n\n"
     "const struct vela_embedded_file vela_embedded_${NAME}[] = {\n${items}    {0},\n};\n"
     "const uint32_t vela_embedded_${NAME}_hash = 0x${hash};\n")
