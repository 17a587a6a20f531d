#include "bench/content/usd/contender.h"

#include <pxr/base/work/threadLimits.h>
#include <pxr/usd/sdf/layer.h>
#include <pxr/usd/usd/primRange.h>
#include <pxr/usd/usd/stage.h>
#include <pxr/usd/usdGeom/xform.h>
#include <pxr/usd/usdGeom/xformCache.h>

using namespace pxr;

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    WorkSetConcurrencyLimit(1);
    // Plug-ins and schemas load at first use, which is not timed.
    UsdStageRefPtr first = UsdStage::CreateInMemory();
    UsdGeomXform::Define(first, SdfPath("/First"));

    double start = bench_seconds(), sum = 0;
    if (strcmp(argv[1], "parse") == 0) {
        SdfLayerRefPtr layer = SdfLayer::FindOrOpen(argv[2]);
        double seconds = bench_seconds() - start;
        layer->Traverse(SdfPath::AbsoluteRootPath(), [&](const SdfPath &) { sum++; });
        contender_finish(seconds, sum);
    }
    UsdStageRefPtr stage = UsdStage::Open(argv[2]);
    UsdGeomXformCache transforms;
    for (const UsdPrim &prim : stage->Traverse()) {
        GfVec3d position = transforms.GetLocalToWorldTransform(prim).ExtractTranslation();
        sum += 1 + position[0] + position[1] + position[2];
    }
    contender_finish(bench_seconds() - start, sum);
}
