#include <vela/uuid.h>

#include "base/containers/hash.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool vela_uuid_parse(const char *text, vela_uuid *id)
{
    size_t length = strlen(text);
    if (length != 32 && length != 36)
        return false;
    vela_uuid read = {0};
    for (size_t i = 0; i < length; i++) {
        int character = tolower((unsigned char)text[i]);
        if (length == 36 && (i == 8 || i == 13 || i == 18 || i == 23)) {
            if (character != '-')
                return false;
            continue;
        }
        if (!isxdigit(character))
            return false;
        read.high = read.high << 4 | read.low >> 60;
        read.low = read.low << 4 | (uint64_t)(character - (isdigit(character) ? '0' : 'a' - 10));
    }
    *id = read;
    return true;
}

vela_uuid_text vela_uuid_format(vela_uuid id)
{
    vela_uuid_text text;
    snprintf(text.digits, sizeof text.digits, "%016" PRIx64 "%016" PRIx64, id.high, id.low);
    return text;
}

vela_uuid vela_uuid_derive(vela_uuid parent, const char *name)
{
    vela_uuid of_name = vela_hash_bytes_128(name, strlen(name), 0);
    const uint64_t words[] = {parent.high, parent.low, of_name.high, of_name.low};
    uint8_t bytes[sizeof words];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(words[i / 8] >> (i % 8 * 8));
    vela_uuid id = vela_hash_bytes_128(bytes, sizeof bytes, 0);
    id.low |= vela_uuid_is_null(id);
    return id;
}
