#include "bench/content/content.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <vela/math.h>

static void write_words(FILE *file, const uint32_t *words, size_t count)
{
    fwrite(words, sizeof *words, count, file);
}

static void write_ground(FILE *file, uint32_t side)
{
    for (int attribute = 0; attribute < 3; attribute++) {
        for (uint32_t i = 0; i < side * side; i++) {
            uint32_t row = i / side;
            float x = (float)(i % side), z = (float)row;
            vela_vec3 values[] = {{x, sinf(x / 9), z},
                                  vela_vec3_normalize((vela_vec3){-cosf(x / 9) / 9, 1, 0}),
                                  {x / (float)side, z / (float)side}};
            fwrite(&values[attribute], sizeof(float), attribute == 2 ? 2 : 3, file);
        }
    }
    for (uint32_t i = 0; i < side * (side - 1); i++)
        if (i % side != side - 1)
            write_words(file, (uint32_t[]){i, i + side, i + 1, i + 1, i + side, i + side + 1}, 6);
}

void content_write_geometry(FILE *file, uint32_t triangles)
{
    uint32_t cells = (uint32_t)ceil(sqrt(triangles / 2.0)), side = cells + 1;
    uint32_t vertices = side * side, indices = cells * cells * 6;
    uint32_t size = vertices * 32 + indices * 4;
    char json[2048];
    int length = snprintf(
        json, sizeof json,
        "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
        "\"nodes\":[{\"mesh\":0}],\"meshes\":[{\"primitives\":[{\"indices\":3,"
        "\"attributes\":{\"POSITION\":0,\"NORMAL\":1,\"TEXCOORD_0\":2}}]}],"
        "\"buffers\":[{\"byteLength\":%u}],\"bufferViews\":["
        "{\"buffer\":0,\"byteLength\":%u},{\"buffer\":0,\"byteOffset\":%u,\"byteLength\":%u},"
        "{\"buffer\":0,\"byteOffset\":%u,\"byteLength\":%u},"
        "{\"buffer\":0,\"byteOffset\":%u,\"byteLength\":%u}],\"accessors\":["
        "{\"bufferView\":0,\"componentType\":5126,\"count\":%u,\"type\":\"VEC3\","
        "\"min\":[0,-1,0],\"max\":[%u,1,%u]},"
        "{\"bufferView\":1,\"componentType\":5126,\"count\":%u,\"type\":\"VEC3\"},"
        "{\"bufferView\":2,\"componentType\":5126,\"count\":%u,\"type\":\"VEC2\"},"
        "{\"bufferView\":3,\"componentType\":5125,\"count\":%u,\"type\":\"SCALAR\"}]}   ",
        size, vertices * 12, vertices * 12, vertices * 12, vertices * 24, vertices * 8,
        vertices * 32, indices * 4, vertices, cells, cells, vertices, vertices, indices);
    uint32_t padded = (uint32_t)length / 4 * 4;
    fputs("glTF", file);
    write_words(file, (uint32_t[]){2, 28 + padded + size, padded}, 3);
    fprintf(file, "JSON%.*s", (int)padded, json);
    write_words(file, &size, 1);
    fwrite("BIN", 1, 4, file);
    write_ground(file, side);
}

static void write_node(FILE *file, uint32_t index, uint32_t first_child, uint32_t end,
                       uint64_t *seed)
{
    float values[7];
    for (int i = 0; i < 7; i++)
        values[i] = random_between(seed, 0.5f, 10);
    vela_quat turn = vela_quat_axis_angle((vela_vec3){values[3], values[4], 1}, values[5]);
    fprintf(file,
            "%s{\"name\":\"Node_%u\",\"translation\":[%.9g,%.9g,%.9g],"
            "\"rotation\":[%.9g,%.9g,%.9g,%.9g],\"scale\":[%.9g,%.9g,%.9g]%s",
            index ? "," : "", index, values[0], values[1], values[2], turn.x, turn.y, turn.z,
            turn.w, values[6], values[6], values[6], index % 2 ? ",\"mesh\":0" : "");
    for (uint32_t child = first_child; child < end; child++)
        fprintf(file, "%s%u", child == first_child ? ",\"children\":[" : ",", child);
    fputs(first_child < end ? "]}" : "}", file);
}

void content_write_nodes(FILE *file, uint32_t nodes)
{
    fputs("{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
          "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
          "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\","
          "\"min\":[0,0,0],\"max\":[1,1,0]}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
          "\"buffers\":[{\"byteLength\":36,\"uri\":\"data:application/octet-stream;base64,"
          "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA\"}],\"nodes\":[",
          file);
    uint64_t seed = 1;
    for (uint32_t i = 0, next = 1; i < nodes; i++) {
        uint32_t end = next + 1 + random_below(&seed, 15);
        end = end < nodes ? end : nodes;
        write_node(file, i, next, end, &seed);
        next = end;
    }
    fputs("]}", file);
}
