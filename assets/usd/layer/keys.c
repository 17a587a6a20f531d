/* The fields that USD's own schemas define. Any other is kept, but not looked into. */
#include "assets/usd/layer/value.h"

enum {
    LAYER = VELA_USD_ON_LAYER,
    PRIM = VELA_USD_ON_PRIM,
    ATTRIBUTE = VELA_USD_ON_ATTRIBUTE,
    PROPERTY = ATTRIBUTE | VELA_USD_ON_RELATIONSHIP,
    OBJECT = PRIM | PROPERTY,
    ANY = LAYER | OBJECT,
};

/* The likeliest come first. */
static const vela_usd_key_rule rules[] = {
    {"default", {VELA_USD_UNKNOWN}, ATTRIBUTE, .is_statement = true},
    {"references", {VELA_USD_ARC, true}, PRIM, .is_list = true},
    {"interpolation", {VELA_USD_TOKEN}, ATTRIBUTE},
    {"apiSchemas", {VELA_USD_TOKEN, true}, PRIM, .is_list = true},
    {"timeSamples", {VELA_USD_SAMPLES}, ATTRIBUTE, .is_statement = true},
    {"targets", {VELA_USD_PATH, true}, VELA_USD_ON_RELATIONSHIP, true, true},
    {"connect", {VELA_USD_PATH, true}, ATTRIBUTE, true, true},
    {"customData", {VELA_USD_DICTIONARY}, OBJECT},
    {"kind", {VELA_USD_TOKEN}, PRIM},
    {"active", {VELA_USD_BOOL}, PRIM},
    {"instanceable", {VELA_USD_BOOL}, PRIM},
    {"payload", {VELA_USD_ARC, true}, PRIM, .is_list = true},
    {"inherits", {VELA_USD_PATH, true}, PRIM, .is_list = true},
    {"specializes", {VELA_USD_PATH, true}, PRIM, .is_list = true},
    {"variants", {VELA_USD_DICTIONARY}, PRIM},
    {"variantSets", {VELA_USD_STRING, true}, PRIM, .is_list = true},
    {"nameChildren", {VELA_USD_TOKEN, true}, LAYER | PRIM, .is_statement = true},
    {"properties", {VELA_USD_TOKEN, true}, PRIM, .is_statement = true},
    {"spline", {VELA_USD_UNKNOWN}, ATTRIBUTE, .is_statement = true},
    {"comment", {VELA_USD_STRING}, ANY},
    {"doc", {VELA_USD_STRING}, ANY},
    {"hidden", {VELA_USD_BOOL}, OBJECT},
    {"displayName", {VELA_USD_STRING}, OBJECT},
    {"assetInfo", {VELA_USD_DICTIONARY}, OBJECT},
    {"permission", {VELA_USD_TOKEN}, OBJECT, .is_bare = true},
    {"sdrMetadata", {VELA_USD_DICTIONARY}, OBJECT},
    {"inactiveIds", {VELA_USD_INT64, true}, PRIM, .is_list = true},
    {"clips", {VELA_USD_DICTIONARY}, PRIM},
    {"clipSets", {VELA_USD_STRING, true}, PRIM, .is_list = true},
    {"payloadAssetDependencies", {VELA_USD_ASSET, true}, PRIM},
    {"relocates", {VELA_USD_UNKNOWN}, LAYER | PRIM},
    {"displayGroup", {VELA_USD_STRING}, PROPERTY},
    {"renderType", {VELA_USD_TOKEN}, PROPERTY},
    {"bindMaterialAs", {VELA_USD_TOKEN}, VELA_USD_ON_RELATIONSHIP},
    {"elementSize", {VELA_USD_INT}, ATTRIBUTE},
    {"unauthoredValuesIndex", {VELA_USD_INT}, ATTRIBUTE},
    {"colorSpace", {VELA_USD_TOKEN}, ATTRIBUTE},
    {"connectability", {VELA_USD_TOKEN}, ATTRIBUTE},
    {"allowedTokens", {VELA_USD_TOKEN, true}, ATTRIBUTE},
    {"subLayers", {VELA_USD_ARC, true}, LAYER},
    {"defaultPrim", {VELA_USD_TOKEN}, LAYER},
    {"upAxis", {VELA_USD_TOKEN}, LAYER},
    {"metersPerUnit", {VELA_USD_DOUBLE}, LAYER},
    {"timeCodesPerSecond", {VELA_USD_DOUBLE}, LAYER},
    {"framesPerSecond", {VELA_USD_DOUBLE}, LAYER},
    {"startTimeCode", {VELA_USD_DOUBLE}, LAYER},
    {"endTimeCode", {VELA_USD_DOUBLE}, LAYER},
    {"customLayerData", {VELA_USD_DICTIONARY}, LAYER},
    {"expressionVariables", {VELA_USD_DICTIONARY}, LAYER},
    {"colorConfiguration", {VELA_USD_ASSET}, LAYER},
    {NULL, {VELA_USD_UNKNOWN}, ANY},
};

const char *const vela_usd_operation_names[] = {"",        "delete", "add",
                                                "prepend", "append", "reorder"};

const vela_usd_key_rule *vela_usd_key_describe(const char *key)
{
    const vela_usd_key_rule *rule = rules;
    while (rule->key && (*rule->key != *key || strcmp(rule->key, key) != 0))
        rule++;
    return rule;
}

bool vela_usd_key_fits(const vela_usd_key_rule *rule, vela_usd_spec spec, vela_usd_kind kind)
{
    static const uint8_t places[] = {[VELA_USD_PRIM] = PRIM,
                                     [VELA_USD_ATTRIBUTE] = ATTRIBUTE,
                                     [VELA_USD_RELATIONSHIP] = VELA_USD_ON_RELATIONSHIP,
                                     [VELA_USD_VARIANT] = PRIM};
    return rule->places & (spec == VELA_USD_ROOT ? LAYER : places[kind]);
}
