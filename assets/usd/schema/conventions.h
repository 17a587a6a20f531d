/* The names that Vela's writer and reader of layers agree on, beside USD's own schemas. */
#ifndef VELA_ASSETS_USD_SCHEMA_CONVENTIONS_H
#define VELA_ASSETS_USD_SCHEMA_CONVENTIONS_H

#define VELA_USD_EXTENSIONS "usda usd usdc usdz"

/* In a layer's customLayerData. */
#define VELA_USD_VERSION_KEY "velaVersion"
#define VELA_USD_VERSION 1

/* A model given as a layer: on its default prim, and on each node. */
#define VELA_USD_MODEL "velaModel"
#define VELA_USD_MODEL_SIZE "velaModelSize"
#define VELA_USD_MODEL_NODE "velaModelNode"

/* Assets made at run time. Their scope has a name that no node gets, and makes no node. */
#define VELA_USD_LIBRARY "Assets_n1_"
#define VELA_USD_KIND "velaAsset"      /* The name of its type. */
#define VELA_USD_CONTENT "velaContent" /* A cooked record in Zstandard, where USD's form loses. */
#define VELA_USD_LINK "velaLink%u"     /* What handle N of that record is. */

/* The values that USD has forms of its own for. */
#define VELA_VALUE_MESH "vela.mesh.mesh"
#define VELA_VALUE_MATERIAL "vela.mesh.material"
#define VELA_VALUE_DISABLED "vela.visibility.disabled"

#endif
